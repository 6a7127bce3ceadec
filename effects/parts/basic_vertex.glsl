#include "basic_uniforms.glsl"

in vec4 position;
in vec2 uv;
out vec2 surface_uv;
#if LAMPC_DIRECTIONAL
in vec3 normal;
out vec3 surface_normal;
#endif
#if LAMPC_SPECULAR
out vec3 camera_to_surface;
#endif

void main() {
    vec4 world_position = world * position;
    gl_Position = projection * (view * world_position);
    surface_uv = uv;
#if LAMPC_DIRECTIONAL
    surface_normal = (world * vec4(normal, 0.0)).xyz;
#endif
#if LAMPC_SPECULAR
    camera_to_surface = world_position.xyz - camera_position;
#endif
}

#version 140
#include "parts/lit_uniforms.glsl"

in vec4 position;
in vec3 normal;
in vec2 uv;
out vec3 surface_position;
out vec3 surface_normal;
out vec2 surface_uv;
#if NORMAL_MAP
// w is the sign of the bitangent, as in glTF.
in vec4 tangent;
out vec4 surface_tangent;
#endif

void main() {
    vec4 world_position = world * position;
    gl_Position = view_projection * world_position;
    surface_position = world_position.xyz;
    surface_normal = normal_matrix * normal;
    surface_uv = uv;
#if NORMAL_MAP
    surface_tangent = vec4((world * vec4(tangent.xyz, 0.0)).xyz, tangent.w);
#endif
}

#include "basic_uniforms.glsl"

uniform sampler2D diffuse_texture;

in vec2 surface_uv;
#if LAMPC_DIRECTIONAL
in vec3 surface_normal;
#endif
#if LAMPC_SPECULAR
in vec3 camera_to_surface;
#endif
out vec4 result;

void main() {
    vec3 color = diffuse_color;
    if (texture_enabled) color *= texture(diffuse_texture, surface_uv).rgb;

    vec3 light = ambient_color;
#if LAMPC_DIRECTIONAL
    vec3 to_light = normalize(light_direction);
    vec3 normal = normalize(surface_normal);
    light += clamp(dot(to_light, normal), 0.0, 1.0) * light_color;
#endif
#if LAMPC_SPECULAR
    // Both vectors point into the surface.
    float alignment = min(dot(reflect(to_light, normal), normalize(camera_to_surface)), 1.0);
    if (alignment > 0.0) light += pow(alignment, specular_power) * specular_color;
#endif
    result = vec4(clamp(light, 0.0, 1.0) * color, 1.0);
}

#version 140
#include <lampc/lighting.glsl>
#include "parts/lit_uniforms.glsl"

uniform sampler2D base_texture;

in vec3 surface_position;
in vec3 surface_normal;
in vec2 surface_uv;
out vec4 result;

#if NORMAL_MAP
uniform sampler2D normal_map;
in vec4 surface_tangent;

vec3 shading_normal() {
    vec3 normal = normalize_or_zero(surface_normal);
    vec3 tangent = normalize_or_zero(surface_tangent.xyz - normal * dot(normal, surface_tangent.xyz));
    vec3 bitangent = cross(normal, tangent) * surface_tangent.w;
    vec3 bump = texture(normal_map, surface_uv).xyz * 2.0 - 1.0;
    return normalize_or_zero(tangent * bump.x + bitangent * bump.y + normal * bump.z);
}
#else
vec3 shading_normal() { return normalize_or_zero(surface_normal); }
#endif

void main() {
    vec4 color = base_color;
    if (texture_enabled) color *= texture(base_texture, surface_uv);
    vec3 to_view = normalize_or_zero(camera_position - surface_position);
    Shading shading = blinn_phong(shading_normal(), surface_position, to_view, shininess);
    result = vec4(color.rgb * (ambient_light() + shading.diffuse) + specular_color * shading.specular, color.a);
}

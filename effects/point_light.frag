#version 140
#include "parts/point_light_uniforms.glsl"

in vec3 surface_normal;
in vec3 surface_to_light;
in vec3 surface_to_view;
out vec4 result;

void main() {
    vec3 normal = normalize(surface_normal);
    vec3 to_light = normalize(surface_to_light);
    float alignment = dot(normal, normalize(to_light + normalize(surface_to_view)));
    // pow is undefined for a negative base.
    float highlight = 0.0;
    if (alignment > 0.0) highlight = pow(alignment, shininess);
    result = vec4(color.rgb * dot(normal, to_light) + highlight, color.a);
}

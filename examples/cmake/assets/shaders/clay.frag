#version 330
#include <lampc/lighting.glsl>

uniform vec3 to_view;
uniform vec3 albedo;
uniform float shininess;

in vec3 world_position;
in vec3 world_normal;
out vec4 result;

void main() {
    Shading shading = blinn_phong(normalize(world_normal), world_position, to_view, shininess);
    result = vec4(albedo * (ambient_light() + shading.diffuse) + 0.3 * shading.specular, 1.0);
}

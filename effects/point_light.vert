#version 140
#include "parts/point_light_uniforms.glsl"

in vec4 position;
in vec3 normal;
out vec3 surface_normal;
out vec3 surface_to_light;
out vec3 surface_to_view;

void main() {
    vec3 surface = (world * position).xyz;
    gl_Position = worldViewProjection * position;
    surface_normal = normalMatrix * normal;
    surface_to_light = lightWorldPosition - surface;
    surface_to_view = viewWorldPosition - surface;
}

#version 450
#include <lampc/lighting.glsl>

uniform vec3 color;

in vec3 world_position;
in vec3 world_normal;
out vec4 result;

void main() {
    vec3 light = ambient_light() + diffuse_lambert(normalize(world_normal), world_position);
    result = vec4(color * light, 1.0);
}

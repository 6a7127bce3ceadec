#version 330
#include <lampc/lighting.glsl>

uniform vec3 tint = vec3(1.0);
uniform float bands = 4.0;

in vec3 world_position;
in vec3 world_normal;
out vec4 result;

void main() {
    vec3 light = diffuse_lambert(normalize(world_normal), world_position);
    float level = length(light);
    vec3 banded = normalize_or_zero(light) * floor(level * bands) / bands;
    result = vec4(tint * (ambient_light() + banded), 1.0);
}

#version 450
uniform int count;
uniform float table[4];
#include "flow.glsl"

in vec2 screen_uv;
out vec4 result;

void main() { result = test_flow(int(screen_uv.x * 16.0), screen_uv.y); }

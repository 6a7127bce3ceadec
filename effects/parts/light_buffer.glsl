// The LightBuffer and its attenuation functions, for <lampc/lighting.glsl> and for Defold's lighting.glsl.
#pragma once

#define LIGHT_DIRECTIONAL 0
#define LIGHT_POINT 1
#define LIGHT_SPOT 2

struct Light {
    highp vec4 position;         // xyz
    highp vec4 color;            // rgb
    highp vec4 direction_range;  // xyz: direction; w: range
    highp vec4 params;           // type, intensity, inner and outer cone in radians
};

layout(std140) uniform LightBuffer {
    highp vec4 light_info;  // xyz: ambient light; w: the number of other lights, which may exceed MAX_LIGHT_COUNT
    Light lights[MAX_LIGHT_COUNT];
};

highp vec3 ambient_light() { return light_info.xyz; }

// (1 - distance / range)^2. A range of 0 returns 0.
highp float lampc_attenuation(highp float light_distance, highp float range) {
    highp float left = max(range - light_distance, 0.0) / max(range, 1e-18);
    return left * left;
}

// 1 inside the inner cone, 0 outside the outer, and smooth between. Equal cones produce a hard edge.
highp float lampc_cone(highp float cosine, highp float inner_angle, highp float outer_angle) {
    highp float edge = cos(0.5 * outer_angle);
    highp float width = max(cos(0.5 * inner_angle - 0.00001) - edge, 1e-7);
    highp float t = clamp((cosine - edge) / width, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

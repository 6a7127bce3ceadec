// The LightBuffer block, and functions that light a surface with it. Positions and directions are in world space.
#pragma once

#ifndef MAX_LIGHT_COUNT
#if LAMPC_MAX_COUNT < 1
#error lampc/lighting.glsl requires at least one light, but the max_count of the project is 0
#endif
#define MAX_LIGHT_COUNT LAMPC_MAX_COUNT
#endif

#include "../parts/light_buffer.glsl"

// The direction and color of one light at one point.
struct Incidence {
    highp vec3 to_light;  // a unit vector, or zero at the light itself
    highp vec3 color;     // multiplied by the intensity and the distance and cone attenuation
};

struct Shading {
    highp vec3 diffuse;
    highp vec3 specular;
};

int light_count() { return int(min(light_info.w, float(MAX_LIGHT_COUNT))); }

int light_type(int index) { return int(lights[index].params.x); }

// Returns zero for a zero vector, for which normalize returns NaN.
highp vec3 normalize_or_zero(highp vec3 v) { return v / max(length(v), 1e-18); }

Incidence light_incidence(int index, highp vec3 position) {
    highp vec4 params = lights[index].params;
    highp vec4 direction_range = lights[index].direction_range;
    highp vec3 color = lights[index].color.rgb * params.y;
    highp vec3 to_light = -direction_range.xyz;
    if (int(params.x) != LIGHT_DIRECTIONAL) {
        highp vec3 offset = lights[index].position.xyz - position;
        to_light = normalize_or_zero(offset);
        color *= lampc_attenuation(length(offset), direction_range.w);
        if (int(params.x) == LIGHT_SPOT) color *= lampc_cone(dot(-to_light, direction_range.xyz), params.z, params.w);
    }
    return Incidence(to_light, color);
}

// `normal` is a unit vector.
highp vec3 diffuse_lambert(int index, highp vec3 normal, highp vec3 position) {
    Incidence light = light_incidence(index, position);
    return light.color * max(dot(normal, light.to_light), 0.0);
}

// The sum over all lights, without the ambient light.
highp vec3 diffuse_lambert(highp vec3 normal, highp vec3 position) {
    highp vec3 sum = vec3(0.0);
    for (int i = 0; i < MAX_LIGHT_COUNT; ++i) {
        if (i >= light_count()) break;
        sum += diffuse_lambert(i, normal, position);
    }
    return sum;
}

// The sums over all lights, without the ambient light. `normal` and `to_view` are unit vectors.
Shading blinn_phong(highp vec3 normal, highp vec3 position, highp vec3 to_view, highp float shininess) {
    highp vec3 diffuse = vec3(0.0);
    highp vec3 specular = vec3(0.0);
    for (int i = 0; i < MAX_LIGHT_COUNT; ++i) {
        if (i >= light_count()) break;
        Incidence light = light_incidence(i, position);
        highp float facing = dot(normal, light.to_light);
        highp float alignment = dot(normal, normalize_or_zero(light.to_light + to_view));
        diffuse += light.color * max(facing, 0.0);
        if (facing > 0.0 && alignment > 0.0) specular += light.color * pow(alignment, shininess);
    }
    return Shading(diffuse, specular);
}

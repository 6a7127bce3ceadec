// Diffuse light from the LightBuffer, in view space. MAX_LIGHT_COUNT and `mat4 var_view` must be defined first.
#ifndef DEFOLD_LIGHTING_GLSL
#define DEFOLD_LIGHTING_GLSL

#ifndef MAX_LIGHT_COUNT
#error define MAX_LIGHT_COUNT before this include
#endif
#include "../../../parts/light_buffer.glsl"

highp vec3 world_to_view_point(highp vec3 point) { return vec3(var_view * vec4(point, 1.0)); }

highp vec3 world_to_view_dir(highp vec3 direction) { return normalize(vec3(var_view * vec4(direction, 0.0))); }

highp vec3 diffuse_lambert(int index, highp vec3 normal, highp vec3 view_position) {
    highp vec4 params = lights[index].params;
    highp vec4 direction_range = lights[index].direction_range;
    highp vec3 offset = world_to_view_point(lights[index].position.xyz) - view_position;
    highp vec3 to_light = offset / max(length(offset), 1e-18);
    highp float strength = params.y;
    if (int(params.x) == LIGHT_DIRECTIONAL) {
        to_light = -world_to_view_dir(direction_range.xyz);
    } else {
        strength *= lampc_attenuation(length(offset), direction_range.w);
    }
    if (int(params.x) == LIGHT_SPOT) {
        strength *= lampc_cone(-dot(to_light, world_to_view_dir(direction_range.xyz)), params.z, params.w);
    }
    return lights[index].color.rgb * (strength * max(dot(normal, to_light), 0.0));
}

// The sum over all lights, without the ambient light.
highp vec3 diffuse_lambert(highp vec3 normal, highp vec3 view_position) {
    highp vec3 sum = vec3(0.0);
    for (int i = 0; i < MAX_LIGHT_COUNT; ++i) {
        if (float(i) >= light_info.w) break;
        sum += diffuse_lambert(i, normal, view_position);
    }
    return sum;
}

#endif

#version 140

in vec3 var_position;
in vec3 var_normal;
out vec4 out_color;

uniform Surface {
    vec4 albedo;
};

// The include needs both of these.
#define MAX_LIGHT_COUNT 8
in mat4 var_view;
#include "/builtins/materials/lighting.glsl"

void main() {
    vec3 light = ambient_light() + diffuse_lambert(normalize(var_normal), var_position);
    out_color = vec4(albedo.rgb * light, albedo.a);
}

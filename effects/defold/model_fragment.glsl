// A tinted texture: under the LightBuffer's lights if LIT, and otherwise under one white light and a little ambient.
uniform sampler2D tex0;
uniform fs_uniforms { vec4 tint; };

in vec4 var_position;
in vec3 var_normal;
in vec2 var_texcoord0;
#ifdef LIT
in mat4 var_view;
#define MAX_LIGHT_COUNT 8
#include "builtins/materials/lighting.glsl"
#else
in vec4 var_light;
#endif
out vec4 result;

void main() {
    result = texture(tex0, var_texcoord0) * tint * vec4(tint.aaa, 1.0);
#ifdef LIT
    result.rgb *= ambient_light() + diffuse_lambert(normalize(var_normal), vec3(var_position));
#else
    float facing = dot(var_normal, normalize(vec3(var_light - var_position)));
    result = vec4(result.rgb * clamp(facing + 0.2, 0.2, 1.0), 1.0);
#endif
}

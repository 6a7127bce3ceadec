// Outputs a model's surface in view space, with the view matrix if LIT, and otherwise with one light's position.
uniform vs_uniforms {
    mat4 mtx_worldview;
    mat4 mtx_view;
    mat4 mtx_proj;
    mat4 mtx_normal;
#ifndef LIT
    vec4 light;
#endif
};

in vec4 position;
in vec2 texcoord0;
in vec3 normal;
out vec4 var_position;
out vec3 var_normal;
out vec2 var_texcoord0;
#ifdef LIT
out mat4 var_view;
#else
out vec4 var_light;
#endif

void main() {
    var_position = mtx_worldview * vec4(vec3(position), 1.0);
    var_normal = normalize(vec3(mtx_normal * vec4(normal, 0.0)));
    var_texcoord0 = texcoord0;
#ifdef LIT
    var_view = mtx_view;
#else
    var_light = mtx_view * vec4(vec3(light), 1.0);
#endif
    gl_Position = mtx_proj * var_position;
}

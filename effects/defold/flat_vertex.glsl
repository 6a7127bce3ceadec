// Sprites, tile maps, GUI nodes and particles, whose positions are in world space. COLORED adds a vertex color.
uniform vs_uniforms { mat4 view_proj; };

in vec4 position;
in vec2 texcoord0;
out vec2 var_texcoord0;
#ifdef COLORED
in vec4 color;
out vec4 var_color;
#endif

void main() {
    var_texcoord0 = texcoord0;
#ifdef COLORED
    var_color = color * vec4(color.aaa, 1.0);
#endif
    gl_Position = view_proj * vec4(vec3(position), 1.0);
}

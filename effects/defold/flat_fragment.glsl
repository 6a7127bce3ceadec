// A premultiplied texture, times a tint if TINTED, and times the vertex color if COLORED.
uniform sampler2D texture_sampler;
#ifdef TINTED
uniform fs_uniforms { vec4 tint; };
#endif

in vec2 var_texcoord0;
#ifdef COLORED
in vec4 var_color;
#endif
out vec4 result;

void main() {
    result = texture(texture_sampler, var_texcoord0);
#ifdef TINTED
    result *= tint * vec4(tint.aaa, 1.0);
#endif
#ifdef COLORED
    result *= var_color;
#endif
}

// Legacy GLSL, with no #version. Fades a sprite toward flash.rgb, by flash.a.
varying mediump vec2 var_texcoord0;

uniform lowp sampler2D texture_sampler;
uniform lowp vec4 flash;

void main() {
    lowp vec4 texel = texture2D(texture_sampler, var_texcoord0);
    gl_FragColor = vec4(mix(texel.rgb, flash.rgb * texel.a, flash.a), texel.a);
}

#version 140
// A bitmap glyph, multiplied by the face color.
uniform sampler2D texture_sampler;

in vec2 var_texcoord0;
in vec4 var_face_color;
out vec4 result;

void main() { result = var_face_color.a * var_face_color * texture(texture_sampler, var_texcoord0); }

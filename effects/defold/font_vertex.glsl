// Forwards a glyph's colors and layers. A DISTANCE_FIELD font also has parameters, and premultiplied colors.
uniform vs_uniforms { mat4 view_proj; };

in vec4 position;
in vec2 texcoord0;
in vec4 face_color;
in vec4 outline_color;
in vec4 shadow_color;
in vec3 layer_mask;
out vec2 var_texcoord0;
out vec4 var_face_color;
out vec4 var_outline_color;
out vec4 var_shadow_color;
// Whether this quad draws the face, the outline, the shadow, and all three at once.
out vec4 var_layer_mask;
#ifdef DISTANCE_FIELD
in vec4 sdf_params;
out vec4 var_sdf_params;
#define COLOR(c) (c * vec4(c.aaa, 1.0))
#else
#define COLOR(c) c
#endif

void main() {
    var_texcoord0 = texcoord0;
    var_face_color = COLOR(face_color);
    var_outline_color = COLOR(outline_color);
    var_shadow_color = COLOR(shadow_color);
    var_layer_mask = vec4(layer_mask, layer_mask.r * layer_mask.g * layer_mask.b);
#ifdef DISTANCE_FIELD
    var_sdf_params = sdf_params;
#endif
    gl_Position = view_proj * vec4(vec3(position), 1.0);
}

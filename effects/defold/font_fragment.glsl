// A glyph's face over its outline over its shadow. The texture is coverage, or a DISTANCE_FIELD.
uniform sampler2D texture_sampler;

in vec2 var_texcoord0;
in vec4 var_face_color;
in vec4 var_outline_color;
in vec4 var_shadow_color;
in vec4 var_layer_mask;
#ifdef DISTANCE_FIELD
// The face's edge, the outline's edge, half the width of the blend, and the shadow's edge.
in vec4 var_sdf_params;
#endif
out vec4 result;

void main() {
    vec3 texel = texture(texture_sampler, var_texcoord0).rgb;
    vec4 colors[3] = vec4[](var_face_color, var_outline_color, var_shadow_color);
#ifdef DISTANCE_FIELD
    vec3 cover = smoothstep(var_sdf_params.xyw - var_sdf_params.z, var_sdf_params.xyx + var_sdf_params.z, texel.rrb);
    // A shadow without blur has the outline's shape.
    cover.b = mix(cover.b, cover.g, floor(var_sdf_params.w));
    float face = cover.r;
#else
    vec3 cover = texel;
    float face = cover.r * var_face_color.a;
    for (int i = 0; i < 3; ++i) colors[i].rgb *= colors[i].a;
#endif
    vec3 hidden = vec3(0.0, face, min(cover.r + cover.g, 1.0)) * var_layer_mask.a;
    vec3 weights = cover * var_layer_mask.rgb * (1.0 - hidden);
    result = colors[0] * weights.r + colors[1] * weights.g + colors[2] * weights.b;
}

// Skinning from a texture of bone matrices. `bone_indices`, `bone_weights` and `animation_data` must be declared first.
// animation_data contains the pose's first texel, whether there is a pose, and the texture's size.
#ifndef DEFOLD_SKINNING_GLSL
#define DEFOLD_SKINNING_GLSL

uniform sampler2D pose_matrix_cache;

// The center of the nth texel, counting row by row.
vec2 get_bone_uv(vec2 size, int texel) {
    float row = floor((float(texel) + 0.5) / size.x);
    return (vec2(float(texel) - row * size.x, row) + 0.5) / size;
}

// A bone uses three texels: each has one axis in xyz and one component of the translation in w.
mat4 get_bone_matrix(int bone) {
    mat4 matrix = mat4(1.0);
    for (int axis = 0; axis < 3; ++axis) {
        vec4 texel = texture(pose_matrix_cache, get_bone_uv(animation_data.zw, int(animation_data.x) + 3 * bone + axis));
        matrix[axis].xyz = texel.xyz;
        matrix[3][axis] = texel.w;
    }
    return matrix;
}

vec4 apply_skin(mat4 bone, float weight, vec4 point) { return bone * point * weight; }

vec4 get_skinned_position(vec4 point) {
    if (animation_data.y <= 0.0) return point;
    vec4 blended = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        blended += apply_skin(get_bone_matrix(int(bone_indices[i])), bone_weights[i], vec4(point.xyz, 1.0));
    }
    return blended;
}

#endif

/* Packs lights into a LightBuffer. lampc writes scenes with this code and copies it into headers, so both produce
   the same bytes. Valid as C11 and C++17. */
#ifndef LAMPC_LIGHT_PACKING_1
#define LAMPC_LIGHT_PACKING_1

#include <math.h>
#include <stddef.h>
#include <string.h>

enum { LAMPC_LIGHT_DIRECTIONAL = 0, LAMPC_LIGHT_POINT = 1, LAMPC_LIGHT_SPOT = 2, LAMPC_LIGHT_AMBIENT = 3 };

/* Cone angles are full angles, in radians. */
typedef struct lampc_light {
    int type;
    float color[3];
    float intensity;
    float range;
    float inner_cone_angle;
    float outer_cone_angle;
} lampc_light;

/* The x, y and z axes and the origin of an object, in parent space or world space. */
typedef struct lampc_transform {
    double columns[4][3];
} lampc_transform;

/* Returns translation * rotation * scale. `rotation` is a quaternion (x, y, z, w) of any nonzero length. */
static inline lampc_transform lampc_transform_of(const float position[3], const float rotation[4],
                                                 const float scale[3]) {
    const double x = rotation[0];
    const double y = rotation[1];
    const double z = rotation[2];
    const double w = rotation[3];
    const double norm = x * x + y * y + z * z + w * w;
    const double axes[3][3] = {{w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)},
                               {2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)},
                               {2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z}};
    lampc_transform result;
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) result.columns[axis][row] = axes[axis][row] / norm * scale[axis];
        result.columns[3][row] = position[row];
    }
    return result;
}

/* Converts a column-major 4x4 matrix. */
static inline lampc_transform lampc_transform_from_matrix(const float matrix[16]) {
    lampc_transform result;
    for (int i = 0; i < 12; ++i) result.columns[i / 3][i % 3] = matrix[i / 3 * 4 + i % 3];
    return result;
}

/* Returns parent * child. */
static inline lampc_transform lampc_transform_combine(const lampc_transform* parent, const lampc_transform* child) {
    lampc_transform result;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            double sum = column == 3 ? parent->columns[3][row] : 0;
            for (int k = 0; k < 3; ++k) sum += parent->columns[k][row] * child->columns[column][k];
            result.columns[column][row] = sum;
        }
    }
    return result;
}

static inline double lampc_axis_length(const lampc_transform* transform, int axis) {
    const double* column = transform->columns[axis];
    return sqrt(column[0] * column[0] + column[1] * column[1] + column[2] * column[2]);
}

/* Writes one 64-byte entry of `lights`: position, color, direction_range, params. `light` must not be ambient. */
static inline void lampc_pack_light(void* entry, const lampc_light* light, const lampc_transform* world) {
    const double depth = lampc_axis_length(world, 2);
    const double scale = fmin(fmin(lampc_axis_length(world, 0), lampc_axis_length(world, 1)), depth);
    float values[16] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0};
    for (int i = 0; i < 3; ++i) {
        values[i] = (float)world->columns[3][i];
        values[4 + i] = light->color[i];
        if (light->type != LAMPC_LIGHT_POINT && depth > 0) values[8 + i] = (float)(0 - world->columns[2][i] / depth);
    }
    if (light->type != LAMPC_LIGHT_POINT && depth <= 0) values[10] = -1;
    if (light->type != LAMPC_LIGHT_DIRECTIONAL) values[11] = (float)(light->range * scale);
    values[12] = (float)light->type;
    values[13] = light->intensity;
    if (light->type == LAMPC_LIGHT_SPOT) {
        values[14] = light->inner_cone_angle;
        values[15] = light->outer_cone_angle;
    }
    memcpy(entry, values, sizeof values);
}

/* Adds a light to a zero-initialized LightBuffer. Returns 0 if `lights` is full; the light is still counted. */
static inline int lampc_add_light(void* buffer, size_t capacity, const lampc_light* light,
                                  const lampc_transform* world) {
    float info[4];
    int fits = 1;
    memcpy(info, buffer, sizeof info);
    if (light->type == LAMPC_LIGHT_AMBIENT) {
        for (int i = 0; i < 3; ++i) info[i] = (float)(info[i] + (double)light->color[i] * light->intensity);
    } else {
        const size_t index = (size_t)info[3];
        fits = index < capacity ? 1 : 0;
        if (fits != 0) lampc_pack_light((char*)buffer + 16 + 64 * index, light, world);
        info[3] += 1;
    }
    memcpy(buffer, info, sizeof info);
    return fits;
}

#endif

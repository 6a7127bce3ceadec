#version 430
// Lists, for each tile of the screen, the lights of LightBuffer that affect it, with one invocation per tile.
#include <lampc/lighting.glsl>

#ifndef TILE_SIZE
#define TILE_SIZE 16
#endif

layout(local_size_x = 8, local_size_y = 8) in;

uniform mat4 view_projection = mat4(1.0);
// In pixels.
uniform uvec2 screen_size;

struct Tile {
    uint count;
    uint indices[MAX_LIGHT_COUNT];
};

// Row by row, from where x and y are -1 in clip space.
layout(std430) writeonly buffer Tiles { Tile tiles[]; };

bool sphere_reaches(vec4 plane, vec3 center, float radius) {
    return dot(plane, vec4(center, 1.0)) >= -radius * length(plane.xyz);
}

void main() {
    uvec2 tile_count = (screen_size + uint(TILE_SIZE - 1)) / uint(TILE_SIZE);
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (tile.x >= tile_count.x || tile.y >= tile_count.y) return;

    // The tile's sides, and the plane of the eye, in world space. None depends on the depth convention.
    vec2 low = vec2(tile * uint(TILE_SIZE)) / vec2(screen_size) * 2.0 - 1.0;
    vec2 high = min(vec2((tile + 1u) * uint(TILE_SIZE)) / vec2(screen_size), 1.0) * 2.0 - 1.0;
    mat4 rows = transpose(view_projection);
    vec4 planes[5] = vec4[](rows[0] - low.x * rows[3], high.x * rows[3] - rows[0],
                            rows[1] - low.y * rows[3], high.y * rows[3] - rows[1], rows[3]);

    uint slot = tile.y * tile_count.x + tile.x;
    uint count = 0u;
    for (int i = 0; i < light_count(); ++i) {
        // A spot light is approximated by the sphere that encloses its cone.
        float range = lights[i].direction_range.w;
        bool reaches = range > 0.0;
        for (int side = 0; side < 5; ++side) {
            if (!sphere_reaches(planes[side], lights[i].position.xyz, range)) reaches = false;
        }
        if (reaches || light_type(i) == LIGHT_DIRECTIONAL) tiles[slot].indices[count++] = uint(i);
    }
    tiles[slot].count = count;
}

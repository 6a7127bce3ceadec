#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "asset/light.h"
#include "asset/light_packing.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

constexpr uint32_t light_info_size = 16;
constexpr uint32_t light_stride = 64;
constexpr uint32_t compute_light_buffer_size(uint32_t light_count) {
    return light_info_size + light_stride * light_count;
}

struct LightInstance {
    Light light;
    lampc_transform world{};
    // The id of the object that owns the light. May be empty.
    std::string object_id;
    SourceLocation location;
};

// The lights of an object hierarchy in depth-first order, independent of the file format.
struct Scene {
    std::vector<LightInstance> lights;
    size_t id_bytes = 0;

    // Reports an error and returns false if `id_bytes` exceeds its limit.
    bool add_light(LightInstance light, Diagnostics& diagnostics);
};

lampc_light to_packed_light(const Light& light);

// Returns the bytes of the LightBuffer. Reports more than `max_count` lights, degenerate transforms and overflow.
std::string pack_scene(const Scene& scene, uint32_t max_count, Diagnostics& diagnostics);

}  // namespace lampc

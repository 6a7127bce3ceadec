#include "asset/scene.h"

#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

static_assert(std::endian::native == std::endian::little, "scene files contain little-endian floats");
static_assert(static_cast<int>(LightType::Spot) == LAMPC_LIGHT_SPOT &&
              static_cast<int>(LightType::Ambient) == LAMPC_LIGHT_AMBIENT);

// Describes how `world` differs from a rotation with a positive scale. Returns an empty string if it does not.
std::string_view describe_distortion(const lampc_transform& world) {
    glm::dvec3 axes[3];
    for (int i = 0; i < 3; ++i) {
        const double length = lampc_axis_length(&world, i);
        if (length == 0) return "scaled to zero";
        axes[i] = glm::make_vec3(world.columns[i]) / length;
    }
    if (glm::dot(glm::cross(axes[0], axes[1]), axes[2]) < 0) return "mirrored";
    constexpr double right_angle_tolerance = 1e-4;
    for (int i = 0; i < 3; ++i) {
        if (std::abs(glm::dot(axes[i], axes[(i + 1) % 3])) > right_angle_tolerance) {
            return "sheared by a parent's non-uniform scale";
        }
    }
    return {};
}

bool is_all_finite(const char* bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float value = 0;
        std::memcpy(&value, bytes + offset, sizeof value);
        if (!std::isfinite(value)) return false;
    }
    return true;
}

}  // namespace

bool Scene::add_light(LightInstance light, Diagnostics& diagnostics) {
    id_bytes += light.object_id.size();
    if (id_bytes > limits::scene_id_bytes) {
        diagnostics.add(Code::Limit, light.location,
                        fmt::format("the total size of the scene's object ids exceeds the limit of {} MiB",
                                    limits::scene_id_bytes >> 20));
        return false;
    }
    lights.push_back(std::move(light));
    return true;
}

lampc_light to_packed_light(const Light& light) {
    return {static_cast<int>(light.type),
            {light.color[0], light.color[1], light.color[2]},
            light.intensity,
            light.range,
            light.inner_cone_angle,
            light.outer_cone_angle};
}

std::string pack_scene(const Scene& scene, uint32_t max_count, Diagnostics& diagnostics) {
    if (scene.lights.size() > max_count) {
        diagnostics.add(
            Code::TooManyLights, scene.lights[max_count].location,
            fmt::format("the scene has {}, including ambient lights, but max_count is {}; this is the first "
                        "light over the limit",
                        format_count(scene.lights.size(), "light"), max_count));
    }
    std::string buffer(compute_light_buffer_size(max_count), '\0');
    uint32_t entry_count = 0;
    for (const LightInstance& instance : scene.lights) {
        const std::string_view distortion =
            has_direction(instance.light.type) ? describe_distortion(instance.world) : "";
        if (!distortion.empty()) {
            diagnostics.add(Code::LightDirection, instance.location,
                            fmt::format("this {} light's object is {}, so its direction is not well defined",
                                        get_name(instance.light.type), distortion));
        }
        const lampc_light light = to_packed_light(instance.light);
        const bool was_finite = is_all_finite(buffer.data(), light_info_size);
        if (lampc_add_light(buffer.data(), max_count, &light, &instance.world) == 0) continue;
        if (instance.light.type == LightType::Ambient) {
            if (was_finite && !is_all_finite(buffer.data(), light_info_size)) {
                diagnostics.add(Code::FloatRange, instance.location,
                                "the sum of the ambient lights overflows a 32-bit float");
            }
        } else if (!is_all_finite(&buffer[compute_light_buffer_size(entry_count++)], light_stride)) {
            diagnostics.add(Code::FloatRange, instance.location,
                            "this light's world-space position or range overflows a 32-bit float");
        }
    }
    return buffer;
}

}  // namespace lampc

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

// Shaders read the first three enumerators' values from the LightBuffer.
enum class LightType : uint8_t { Directional, Point, Spot, Ambient };
inline constexpr std::string_view light_type_names[] = {"directional", "point", "spot", "ambient"};

constexpr std::string_view get_name(LightType type) { return light_type_names[static_cast<size_t>(type)]; }
constexpr bool has_range(LightType type) { return type == LightType::Point || type == LightType::Spot; }
constexpr bool has_cone(LightType type) { return type == LightType::Spot; }
constexpr bool has_direction(LightType type) { return type == LightType::Directional || type == LightType::Spot; }

// A light as read from any file format: unclamped, with angles in degrees. An absent or invalid field is nullopt.
struct LightFields {
    LightType type = LightType::Ambient;
    std::optional<Located<std::array<double, 3>>> color;
    std::optional<Located<double>> intensity;
    std::optional<Located<double>> range;
    std::optional<Located<double>> inner_cone_angle;
    std::optional<Located<double>> outer_cone_angle;
};

// A clamped light, with angles in radians. Fields that do not apply to `type` are 0.
struct Light {
    LightType type = LightType::Ambient;
    std::array<float, 3> color{};
    float intensity = 0;
    float range = 0;
    float inner_cone_angle = 0;
    float outer_cone_angle = 0;
};

// Warns about valid values that are probably unintended. Does not modify them.
void lint_light(const LightFields& fields, Diagnostics& diagnostics);

// Clamps each field to its valid range, with a warning for each changed value.
Light normalize_light(const LightFields& fields, Diagnostics& diagnostics);

}  // namespace lampc

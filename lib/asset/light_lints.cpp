#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "asset/light.h"

namespace lampc {
namespace {

void check_color_sign(const LightFields& fields, Diagnostics& diagnostics) {
    if (!fields.color || std::ranges::min(fields.color->value) >= 0) return;
    diagnostics.add(Code::NegativeColor, fields.color->location,
                    "color has a negative component, which subtracts light");
}

// HDR colors such as [4, 2, 1] also have integer components, so only large values are reported.
void check_color_scale(const LightFields& fields, Diagnostics& diagnostics) {
    constexpr double max_plausible_component = 16;
    const auto is_byte = [](double component) {
        return component >= 0 && component <= 255 && component == std::floor(component);
    };
    if (!fields.color || !std::ranges::all_of(fields.color->value, is_byte) ||
        std::ranges::max(fields.color->value) <= max_plausible_component)
        return;
    const auto& [red, green, blue] = fields.color->value;
    diagnostics.add(Code::ColorScale, fields.color->location,
                    fmt::format("color looks like 0-255 values; full brightness is 1, so this would be "
                                "[{:.3g}, {:.3g}, {:.3g}]",
                                red / 255, green / 255, blue / 255));
}

void check_nonzero_output(const LightFields& fields, Diagnostics& diagnostics) {
    const auto report_cause = [&](SourceLocation location, std::string_view cause) {
        diagnostics.add(Code::DarkLight, location, fmt::format("{}, so this light has no effect", cause));
    };

    if (fields.color && fields.color->value == std::array<double, 3>{})
        report_cause(fields.color->location, "color is black");
    for (const auto& [number, cause] :
         {std::pair(fields.intensity, "intensity is 0"), std::pair(fields.range, "range is 0"),
          std::pair(fields.outer_cone_angle, "outer_cone_angle is 0")}) {
        if (number && number->value == 0) report_cause(number->location, cause);
    }
}

// An angle below pi is plausible in degrees only if it is an integer.
void check_angle_unit(const LightFields& fields, Diagnostics& diagnostics) {
    const Located<double> outer = fields.outer_cone_angle.value_or(Located<double>());
    constexpr double pi_rounded_up = 3.15;
    if (outer.value <= 0 || outer.value >= pi_rounded_up || outer.value == std::floor(outer.value)) return;
    diagnostics.add(
        Code::ConeRadians, outer.location,
        fmt::format("outer_cone_angle {} looks like radians; angles are in degrees, so this would be {:.3g}",
                    outer.value, outer.value * 180 / std::numbers::pi));
}

constexpr std::array lints = {check_color_sign, check_color_scale, check_nonzero_output, check_angle_unit};

}  // namespace

void lint_light(const LightFields& fields, Diagnostics& diagnostics) {
    for (const auto lint : lints) lint(fields, diagnostics);
}

}  // namespace lampc

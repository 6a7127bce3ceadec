#include "asset/light.h"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

namespace lampc {
namespace {

constexpr double max_cone_degrees = 180;

float to_radians(double degrees) { return static_cast<float>(degrees * (std::numbers::pi / 180)); }

// No fix is attached to a number that is split across the string literals of an embedded Defold light.
void report_clamp(Code code, SourceLocation location, double clamped_value, std::string message,
                  Diagnostics& diagnostics) {
    Diagnostic& diagnostic = diagnostics.add(code, location, std::move(message));
    if (location.file->get_text().substr(location.offset, location.length).find_first_of("\"\\\n") ==
        std::string_view::npos)
        diagnostic.fix = {fmt::to_string(clamped_value), location};
}

float clamp_non_negative(const Located<double>& number, std::string_view name, Code code, Diagnostics& diagnostics) {
    if (number.value >= 0) return static_cast<float>(number.value);
    report_clamp(code, number.location, 0, fmt::format("{} {} is negative; using 0", name, number.value), diagnostics);
    return 0;
}

double clamp_cone_angle(const Located<double>& angle, std::string_view name, Diagnostics& diagnostics) {
    const double clamped_value = std::clamp(angle.value, 0.0, max_cone_degrees);
    if (clamped_value != angle.value) {
        report_clamp(Code::ConeRange, angle.location, clamped_value,
                     fmt::format("{} {} is outside 0 to 180 degrees; using {}", name, angle.value, clamped_value),
                     diagnostics);
    }
    return clamped_value;
}

}  // namespace

Light normalize_light(const LightFields& fields, Diagnostics& diagnostics) {
    Light light{.type = fields.type};

    if (fields.color)
        std::ranges::transform(fields.color->value, light.color.begin(),
                               [](double component) { return static_cast<float>(component); });
    if (fields.intensity) {
        light.intensity = clamp_non_negative(*fields.intensity, "intensity", Code::NegativeIntensity, diagnostics);
    }
    if (fields.range) light.range = clamp_non_negative(*fields.range, "range", Code::NegativeRange, diagnostics);

    double outer_degrees = max_cone_degrees;
    if (fields.outer_cone_angle) {
        outer_degrees = clamp_cone_angle(*fields.outer_cone_angle, "outer_cone_angle", diagnostics);
        light.outer_cone_angle = to_radians(outer_degrees);
    }
    if (const auto& inner = fields.inner_cone_angle) {
        if (fields.outer_cone_angle && inner->value > outer_degrees) {
            report_clamp(Code::ConeOrder, inner->location, outer_degrees,
                         fmt::format("inner_cone_angle {0} is wider than outer_cone_angle {1}; using {1}", inner->value,
                                     outer_degrees),
                         diagnostics);
            light.inner_cone_angle = light.outer_cone_angle;
        } else {
            light.inner_cone_angle = to_radians(clamp_cone_angle(*inner, "inner_cone_angle", diagnostics));
        }
    }
    return light;
}

}  // namespace lampc

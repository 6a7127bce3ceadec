#include "codegen/json_output.h"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lampc {

using Value = nlohmann::ordered_json;

std::string format_json(const Value& value) {
    return value.dump(2, ' ', false, Value::error_handler_t::replace) + '\n';
}

Value to_json_float(float value) {
    return std::isfinite(value) ? Value(Value::parse(fmt::to_string(value)).get<double>()) : Value();
}

std::string generate_light_json(const LightDocument& document) {
    const Light& light = document.light;
    Value json;
    if (document.name) json["name"] = *document.name;
    if (document.description) json["description"] = *document.description;
    json["type"] = get_name(light.type);
    for (const float component : light.color) json["color"].push_back(to_json_float(component));
    json["intensity"] = to_json_float(light.intensity);
    if (has_range(light.type)) json["range"] = to_json_float(light.range);
    if (has_cone(light.type)) {
        json["inner_cone_angle"] = to_json_float(light.inner_cone_angle);
        json["outer_cone_angle"] = to_json_float(light.outer_cone_angle);
    }
    return format_json(json);
}

}  // namespace lampc

#include <fmt/format.h>

#include "asset/json/readers.h"
#include "support/strings.h"

namespace lampc {
namespace {

class LightReader {
public:
    // If `type` is nullopt, the keys that are present are still validated.
    LightReader(const ObjectReader& object, std::optional<LightType> type, Diagnostics& diagnostics)
        : object_(object),
          type_(type.value_or(LightType::Spot)),
          has_type_(type.has_value()),
          diagnostics_(diagnostics) {}

    LightFields read_fields() {
        LightFields fields{.type = type_};
        const JsonField color = get_field("color", true);
        if (const auto rgb = color.read_numbers(3, "red, green, blue")) {
            fields.color = {{(*rgb)[0], (*rgb)[1], (*rgb)[2]}, color.get_location()};
        }
        fields.intensity = read_number("intensity", true);
        fields.range = read_number("range", has_range(type_));
        fields.inner_cone_angle = read_number("inner_cone_angle", has_cone(type_));
        fields.outer_cone_angle = read_number("outer_cone_angle", has_cone(type_));
        if (has_type_ && !missing_keys_.empty()) {
            diagnostics_.add(Code::MissingKey,
                             object_["type"] ? object_["type"].get_location() : object_.get_brace_location(),
                             fmt::format("{} requires {}", describe_light_type(), format_list(missing_keys_, "and")));
        }
        return fields;
    }

private:
    std::string describe_light_type() const {
        return fmt::format("{} {} light", type_ == LightType::Ambient ? "an" : "a", get_name(type_));
    }

    JsonField get_field(std::string_view key, bool is_applicable) {
        const JsonField field = object_[key];
        if (is_applicable && !field) missing_keys_.push_back(fmt::format("'{}'", key));
        if (is_applicable || !field) return field;
        diagnostics_.add(Code::UnusedKey, object_.get_key_location(key),
                         fmt::format("'{}' has no effect on {}", key, describe_light_type()));
        return {nullptr, key, diagnostics_};
    }

    std::optional<Located<double>> read_number(std::string_view key, bool is_applicable) {
        const JsonField field = get_field(key, is_applicable);
        if (const auto value = field.read_number()) return Located<double>{*value, field.get_location()};
        return std::nullopt;
    }

    const ObjectReader& object_;
    LightType type_;
    bool has_type_;
    Diagnostics& diagnostics_;
    std::vector<std::string> missing_keys_;
};

}  // namespace

std::optional<LightDocument> read_light(const JsonField& field, std::optional<LightType> type) {
    Diagnostics& diagnostics = field.get_diagnostics();
    const size_t initial_error_count = diagnostics.get_error_count();
    const auto object = ObjectReader::open_document(
        field, {"type", "color", "intensity", "range", "inner_cone_angle", "outer_cone_angle"});
    if (!object) return std::nullopt;
    if (!type && !object["type"]) {
        diagnostics.add(Code::MissingKey, object.get_brace_location(),
                        "a light requires a 'type': 'ambient', 'directional', 'point' or 'spot'");
    }
    if (!type) type = object["type"].read_enum<LightType>(light_type_names);
    const LightFields fields = LightReader(object, type, diagnostics).read_fields();
    lint_light(fields, diagnostics);
    const Light light = normalize_light(fields, diagnostics);
    if (diagnostics.get_error_count() > initial_error_count) return std::nullopt;
    return LightDocument{light, object["name"].read_string(), object["description"].read_string()};
}

std::optional<LightDocument> read_light_file(const SourceFile& file, Diagnostics& diagnostics) {
    const std::optional<Json> json = parse_json(file, diagnostics);
    return json ? read_light({&*json, "a light", diagnostics}) : std::nullopt;
}

bool has_light_type(const Json& json) {
    return std::ranges::any_of(json.members, [](const JsonMember& member) {
        return equals_ignoring_case(member.key.value, "type") &&
               contains(light_type_names, to_lower_case(member.value.string));
    });
}

}  // namespace lampc

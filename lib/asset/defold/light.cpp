#include <fmt/format.h>

#include "asset/defold/readers.h"
#include "support/strings.h"

namespace lampc::defold {
namespace {

// Light data is a JSON value encoded as protobuf messages. Decoding it lets the JSON light reader validate it.
Json to_json(const TextNode& value) {
    if (value.fields.empty()) return {.location = value.value.location};
    const TextNode& kind = value.fields.back();
    Json json = kind.value;
    const std::string name = to_lower_case(kind.name.value);
    if (name == "bool") json.kind = Json::Kind::Bool;
    if (name == "null") json.kind = Json::Kind::Null;
    if (name == "list") json.kind = Json::Kind::Array;
    for (const TextNode* item : kind.find_fields("values")) json.items.push_back(to_json(*item));
    for (const TextNode* entry : kind.find_fields("fields")) {
        const TextNode* key = entry->find_field("key");
        const TextNode* content = entry->find_field("value");
        if (key != nullptr)
            json.members.push_back({{key->value.string, key->value.location},
                                    to_json(content != nullptr ? *content : TextNode{.value = key->value})});
    }
    return json;
}

}  // namespace

std::optional<LightType> parse_light_type(std::string_view name) {
    for (size_t i = 0; i < std::size(light_type_names); ++i) {
        if (equals_ignoring_case(name, fmt::format("{}_light", light_type_names[i]))) return static_cast<LightType>(i);
    }
    return std::nullopt;
}

std::optional<LightDocument> read_light(const MappedText& text, LightType type, Diagnostics& diagnostics) {
    const std::optional<TextNode> root = parse_text(text, diagnostics);
    if (!root) return std::nullopt;
    root->check_names({"data", "tags"}, diagnostics);
    const TextNode* data = root->find_field("data");
    const Json json = data != nullptr ? to_json(*data) : root->value;
    return lampc::read_light({&json, "a light's data", diagnostics}, type);
}

std::optional<LightDocument> read_light_file(const SourceFile& file, LightType type, Diagnostics& diagnostics) {
    const std::optional<MappedText> text = read_nonempty_text(file, diagnostics);
    return text ? read_light(*text, type, diagnostics) : std::nullopt;
}

}  // namespace lampc::defold

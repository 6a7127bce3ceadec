#include <fmt/format.h>

#include "asset/defold/readers.h"
#include "asset/defold/text_format.h"
#include "asset/paths.h"
#include "support/strings.h"

namespace lampc::defold {
namespace {

using Kind = ConstantValue::Kind;

struct ConstantType {
    std::string_view name;
    Kind kind;
    std::optional<UniformRole> role;
};

constexpr ConstantType constant_types[] = {
    {"user", Kind::Vectors},
    {"user_color", Kind::Vectors},
    {"time", Kind::Vectors, UniformRole::Time},
    {"user_matrix4", Kind::Matrices},
    {"texture", Kind::Matrices},
    {"world", Kind::Matrices, UniformRole::World},
    {"view", Kind::Matrices, UniformRole::View},
    {"projection", Kind::Matrices, UniformRole::Projection},
    {"viewproj", Kind::Matrices, UniformRole::ViewProjection},
    {"worldview", Kind::Matrices, UniformRole::WorldView},
    {"worldviewproj", Kind::Matrices, UniformRole::WorldViewProjection},
    {"normal", Kind::Matrices, UniformRole::ViewNormal},
    {"world_inverse", Kind::Matrices, UniformRole::InverseWorld},
    {"view_inverse", Kind::Matrices, UniformRole::InverseView},
    {"projection_inverse", Kind::Matrices, UniformRole::InverseProjection},
    {"viewproj_inverse", Kind::Matrices, UniformRole::InverseViewProjection},
    {"worldview_inverse", Kind::Matrices, UniformRole::InverseWorldView},
    {"worldviewproj_inverse", Kind::Matrices, UniformRole::InverseWorldViewProjection},
};

class MaterialReader {
public:
    MaterialReader(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics)
        : file_(file), root_(root), diagnostics_(diagnostics) {}

    Material read_material(const TextNode& root, bool is_compute) {
        if (is_compute) {
            root.check_names({"compute_program", "constants", "samplers"}, diagnostics_);
            read_stage(root, "compute_program", "constants", Stage::Compute);
        } else {
            root.check_names({"name", "tags", "vertex_program", "fragment_program", "vertex_space", "vertex_constants",
                              "fragment_constants", "textures", "samplers", "max_page_count", "attributes"},
                             diagnostics_);
            read_required_string(root, "name");
            read_stage(root, "vertex_program", "vertex_constants", Stage::Vertex);
            read_stage(root, "fragment_program", "fragment_constants", Stage::Fragment);
        }
        for (const TextNode* name : root.find_fields("textures"))
            material_.samplers.push_back({{name->value.string, name->value.location}});
        for (const TextNode* sampler : root.find_fields("samplers")) read_sampler(*sampler);
        material_.requires_webgl1_loops = true;
        material_.allows_unknown_builtin_names = true;
        material_.allows_storage_image_samplers = true;
        material_.allows_external_textures = true;
        return std::move(material_);
    }

private:
    std::optional<Located<std::string>> read_required_string(const TextNode& node, std::string_view name) {
        const JsonField field = node.get_field(name, diagnostics_);
        if (!field) {
            diagnostics_.add(
                Code::MissingKey,
                node.name.value.empty() ? ResolvedLocation::from_file(file_.get_name()) : node.name.location,
                fmt::format("missing required field '{}'", name));
        }
        const std::optional<std::string> text = field.read_string();
        return text ? std::optional(Located<std::string>{*text, field.get_location()}) : std::nullopt;
    }

    // Returns the enumerator in lower case, without `prefix`. Warns about a likely misspelling of one of `known_names`.
    // Other unknown values are accepted, because a newer Defold release may define them.
    std::string read_enum_name(const JsonField& field, std::string_view prefix,
                               const std::vector<std::string_view>& known_names) {
        const std::string enum_name = to_lower_case(field.is(Json::Kind::String) ? field.get_json().string : "");
        std::string value = enum_name.substr(enum_name.starts_with(prefix) ? prefix.size() : 0);
        if (value.ends_with("_inverse") || contains(known_names, value)) return value;
        if (const auto suggested_name = find_closest_match(value, known_names)) {
            field.report(Code::UnknownKey,
                         fmt::format("unknown value '{}'; did you mean '{}'?", field.get_json().string,
                                     to_upper_case(fmt::format("{}{}", prefix, *suggested_name))));
        }
        return value;
    }

    void read_stage(const TextNode& root, std::string_view program_key, std::string_view constants_key, Stage stage) {
        if (const auto path = read_required_string(root, program_key))
            material_.stages.push_back({stage, resolve_path(path->value, file_.get_path(), root_), *path});
        for (const TextNode* constant : root.find_fields(constants_key)) read_constant(*constant, stage);
    }

    void read_constant(const TextNode& node, Stage stage) {
        node.check_names({"name", "type", "value"}, diagnostics_);
        const auto name = read_required_string(node, "name");
        if (!name || name->value.empty()) return;
        std::vector<std::string_view> names;
        for (const ConstantType& type : constant_types) names.push_back(type.name);
        const JsonField field = node.get_field("type", diagnostics_);
        const std::string enum_name = field ? read_enum_name(field, "constant_type_", names) : "user";
        ConstantValue constant{.kind = enum_name.ends_with("_inverse") ? Kind::Matrices : Kind::Unknown,
                               .location = field ? field.get_location() : name->location,
                               .name = *name,
                               .stage = stage};
        if (const auto* type = std::ranges::find(constant_types, enum_name, &ConstantType::name);
            type != std::end(constant_types)) {
            constant.kind = type->kind;
            constant.role = type->role;
        }
        // The editor keeps stale values when a constant changes to an engine-supplied type, so those are ignored.
        for (const TextNode* value : node.find_fields("value")) {
            if (!enum_name.starts_with("user")) break;
            for (const char* component : {"x", "y", "z", "w"})
                constant.elements.push_back(
                    {.number = value->get_field(component, diagnostics_).read_number().value_or(0)});
        }
        material_.constants.push_back(std::move(constant));
    }

    template <typename Enum>
    void read_enum(const TextNode& node, std::string_view key, std::string_view prefix,
                   std::span<const std::string_view> names, Enum& setting) {
        const JsonField field = node.get_field(key, diagnostics_);
        const auto iterator = std::ranges::find(names, read_enum_name(field, prefix, {names.begin(), names.end()}));
        if (iterator != names.end()) setting = static_cast<Enum>(iterator - names.begin());
    }

    void read_sampler(const TextNode& node) {
        node.check_names(
            {"name", "wrap_u", "wrap_v", "wrap_w", "filter_min", "filter_mag", "max_anisotropy", "texture"},
            diagnostics_);
        const auto name = read_required_string(node, "name");
        if (!name || name->value.empty()) return;
        SamplerSettings sampler{*name};
        read_enum(node, "wrap_u", "wrap_mode_", wrap_names, sampler.wrap_u);
        read_enum(node, "wrap_v", "wrap_mode_", wrap_names, sampler.wrap_v);
        read_enum(node, "wrap_w", "wrap_mode_", wrap_names, sampler.wrap_w);
        read_enum(node, "filter_min", "filter_mode_min_", filter_names, sampler.filter_min);
        read_enum(node, "filter_mag", "filter_mode_mag_", filter_names, sampler.filter_mag);
        sampler.max_anisotropy = static_cast<float>(
            std::clamp(node.get_field("max_anisotropy", diagnostics_).read_number().value_or(1), 1.0, 16.0));
        const JsonField texture = node.get_field("texture", diagnostics_);
        if (const std::string path = texture.read_string().value_or(""); !path.empty())
            sampler.texture = {resolve_path(path, file_.get_path(), root_), texture.get_location()};
        material_.samplers.push_back(std::move(sampler));
    }

    const SourceFile& file_;
    const fs::path& root_;
    Diagnostics& diagnostics_;
    Material material_;
};

Material read_file(const SourceFile& file, bool is_compute, const fs::path& root, Diagnostics& diagnostics) {
    const std::optional<MappedText> text = read_nonempty_text(file, diagnostics);
    const std::optional<TextNode> node = text ? parse_text(*text, diagnostics) : std::nullopt;
    return node ? MaterialReader(file, root, diagnostics).read_material(*node, is_compute) : Material{};
}

}  // namespace

Material read_material_file(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics) {
    return read_file(file, false, root, diagnostics);
}

Material read_compute_file(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics) {
    return read_file(file, true, root, diagnostics);
}

}  // namespace lampc::defold

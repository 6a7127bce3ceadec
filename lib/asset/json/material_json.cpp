#include <set>

#include <fmt/format.h>

#include "asset/builtin_effects.h"
#include "asset/json/readers.h"
#include "asset/paths.h"
#include "source/macro_name.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

std::vector<ConstantValue> read_named_constants(const JsonField& field);

std::optional<ConstantValue> read_constant(const JsonField& field) {
    ConstantValue value{.location = field.get_location()};
    if (field.is(Json::Kind::Bool)) {
        value.kind = ConstantValue::Kind::Bool;
        value.number = field.get_json().number;
    } else if (field.is(Json::Kind::Array)) {
        value.kind = ConstantValue::Kind::List;
        for (const JsonField& item : field.read_items()) {
            if (auto element = read_constant(item)) value.elements.push_back(std::move(*element));
        }
        if (value.elements.size() != field.get_json().items.size()) return std::nullopt;
    } else if (field.is(Json::Kind::Object)) {
        value.kind = ConstantValue::Kind::Struct;
        value.elements = read_named_constants(field);
    } else if (const auto number = field.read_number()) {
        value.number = *number;
    } else {
        return std::nullopt;
    }
    return value;
}

std::vector<ConstantValue> read_named_constants(const JsonField& field) {
    std::vector<ConstantValue> constants;
    for (const JsonMember& member : field.read_members()) {
        if (auto constant = read_constant(field.make_member_field(member)))
            constants.emplace_back(std::move(*constant)).name = member.key;
    }
    return constants;
}

std::optional<VariantAxis> read_axis(const JsonMember& member, const JsonField& field) {
    if (const auto error_message = validate_macro_name(member.key.value)) {
        field.get_diagnostics().add(Code::BadValue, member.key.location, *error_message);
        return std::nullopt;
    }
    if (field.is(Json::Kind::Array) && field.get_json().items.empty()) {
        field.report(Code::BadValue, fmt::format("{} must list at least one value", member.key.value));
    }
    VariantAxis axis{member.key};
    std::set<std::string> file_names;
    for (const JsonField& item : field.read_items()) {
        std::optional<std::string> value = read_macro_value(item);
        if (!value) continue;
        value = normalize_macro_value(member.key.value, *value);
        if (file_names.insert(to_lower_case(format_variant_value(*value))).second) {
            axis.values.push_back(*value);
        } else {
            item.report(Code::BadValue, fmt::format("an earlier value has the same variant name, {}_{}",
                                                    member.key.value, format_variant_value(*value)));
        }
    }
    if (axis.values.empty()) return std::nullopt;
    return axis;
}

class MaterialReader {
public:
    MaterialReader(const Json& json, const fs::path& root, Diagnostics& diagnostics)
        : document_(ObjectReader::open_document(
              {&json, "a material", diagnostics},
              {"vertex", "fragment", "geometry", "tess_control", "tess_evaluation", "compute", "effect", "defines",
               "variants", "constants", "samplers", "targets"})),
          file_(json.location.file->get_path()),
          root_(root),
          diagnostics_(diagnostics) {}

    Material read_material() {
        if (!document_) return {};
        read_stages();
        material_.defines = read_defines(document_["defines"]);
        read_axes(document_["variants"]);
        material_.constants = read_named_constants(document_["constants"]);
        const JsonField samplers = document_["samplers"];
        for (const JsonMember& member : samplers.read_members())
            read_sampler(member.key, samplers.make_member_field(member));
        material_.targets = read_targets(document_["targets"]);
        return std::move(material_);
    }

private:
    void read_stages() {
        for (const StageInfo& stage : all_stages) {
            const JsonField field = document_[stage.key];
            if (const auto path = field.read_string()) {
                material_.stages.push_back(
                    {stage.stage, resolve_path(*path, file_, root_), {*path, field.get_location()}});
            }
        }
        read_effect(document_["effect"]);
        check_stage_keys();
    }

    void read_effect(const JsonField& field) {
        const std::vector<std::string_view> effects = list_builtin_effect_names();
        material_.declares_programs =
            field.is(Json::Kind::String) && to_lower_case(field.get_json().string).ends_with(".fx");
        if (material_.declares_programs) {
            const std::string& path = field.get_json().string;
            material_.stages = {{Stage::Vertex, resolve_path(path, file_, root_), {path, field.get_location()}}};
        } else if (const auto index = field.read_keyword(effects)) {
            std::ranges::move(list_builtin_effect_stages(effects[*index], field.get_location()),
                              std::back_inserter(material_.stages));
            std::ranges::sort(material_.stages, {}, &StageFile::stage);
        }
    }

    void check_stage_keys() {
        const size_t initial_error_count = diagnostics_.get_error_count();
        for (const StageInfo& stage : all_stages) {
            if (stage.stage != Stage::Compute) check_mutually_exclusive("compute", stage.key);
            if (!is_intermediate_stage(stage.stage) || material_.declares_programs)
                check_mutually_exclusive("effect", stage.key);
        }
        if (diagnostics_.get_error_count() > initial_error_count) {
            material_.stages.clear();
        } else if (!document_["effect"] && !document_["compute"] && !document_["vertex"] && !document_["fragment"]) {
            diagnostics_.add(Code::MissingKey, document_.get_brace_location(),
                             "a material requires 'vertex' and 'fragment', or 'compute', or 'effect'");
        }
    }

    void check_mutually_exclusive(std::string_view first_key, std::string_view second_key) {
        if (!document_[first_key] || !document_[second_key]) return;
        diagnostics_
            .add(Code::ConflictingKeys, document_.get_key_location(second_key),
                 fmt::format("'{}' cannot be used together with '{}'", second_key, first_key))
            .add_note(document_.get_key_location(first_key), fmt::format("'{}' is here", first_key));
    }

    void read_axes(const JsonField& field) {
        size_t combination_count = 1;
        size_t max_name_length = 0;
        for (const JsonMember& member : field.read_members()) {
            auto axis = read_axis(member, field.make_member_field(member));
            if (!axis) continue;
            if (const auto define = material_.defines.find(member.key.value); define != material_.defines.end()) {
                diagnostics_
                    .add(Code::ConflictingKeys, member.key.location,
                         fmt::format("'{}' is both a variant and a define", member.key.value))
                    .add_note(define->second.location, "defined here");
            }
            combination_count *= axis->values.size();
            max_name_length +=
                axis->name.value.size() + 2 + std::ranges::max(axis->values, {}, &std::string::size).size();
            if (combination_count > limits::variants || max_name_length > limits::file_name_bytes) {
                diagnostics_.add(
                    Code::Limit, member.key.location,
                    combination_count > limits::variants
                        ? fmt::format("the variants exceed the limit of {} combinations", limits::variants)
                        : fmt::format("this macro makes a variant name exceed the file name limit of {} bytes",
                                      limits::file_name_bytes));
                material_.axes.clear();
                return;
            }
            material_.axes.push_back(std::move(*axis));
        }
        std::ranges::sort(material_.axes, [](const auto& a, const auto& b) { return a.name.value < b.name.value; });
    }

    void read_sampler(const Located<std::string>& name, const JsonField& field) {
        const ObjectReader object(
            field, {"texture", "wrap_u", "wrap_v", "wrap_w", "filter_min", "filter_mag", "max_anisotropy"});
        if (!object) return;
        SamplerSettings sampler{name};
        if (const auto path = object["texture"].read_string()) {
            sampler.texture = {resolve_path(*path, file_, root_), object["texture"].get_location()};
        }
        sampler.wrap_u = object["wrap_u"].read_enum<Wrap>(wrap_names).value_or(sampler.wrap_u);
        sampler.wrap_v = object["wrap_v"].read_enum<Wrap>(wrap_names).value_or(sampler.wrap_v);
        sampler.wrap_w = object["wrap_w"].read_enum<Wrap>(wrap_names).value_or(sampler.wrap_w);
        sampler.filter_min = object["filter_min"].read_enum<Filter>(filter_names).value_or(sampler.filter_min);
        sampler.filter_mag =
            object["filter_mag"].read_enum<Filter>(std::span(filter_names).first(2)).value_or(sampler.filter_mag);
        constexpr uint32_t anisotropy_limit = 16;
        sampler.max_anisotropy =
            static_cast<float>(object["max_anisotropy"].read_integer(1, anisotropy_limit).value_or(1));
        material_.samplers.push_back(std::move(sampler));
    }

    ObjectReader document_;
    const fs::path& file_;
    const fs::path& root_;
    Diagnostics& diagnostics_;
    Material material_;
};

}  // namespace

Material read_material_file(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics) {
    const std::optional<Json> json = parse_json(file, diagnostics);
    return json ? MaterialReader(*json, root, diagnostics).read_material() : Material{};
}

}  // namespace lampc

#include "codegen/reflection.h"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "backend/backends.h"
#include "backend/common/identifiers.h"
#include "backend/common/webgpu_layout.h"
#include "codegen/json_output.h"
#include "codegen/target_binding.h"
#include "support/strings.h"

namespace lampc {
namespace {

using Value = nlohmann::ordered_json;

constexpr int reflection_format = 1;

Value to_json_scalar(Scalar scalar, double value) {
    if (scalar == Scalar::Bool) return value != 0;
    if (scalar == Scalar::Double || std::isnan(value)) return value;
    if (get_info(scalar).is_float) return to_json_float(static_cast<float>(value));
    return value < 0 ? Value(static_cast<int64_t>(value)) : Value(static_cast<uint64_t>(value));
}

// Returns the value in the format of a material constant. Consumes scalars from the front of `values`.
Value reflect_default_value(const TypeLayout& type, std::span<const double>& values) {
    Value result = type.is_struct() && !type.is_array() ? Value::object() : Value::array();
    if (type.is_array()) {
        const TypeLayout element = type.get_element_type();
        for (uint32_t i = 0; i < type.dimensions.front().count; ++i)
            result.push_back(reflect_default_value(element, values));
    } else if (type.is_struct()) {
        for (const Member& member : type.members) result[member.name] = reflect_default_value(member.type, values);
    } else {
        for (const double value : values.first(type.count_scalars()))
            result.push_back(to_json_scalar(type.scalar, value));
        values = values.subspan(type.count_scalars());
        if (result.size() == 1) return result[0];
    }
    return result;
}

Value reflect_stages(StageSet stages) {
    Value list = Value::array();
    for (const StageInfo& stage : all_stages) {
        if (stages.has(stage.stage)) list.push_back(stage.key);
    }
    return list;
}

std::string_view get_kind_name(ResourceKind kind) {
    constexpr std::string_view names[] = {
        "uniform", "storage",       "push_constant",          "combined", "texture", "sampler",
        "image",   "subpass_input", "acceleration_structure", "pair"};
    return names[static_cast<size_t>(kind)];
}

std::string_view get_image_format_name(spv::ImageFormat format) {
    // Indexed by spv::ImageFormat.
    static const std::vector<std::string_view> names = split_string(
        "unknown rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 "
        "r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i "
        "r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i",
        " ");
    return names[format < names.size() ? format : 0];
}

Value reflect_webgpu_slot(const LinkedResource& resource) {
    const Slots& slots = resource.get_slots(Language::Wgsl);
    if (!slots.main) return {};
    Value json = {{"group", slots.main->space},
                  {"binding", slots.main->index},
                  {"visibility", reflect_stages(resource.active_stages)}};
    const auto add_layout = [&](const BindingLayout& layout) {
        Value& fields = json[std::string(layout.kind)];
        for (const auto& [key, value] : layout.get_fields()) fields[std::string(key)] = value;
        if (layout.multisampled) fields["multisampled"] = true;
    };
    add_layout(get_binding_layout(resource, slots));
    if (!slots.sampler) return json;
    json["sampler_binding"] = slots.sampler->index;
    add_layout(get_sampler_layout(resource));
    return json;
}

struct EffectValueConverter {
    Value operator()(std::monostate /*null*/) const { return nullptr; }
    Value operator()(double number) const { return to_json_float(static_cast<float>(number)); }
    Value operator()(const EffectValue::ParameterReference& parameter) const { return {{"parameter", parameter.name}}; }
    Value operator()(const std::vector<double>& numbers) const {
        Value list = Value::array();
        for (const double number : numbers) list.push_back((*this)(number));
        return list;
    }
    Value operator()(const auto& value) const { return value; }
};

Value reflect_effect_values(const EffectValues& values) {
    Value json = Value::object();
    for (const EffectValue& value : values) json[value.name] = std::visit(EffectValueConverter(), value.value);
    return json;
}

Value reflect_parameter(const EffectParameter& parameter) {
    Value json = {{"name", parameter.name}, {"type", parameter.type}};
    if (!parameter.block.empty()) json["block"] = parameter.block;
    if (!parameter.semantic.empty()) json["semantic"] = parameter.semantic;
    if (parameter.slot) json["register"] = *parameter.slot;
    if (parameter.kind == EffectParameter::Kind::String) json["default"] = parameter.text;
    json["annotations"] = reflect_effect_values(parameter.annotations);
    if (parameter.kind == EffectParameter::Kind::Sampler || parameter.kind == EffectParameter::Kind::StateObject)
        json["states"] = reflect_effect_values(parameter.states);
    return json;
}

class Reflector {
public:
    Reflector(const BuiltProgram& built, size_t variant)
        : built_(built), program_(built.variants[variant]), shaders_(built.shaders[variant]) {}

    Value reflect_program() const {
        Value json = {{"format", reflection_format},
                      {"blocks", Value::array()},
                      {"textures", Value::array()},
                      {"samplers", Value::array()}};
        for (const LinkedResource& resource : program_.resources) {
            const char* list = is_block(resource.kind)                  ? "blocks"
                               : resource.kind == ResourceKind::Sampler ? "samplers"
                               : resource.pair                          ? "texture_pairs"
                                                                        : "textures";
            json[list].push_back(reflect_resource(resource));
        }
        add_variables(json);
        json["specialization_constants"] = Value::array();
        for (const SpecConstant& constant : program_.spec_constants)
            json["specialization_constants"].push_back(reflect_spec_constant(constant));
        if (const LinkedStage* compute = program_.find_stage(Stage::Compute))
            json["workgroup_size"] = compute->compiled->interface.workgroup_size;
        json["program"] = built_.name;
        if (built_.has_missing_stages) json["stages_apart"] = true;
        for (size_t axis = 0; axis < built_.axes.size(); ++axis) {
            json["variant"][built_.axes[axis].name.value] =
                built_.axes[axis].values[program_.variant.value_indices[axis]];
        }
        add_targets(json, built_.effects.empty());
        return json;
    }

    void add_pass_keys(Value& json) const {
        json["program"] = built_.get_stem(program_);
        json["uses"] = Value::array();
        for (const LinkedResource& resource : program_.resources) {
            if (!resource.active_stages.empty()) json["uses"].push_back(resource.label);
        }
        add_variables(json);
        add_targets(json, true);
    }

private:
    void add_variables(Value& json) const {
        json["vertex_inputs"] = reflect_variables(program_.get_vertex_inputs(), hlsl_attribute_semantic);
        json["fragment_outputs"] = reflect_variables(program_.get_fragment_outputs(), "SV_Target");
    }

    void add_targets(Value& json, bool with_stages) const {
        for (size_t i = 0; i < built_.targets.size(); ++i)
            json["targets"][built_.targets[i].target.get_name()] = reflect_target(i, with_stages);
    }

    void add_emitted_names(Value& json, const std::string& name) const {
        for (const TargetVersion& target : built_.targets) {
            const std::string emitted_name = escape_identifier(target.target.language, name);
            if (emitted_name != name) json["emitted"][target.target.get_name()] = emitted_name;
        }
    }

    Value reflect_members(const TypeLayout& structure) const {
        Value list = Value::array();
        for (const Member& member : structure.members) {
            const TypeLayout& type = member.type;
            Value json = {{"name", member.name}, {"type", type.get_base_name()}, {"offset", member.offset}};
            if (type.is_array()) {
                json["count"] = type.dimensions.front().count;
                json["stride"] = type.dimensions.front().stride;
                for (size_t i = 1; i < type.dimensions.size(); ++i) {
                    json["inner_dimensions"].push_back(
                        {{"count", type.dimensions[i].count}, {"stride", type.dimensions[i].stride}});
                }
            }
            if (type.is_matrix()) json["matrix_stride"] = type.matrix_stride;
            if (type.row_major) json["row_major"] = true;
            if (type.is_struct()) json["members"] = reflect_members(type);
            if (std::span<const double> values = member.default_value; !values.empty())
                json["default"] = reflect_default_value(type, values);
            add_emitted_names(json, member.name);
            list.push_back(std::move(json));
        }
        return list;
    }

    static Value reflect_slot(const LinkedResource& resource, const TargetVersion& target) {
        if (target.target.language == Language::Spirv) {
            return resource.has_descriptor() ? Value{{"set", resource.set}, {"binding", resource.binding}} : Value();
        }
        if (target.target.language == Language::Wgsl) return reflect_webgpu_slot(resource);
        const TargetBinding binding = compute_target_binding(resource, target);
        Value json;
        if (const auto& slot = binding.slots.main) {
            json["slot"] = slot->index;
            if (target.target.language == Language::Hlsl)
                json["register"] = fmt::format("{}{}", describe_slot_kind(slot->kind, Language::Hlsl)[0], slot->index);
            if (slot->space != 0) json["space"] = slot->space;
        }
        if (const auto& slot = binding.slots.sampler) {
            json["sampler_slot"] = slot->index;
            if (slot->space != 0) json["sampler_space"] = slot->space;
        }
        if (binding.slots.atomic_buffer) json["atomic_buffer_slot"] = binding.slots.atomic_buffer->index;
        for (const GlName& name : binding.gl_names)
            (name.stage ? json["names"][std::string(get_info(*name.stage).key)] : json["name"]) = name.name;
        if (binding.plain_uniforms) json["plain_uniforms"] = true;
        return json;
    }

    Value reflect_resource(const LinkedResource& resource) const {
        Value json = {{"name", resource.name}};
        if (is_block(resource.kind)) {
            json["size"] = resource.get_block_size();
            json["members"] = reflect_members(resource.layout);
            if (!resource.instance_name.empty()) json["instance"] = resource.instance_name;
        } else {
            json["type"] = resource.get_type_name();
            if (!resource.pair) add_emitted_names(json, resource.name);
        }
        json["kind"] = get_kind_name(resource.kind);
        json["id"] = resource.label;
        if (resource.array_length) json["count"] = *resource.array_length;
        if (resource.kind == ResourceKind::Image) json["format"] = get_image_format_name(resource.image.format);
        if (resource.kind == ResourceKind::Image || resource.kind == ResourceKind::StorageBlock) {
            json["access"] = !resource.writable ? "read" : resource.readable ? "read_write" : "write";
        }
        if (resource.kind == ResourceKind::SubpassInput) json["input_attachment_index"] = resource.attachment_index;
        if (resource.pair) {
            json["texture"] = program_.resources[resource.pair->texture].label;
            json["sampler"] =
                resource.pair->sampler ? Value(program_.resources[*resource.pair->sampler].label) : Value();
        }
        json["stages"] = reflect_stages(resource.stages);
        json["active"] = !resource.active_stages.empty();
        json["slots"] = Value::object();
        for (const TargetVersion& target : built_.targets) {
            if (Value slot = reflect_slot(resource, target); !slot.is_null())
                json["slots"][target.target.get_name()] = std::move(slot);
        }
        if (const auto& settings = resource.sampler_settings) {
            for (const auto& [key, text] : format_sampler_settings(*settings, built_.root)) json["default"][key] = text;
            json["default"]["max_anisotropy"] = static_cast<int>(settings->max_anisotropy);
        }
        return json;
    }

    static Value reflect_variables(std::span<const StageVariable> variables, std::string_view semantic) {
        Value list = Value::array();
        for (const StageVariable& variable : variables) {
            const uint32_t location = variable.location.value_or(0);
            Value json = {{"name", variable.name},
                          {"type", variable.type.get_name()},
                          {"location", location},
                          {"active", variable.is_active}};
            if (variable.component != 0) json["component"] = variable.component;
            if (variable.index != 0) json["index"] = variable.index;
            json["gl_name"] = variable.gl_name;
            json["hlsl_semantic"] = fmt::format("{}{}", semantic, location + variable.index);
            list.push_back(std::move(json));
        }
        return list;
    }

    Value reflect_spec_constant(const SpecConstant& constant) const {
        Value json = {{"name", constant.name},
                      {"id", constant.id},
                      {"type", get_info(constant.scalar).name},
                      {"default", to_json_scalar(constant.scalar, constant.default_value)}};
        for (size_t i = 0; i < built_.targets.size(); ++i) {
            const Language language = built_.targets[i].target.language;
            Value& mechanism = json["set_with"][built_.targets[i].target.get_name()];
            const bool is_macro = std::ranges::any_of(
                shaders_, [&](const auto& stage) { return contains(stage[i]->macro_constants, constant.id); });
            if (language == Language::Spirv) mechanism["constant_id"] = constant.id;
            if (language == Language::Msl && !is_macro) mechanism["function_constant"] = constant.id;
            const bool is_fixed = std::ranges::any_of(
                shaders_, [&](const auto& stage) { return contains(stage[i]->fixed_constants, constant.id); });
            if (language == Language::Wgsl && !is_fixed) mechanism["override"] = constant.id;
            if (mechanism.is_null() && !is_fixed) mechanism["macro"] = get_spec_constant_macro(constant.id);
        }
        return json;
    }

    Value reflect_target(size_t index, bool with_stages) const {
        const TargetVersion& target = built_.targets[index];
        Value json = {{"version", target.version}};
        for (size_t i = 0; with_stages && i < program_.stages.size(); ++i) {
            const Stage stage = program_.stages[i].get_stage();
            const Shader& shader = *shaders_[i][index];
            Value& entry = json["stages"][std::string(get_info(stage).key)];
            entry = {{"file", built_.get_shader_path(program_, stage, target.target)},
                     {"entry_point", shader.entry_point}};
            if (!shader.extensions.empty()) entry["extensions"] = shader.extensions;
            for (const ReservedSlot& slot : reserved_slots) {
                if (shader.*slot.is_used) entry[slot.key] = slot.index;
            }
            if (const auto count_vectors = get_backend(target.target.language).count_uniform_vectors) {
                if (const auto count = count_vectors(program_, stage, target.version))
                    entry["uniform_vectors"] = *count;
            }
        }
        if (target.target.language == Language::Msl) json["first_vertex_buffer_slot"] = msl_first_vertex_buffer_slot;
        return json;
    }

    const BuiltProgram& built_;
    const LinkedProgram& program_;
    const std::vector<std::vector<std::shared_ptr<const Shader>>>& shaders_;
};

Value reflect_pass(const EffectPass& pass, const BuiltProgram& passes, size_t first_program) {
    Value json = {{"name", pass.name},
                  {"annotations", reflect_effect_values(pass.annotations)},
                  {"states", reflect_effect_values(pass.states)}};
    for (const PassProgram& program : pass.programs) {
        Value& owner = &program == pass.programs.data() ? json : json["other_choices"].emplace_back();
        for (const auto& [parameter, value] : program.selectors) owner["chosen_by"][parameter] = value;
        owner["vertex_shader"] = program.has_sprite_stage() ? Value() : Value(program.vertex_shader);
        owner["pixel_shader"] = program.pixel_shader.empty() ? Value() : Value(program.pixel_shader);
        Reflector(passes, first_program + program.index).add_pass_keys(owner);
    }
    return json;
}

}  // namespace

std::string generate_reflection_json(const BuiltProgram& program, size_t variant, const BuiltProgram& passes) {
    Value json = Reflector(program, variant).reflect_program();
    if (program.effects.empty()) return format_json(json);
    const BuiltEffect& built = program.effects[variant];
    json["parameters"] = Value::array();
    for (const EffectParameter& parameter : built.effect.parameters)
        json["parameters"].push_back(reflect_parameter(parameter));
    for (const EffectTechnique& technique : built.effect.techniques) {
        Value pass_list = Value::array();
        for (const EffectPass& pass : technique.passes)
            pass_list.push_back(reflect_pass(pass, passes, built.first_program));
        json["techniques"].push_back({{"name", technique.name},
                                      {"annotations", reflect_effect_values(technique.annotations)},
                                      {"passes", std::move(pass_list)}});
    }
    return format_json(json);
}

}  // namespace lampc

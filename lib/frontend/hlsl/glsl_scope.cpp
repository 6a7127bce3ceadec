#include "frontend/hlsl/glsl_scope.h"

#include "frontend/hlsl/states.h"
#include "glslang/reserved_names.h"
#include "support/limits.h"

namespace lampc::fx {

std::string escape_name(std::string_view name) { return fmt::format("{}{}", escape_prefix, name); }

std::string format_glsl_name(std::string_view base, size_t collision_count) {
    return collision_count == 0 ? escape_name(base) : fmt::format("{}_{}", escape_name(base), collision_count);
}

EffectScope::EffectScope(const SyntaxTree& syntax, Reporter& reporter, bool prefers_separate)
    : reporter(reporter), prefers_separate(prefers_separate) {
    for (const Variable& variable : syntax.variables) {
        if (variable.storage != Variable::Storage::Parameter) continue;
        parameters.push_back(&variable);
        enforce_limit(parameters.size(), limits::effect_parameters, variable.token, "the effect", "parameters");
        names.generate(variable.name);
    }
    std::map<std::string_view, size_t> indices_by_buffer;
    for (const Variable* parameter : parameters) {
        if (!parameter->type.has_numbers()) continue;
        const std::string_view buffer = parameter->buffer == no_index ? "" : reporter.get_text(parameter->buffer);
        const auto [entry, is_new] = indices_by_buffer.try_emplace(buffer, blocks.size());
        if (is_new) blocks.push_back({names.generate(buffer.empty() ? "Uniforms" : buffer)});
        blocks[entry->second].members.push_back(parameter);
        block_indices[parameter] = entry->second;
    }
    for (const StructDefinition& definition : syntax.structs) {
        definitions[&definition.structure] = &definition;
        struct_names[&definition.structure] =
            names.generate(definition.structure.name == "struct" ? "Unnamed" : definition.structure.name);
    }
}

const Variable* EffectScope::find_texture(const Variable& sampler) const {
    const Expression* value = find_texture_state(sampler, reporter);
    return value != nullptr ? value->variable : nullptr;
}

bool EffectScope::is_split_sampler(const Variable& sampler) const {
    const auto use = uses.find(&sampler);
    return use != uses.end() && sampler.type.base == BaseType::Sampler && use->second.is_separate &&
           use->second.dim != Dim::Any;
}

std::string EffectScope::get_split_texture_name(const Variable& sampler) const {
    const Variable* texture = find_texture(sampler);
    return escape_name(texture != nullptr ? std::string(texture->name) : fmt::format("{}_texture", sampler.name));
}

}  // namespace lampc::fx

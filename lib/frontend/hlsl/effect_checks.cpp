#include "frontend/hlsl/effect_checks.h"

#include "support/strings.h"

namespace lampc::fx {
namespace {

std::string format_outputs(const VaryingMap& outputs) {
    constexpr size_t max_listed = 32;
    if (outputs.empty()) return "only the position";
    if (outputs.size() > max_listed) return "only other semantics";
    std::vector<std::string> names;
    for (const auto& [name, varying] : outputs) names.push_back(name);
    return "only " + format_list(names, "and");
}

}  // namespace

void check_varyings(const ShaderPair& pair, const VaryingMap& outputs, const VaryingMap& inputs, Reporter& reporter) {
    reporter.steps.consume(inputs.size(), pair.pass);
    const std::string vertex_stage_name =
        pair.vertex != nullptr ? fmt::format("'{}'", pair.vertex->text) : "SpriteBatch's vertex stage";
    std::set<TokenIndex> reported_tokens;
    for (const auto& [semantic, varying] : inputs) {
        const auto source = outputs.find(semantic);
        const bool is_missing = source == outputs.end();
        if ((!is_missing && source->second.base == varying.base) || !reported_tokens.insert(varying.token).second)
            continue;
        Diagnostic& diagnostic =
            is_missing ? reporter.report(Code::VaryingMissing, varying.token, "'{}' reads {}, but {} writes {}",
                                         pair.pixel->text, semantic, vertex_stage_name, format_outputs(outputs))
                       : reporter.report(Code::VaryingType, varying.token,
                                         "'{}' reads {} as {}, but {} writes it as {}", pair.pixel->text, semantic,
                                         Type{varying.base}, vertex_stage_name, Type{source->second.base});
        diagnostic.add_note(reporter.resolve_location(pair.pass), pair.vertex != nullptr
                                                                      ? "this pass links the two shaders"
                                                                      : "this pass sets no vertex shader");
    }
}

void check_registers(const EffectScope& scope) {
    // Keyed by resource type and the end of the register range.
    std::map<std::pair<BaseType, uint64_t>, const Variable*> assigned;
    for (const Variable* parameter : scope.parameters) {
        if (!parameter->slot || !scope.uses.contains(parameter)) continue;
        const BaseType base = parameter->type.base;
        const uint64_t end = *parameter->slot + parameter->type.get_leaf_count();
        const auto next = assigned.upper_bound({base, *parameter->slot});
        if (next == assigned.end() || next->first.first != base || *next->second->slot >= end) {
            assigned[{base, end}] = parameter;
            continue;
        }
        const Variable& owner = *next->second;
        scope.reporter
            .report(Code::SharedRegister, parameter->token,
                    "'{}' already has the register {}{} in all passes, so '{}' is assigned a free register", owner.name,
                    base == BaseType::Sampler ? 's' : 't', std::max(*owner.slot, *parameter->slot), parameter->name)
            .add_note(scope.reporter.resolve_location(owner.token), "declared here");
    }
}

}  // namespace lampc::fx

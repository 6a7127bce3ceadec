#include <set>
#include <tuple>

#include <fmt/format.h>

#include "codegen/header_model.h"

namespace lampc {
namespace {

class SectionBuilder {
public:
    explicit SectionBuilder(HeaderIdentifiers& names) : names_(names) {}

    void add_effect(const Effect& effect) {
        for (const EffectParameter& parameter : effect.parameters) {
            if (!parameter.semantic.empty()) add_constant(parameters, parameter.name, "semantic", parameter.semantic);
            if (parameter.kind == EffectParameter::Kind::String)
                add_constant(parameters, parameter.name, "text", parameter.text);
            add_values(parameters, parameter.name, parameter.states);
            add_values(parameters, parameter.name, parameter.annotations);
        }
        for (const EffectTechnique& technique : effect.techniques) {
            add_constant(passes, technique.name, "pass_count", static_cast<int64_t>(technique.passes.size()));
            add_values(passes, technique.name, technique.annotations);
            for (const EffectPass& pass : technique.passes) {
                const std::string owner = technique.name + '.' + pass.name;
                for (const PassProgram& program : pass.programs)
                    add_constant(passes, program.name, "name", program.name);
                add_values(passes, owner, pass.states);
                add_values(passes, owner, pass.annotations);
            }
        }
    }

    HeaderSection parameters{"Semantics, sampler states and annotations"};
    HeaderSection passes{"Techniques, passes and render states"};

private:
    void add_constant(HeaderSection& section, const std::string& owner, const std::string& suffix,
                      HeaderConstant::Value value) {
        if (!emitted_keys_.emplace(&section, owner, suffix).second) return;
        section.constants.push_back(
            {names_.make_name(names_.get_prefix(), fmt::format("{}_{}", owner, suffix)), std::move(value)});
    }

    void add_values(HeaderSection& section, const std::string& owner, const EffectValues& values) {
        for (const auto& [name, value] : values) {
            if (const auto* boolean = std::get_if<bool>(&value))
                add_constant(section, owner, name, int64_t{*boolean ? 1 : 0});
            if (const auto* integer = std::get_if<int64_t>(&value)) add_constant(section, owner, name, *integer);
            if (const auto* real = std::get_if<double>(&value)) add_constant(section, owner, name, *real);
            if (const auto* text = std::get_if<std::string>(&value)) add_constant(section, owner, name, *text);
            if (const auto* parameter = std::get_if<EffectValue::ParameterReference>(&value))
                add_constant(section, owner, name + "_parameter", parameter->name);
            const auto* numbers = std::get_if<std::vector<double>>(&value);
            for (size_t i = 0; numbers != nullptr && i < numbers->size(); ++i)
                add_constant(section, owner, fmt::format("{}_{}", name, i), (*numbers)[i]);
        }
    }

    HeaderIdentifiers& names_;
    std::set<std::tuple<const HeaderSection*, std::string, std::string>> emitted_keys_;
};

}  // namespace

std::vector<HeaderSection> build_effect_sections(std::span<const BuiltEffect> variants, HeaderIdentifiers& names) {
    SectionBuilder builder(names);
    for (const BuiltEffect& variant : variants) builder.add_effect(variant.effect);
    return {std::move(builder.parameters), std::move(builder.passes)};
}

}  // namespace lampc

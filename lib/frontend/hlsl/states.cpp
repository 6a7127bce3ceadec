#include "frontend/hlsl/states.h"

#include <cmath>

#include <fmt/ranges.h>

#include "frontend/hlsl/constant_folding.h"
#include "frontend/hlsl/reflection.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

void collect_keywords(const Expression& value, std::vector<const Expression*>& keywords) {
    if (value.operands.empty()) keywords.push_back(&value);
    for (const Expression* operand : value.operands) collect_keywords(*operand, keywords);
}

class StateDescriber {
public:
    // If `state_info` is null, any value is accepted.
    StateDescriber(std::string name, const StateInfo* state_info, Reporter& reporter)
        : name_(std::move(name)), state_info_(state_info), reporter_(reporter) {}

    EffectValue describe_value(const Expression& value) const {
        if (is_null(value)) return {name_};
        if (value.kind == Expression::Kind::List) return describe_list(value);
        if (!value.is_checked) return describe_keywords(value);
        if (const std::string error = describe_type_error(value); !error.empty()) {
            reporter_.report_error(value.token, "{}", error);
            return {name_};
        }
        if (value.variable != nullptr && !value.value)
            return {name_, EffectValue::ParameterReference{std::string(value.text)}};
        const auto numbers = evaluate_with_defaults(value, reporter_.steps);
        if (!value.value)
            reporter_.report(Code::UnknownState, value.token, "{} is computed from parameters; lampc records {}", name_,
                             numbers ? "its value for their defaults" : "no value for it");
        if (!numbers) return {name_};
        reporter_.steps.consume(numbers->size(), value.token);
        return make_typed_value(name_, *numbers, get_recorded_type(*numbers, value.type));
    }

private:
    // Returns an empty string if the state accepts the type of `value`.
    std::string describe_type_error(const Expression& value) const {
        if (state_info_ == nullptr) return "";
        if (value.kind == Expression::Kind::String)
            return fmt::format("{} does not accept a string; remove the quotes", name_);
        if (state_info_->name == "Texture" && !value.type.is(BaseType::Texture))
            return fmt::format("{} expects a texture, not {}", name_, value.type);
        if (state_info_->value_kind != StateValueKind::Object && !value.type.has_numbers())
            return fmt::format("{} does not accept {}", name_, value.type);
        return "";
    }

    // The state determines the type, so `4.0` and `4` produce the same header.
    Type get_recorded_type(const Value& numbers, const Type& source_type) const {
        if (state_info_ == nullptr || !source_type.is_single_value()) return source_type;
        if (state_info_->value_kind == StateValueKind::Float) return {BaseType::Float};
        const bool is_integer = numbers[0] == std::trunc(numbers[0]) && std::abs(numbers[0]) <= UINT32_MAX;
        return is_float(source_type.base) && is_integer ? Type{BaseType::Int} : source_type;
    }

    EffectValue describe_list(const Expression& value) const {
        Value numbers;
        for (const Expression* item : value.operands) {
            const auto item_value = evaluate_with_defaults(*item, reporter_.steps);
            if (!item_value) {
                reporter_.report_error(item->token, "the values of {} must be constant numbers", name_);
                continue;
            }
            reporter_.steps.consume(item_value->size(), item->token);
            numbers.insert(numbers.end(), item_value->begin(), item_value->end());
        }
        return {name_, numbers};
    }

    void report_unknown_keyword(const Expression& keyword) const {
        constexpr size_t max_listed = 16;
        const std::vector<std::string_view>& allowed = state_info_->keywords;
        const std::string hint =
            format_suggestion(to_lower_case(keyword.text), allowed.empty() ? split_string("true false", " ") : allowed);
        const std::string choices =
            allowed.empty() ? "a number, true or false" : format_list({allowed.begin(), allowed.end()}, "or");
        reporter_.report_error(keyword.token, "{}",
                               allowed.size() > max_listed
                                   ? fmt::format("{} does not accept '{}'{}", name_, keyword.text, hint)
                                   : fmt::format("{} expects {}, not '{}'{}", name_, choices, keyword.text, hint));
    }

    EffectValue describe_keywords(const Expression& value) const {
        const std::string first = to_lower_case(value.text);
        if (first == "true" || first == "false") return {name_, first == "true"};
        std::vector<const Expression*> keywords;
        collect_keywords(value, keywords);
        std::vector<std::string> texts;
        for (const Expression* keyword : keywords) {
            texts.push_back(to_lower_case(keyword->text));
            if (state_info_ != nullptr && !state_info_->has_keyword(keyword->text)) report_unknown_keyword(*keyword);
        }
        return {name_, fmt::to_string(fmt::join(texts, "|"))};
    }

    std::string name_;
    const StateInfo* state_info_;
    Reporter& reporter_;
};

void report_unknown_state(const State& state, StateOwner owner, Reporter& reporter) {
    std::vector<std::string_view> names;
    for (const StateInfo& state_info : get_state_table()) {
        if (state_info.owner == owner) names.push_back(state_info.name);
    }
    reporter.steps.consume(names.size(), state.name);
    const std::string_view name = reporter.get_text(state.name);
    reporter.report(Code::UnknownState, state.name, "'{}' is not a known {} state{}", name,
                    owner == StateOwner::Sampler ? "sampler" : "render", format_suggestion(name, names));
}

}  // namespace

StateOwner get_state_owner(const Variable& variable) {
    return variable.type.base == BaseType::Sampler ? StateOwner::Sampler : StateOwner::Object;
}

std::optional<Stage> find_shader_stage(std::string_view state) {
    const StateInfo* state_info = find_state(state, StateOwner::Pass);
    if (state_info == nullptr || !state_info->name.ends_with("Shader")) return std::nullopt;
    return state_info->name.ends_with("VertexShader")  ? Stage::Vertex
           : state_info->name.ends_with("PixelShader") ? Stage::Fragment
                                                       : Stage::Geometry;
}

bool is_null(const Expression& value) {
    return value.kind == Expression::Kind::Name && equals_ignoring_case(value.text, "null");
}

const Expression* find_texture_state(const Variable& sampler, const Reporter& reporter) {
    const Expression* value = nullptr;
    for (const State& state : sampler.states) {
        if (equals_ignoring_case(reporter.get_text(state.name), "texture") && !state.values.empty())
            value = state.values[0];
    }
    return value;
}

EffectValues describe_states(const std::vector<State>& states, StateOwner owner, Reporter& reporter) {
    EffectValues values;
    for (const State& state : states) {
        const std::string_view spelling = reporter.get_text(state.name);
        if (owner == StateOwner::Pass && find_shader_stage(spelling)) continue;
        const StateInfo* state_info = find_state(spelling, owner);
        if (state_info == nullptr) report_unknown_state(state, owner, reporter);
        // In call syntax, each argument after the first gets an index suffix.
        for (size_t i = 0; i < state.values.size(); ++i) {
            std::string name(state_info != nullptr ? state_info->name : spelling);
            if (state.index || i > 0) name += fmt::format("[{}]", i > 0 ? i : *state.index);
            set_value(values, StateDescriber(name, state_info, reporter).describe_value(*state.values[i]));
        }
    }
    return values;
}

}  // namespace lampc::fx

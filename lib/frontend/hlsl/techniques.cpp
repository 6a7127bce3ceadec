#include <cmath>

#include "frontend/hlsl/constant_folding.h"
#include "frontend/hlsl/literals.h"
#include "frontend/hlsl/reflection.h"
#include "support/limits.h"
#include "support/name_generator.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

using SelectorValues = std::map<const Variable*, ValuePointer>;

// These names become file names, so they must be unique case-insensitively.
std::string make_unique_name(std::string_view source_name, std::string_view kind, size_t index,
                             NameGenerator& used_names) {
    const std::string name = source_name.empty() ? fmt::format("{}{}", kind, index) : std::string(source_name);
    const auto append_index = [&](std::string_view base, size_t collision_count) {
        return collision_count == 0 ? std::string(base) : fmt::format("{}_{}", base, index + collision_count - 1);
    };
    const std::string lower_case_name = NameGenerator(append_index, &used_names).generate(to_lower_case(name));
    used_names.reserve(lower_case_name);
    return name + lower_case_name.substr(name.size());
}

// Collects the selectors: the scalar parameters in the index of a shader array.
void collect_selectors(const Expression& e, std::vector<const Variable*>& selectors, ResourceBudget& steps) {
    steps.consume(estimate_steps(selectors.size()), e.token);
    if (e.kind == Expression::Kind::Compile || e.value) return;
    const Variable* variable = e.variable;
    if (variable != nullptr && variable->storage == Variable::Storage::Parameter && variable->type.is_single_value() &&
        !contains(selectors, variable))
        selectors.push_back(variable);
    for (const Expression* operand : e.operands) collect_selectors(*operand, selectors, steps);
}

ValuePointer get_default_value(const Variable& selector, std::span<const ConstantValue> constants) {
    for (const ConstantValue& constant : constants) {
        if (constant.name.value != selector.name || !constant.elements.empty()) continue;
        // A constant that is out of range for the parameter is reported when the material's constants are checked.
        const double number = narrow_to_type(constant.number, selector.type.base);
        if (!std::isnan(number)) return std::make_shared<const Value>(1, number);
    }
    return selector.value ? selector.value : std::make_shared<const Value>(1, 0);
}

ValuePointer get_variable_value(const SelectorValues& selector_values, const Variable& variable) {
    if (const auto entry = selector_values.find(&variable); entry != selector_values.end()) return entry->second;
    return variable.value || variable.initializer == nullptr ? variable.value : variable.initializer->value;
}

// Returns the item of `list` that contains the shader at `leaf_index`, and makes `leaf_index` relative to that item.
const Expression* find_list_item(const Expression& list, size_t& leaf_index, ResourceBudget& steps) {
    if (list.operands.size() == list.type.get_leaf_count()) return list.operands[std::exchange(leaf_index, 0)];
    steps.consume(estimate_steps(list.operands.size()), list.token);
    auto item = list.operands.begin();
    for (; leaf_index >= (*item)->type.get_leaf_count(); ++item) leaf_index -= (*item)->type.get_leaf_count();
    return *item;
}

// Returns the `compile` expression that `e` evaluates to, or null if an index is out of range.
const Expression* select_shader(const Expression* e, const SelectorValues& selector_values, ResourceBudget& steps) {
    size_t leaf_index = 0;
    while (e != nullptr && e->kind != Expression::Kind::Compile) {
        steps.consume(1, e->token);
        if (e->kind == Expression::Kind::Index) {
            const auto index = evaluate_constant(
                *e->operands[1],
                [&](const Variable& variable) { return get_variable_value(selector_values, variable); }, steps);
            if (!index || index->front() < 0 ||
                index->front() >= static_cast<double>(e->operands[0]->type.get_element_count()))
                return nullptr;
            leaf_index += static_cast<size_t>(index->front()) * e->type.get_leaf_count();
            e = e->operands[0];
        } else if (e->kind == Expression::Kind::Construct) {
            e = find_list_item(*e, leaf_index, steps);
        } else {
            e = e->variable != nullptr ? e->variable->initializer : nullptr;
        }
    }
    return e;
}

// Returns how many selector values, from 0, need a program: one period if the shaders repeat, as in `A[I % 2]`, and
// otherwise up to the last value that selects different shaders than its predecessor.
size_t count_needed_values(std::span<const std::optional<ShaderPair>> shaders_by_value) {
    for (size_t period = 1; 2 * period <= shaders_by_value.size() && shaders_by_value[period - 1]; ++period) {
        if (std::equal(shaders_by_value.begin() + static_cast<ptrdiff_t>(period), shaders_by_value.end(),
                       shaders_by_value.begin()))
            return period;
    }
    size_t count = 1;
    for (size_t value = 1; value < shaders_by_value.size(); ++value) {
        if (shaders_by_value[value] != shaders_by_value[value - 1]) count = shaders_by_value[value] ? value + 1 : value;
    }
    return count;
}

class PassDescriber {
public:
    PassDescriber(const Pass& pass, std::string name, ShaderPair& active_shaders, Reporter& reporter,
                  std::vector<ShaderPair>& programs)
        : pass_(pass),
          name_(std::move(name)),
          reporter_(reporter),
          programs_(programs),
          active_shaders_(active_shaders) {}

    std::vector<PassProgram> describe_programs(std::span<const ConstantValue> constants) {
        for (const State& state : pass_.states) read_shader_state(state);
        if (active_shaders_.vertex == nullptr && active_shaders_.pixel == nullptr) return {};
        for (const Expression* value : {active_shaders_.vertex, active_shaders_.pixel}) {
            if (value != nullptr) collect_selectors(*value, selectors_, reporter_.steps);
        }
        SelectorValues defaults;
        for (const Variable* selector : selectors_) defaults[selector] = get_default_value(*selector, constants);
        if (!add_program(defaults, name_)) {
            reporter_.report_error(pass_.token,
                                   "with the parameters at their defaults, this pass has no shader; an index is out of "
                                   "range, or depends on something other than constants and scalar parameters");
            return {};
        }
        add_other_programs(defaults);
        return std::move(pass_programs_);
    }

private:
    void read_shader_state(const State& state) {
        const std::optional<Stage> stage = find_shader_stage(reporter_.get_text(state.name));
        if (!stage) return;
        const Expression* value = state.values.empty() || is_null(*state.values[0]) ? nullptr : state.values[0];
        if (value != nullptr && value->value && value->value->front() == 0) value = nullptr;
        if (value != nullptr && stage == Stage::Geometry) {
            reporter_.report_error(value->token, "lampc supports only vertex and pixel shaders in an effect");
        } else if (value != nullptr && !value->type.is(BaseType::Shader)) {
            reporter_.report_error(value->token, "expected a shader, such as 'compile ps_3_0 Main()', not {}",
                                   value->type);
        } else if (stage != Stage::Geometry) {
            (stage == Stage::Vertex ? active_shaders_.vertex : active_shaders_.pixel) = value;
        }
    }

    void check_profile(const Expression* shader, std::string_view prefix) const {
        if (shader == nullptr) return;
        const std::string_view profile = reporter_.get_text(shader->profile);
        if (to_lower_case(profile).starts_with(prefix) && parse_shader_model(profile) != 0) return;
        reporter_.report_error(shader->profile, "expected a profile such as {0}3_0 or {0}4_0, not '{1}'", prefix,
                               profile);
    }

    std::optional<ShaderPair> select_shaders(const SelectorValues& selector_values) const {
        const ShaderPair pair{select_shader(active_shaders_.vertex, selector_values, reporter_.steps),
                              select_shader(active_shaders_.pixel, selector_values, reporter_.steps), pass_.token};
        const bool is_complete = (pair.vertex == nullptr) == (active_shaders_.vertex == nullptr) &&
                                 (pair.pixel == nullptr) == (active_shaders_.pixel == nullptr);
        return is_complete ? std::optional(pair) : std::nullopt;
    }

    bool add_program(const SelectorValues& selector_values, std::string name) {
        const std::optional<ShaderPair> pair = select_shaders(selector_values);
        if (!pair) return false;
        enforce_limit(programs_.size() + 1, limits::effect_programs, pass_.token, "the effect", "programs");
        check_profile(pair->vertex, "vs_");
        check_profile(pair->pixel, "ps_");
        const auto get_function_name = [](const Expression* shader) {
            return std::string(shader != nullptr ? shader->text : "");
        };
        PassProgram program{
            std::move(name), {}, get_function_name(pair->vertex), get_function_name(pair->pixel), programs_.size()};
        for (const Variable* selector : selectors_)
            program.selectors.emplace_back(
                selector->name,
                static_cast<int>(std::clamp<double>(selector_values.at(selector)->front(), INT32_MIN, INT32_MAX)));
        pass_programs_.push_back(std::move(program));
        programs_.push_back(*pair);
        return true;
    }

    size_t count_selector_values(const Variable& selector, SelectorValues selector_values) const {
        reporter_.steps.consume(selector_values.size(), pass_.token);
        if (selector.type.base == BaseType::Bool) return 2;
        std::vector<std::optional<ShaderPair>> shaders_by_value;
        for (size_t value = 0; value < limits::shader_choices; ++value) {
            selector_values[&selector] = std::make_shared<const Value>(1, value);
            shaders_by_value.push_back(select_shaders(selector_values));
        }
        return count_needed_values(shaders_by_value);
    }

    static size_t count_combinations(const std::vector<size_t>& counts) {
        size_t total = 1;
        for (const size_t count : counts) total = std::min<size_t>(total * count, limits::shader_choices + 1);
        return total;
    }

    // The first selector varies fastest.
    SelectorValues decode_combination(size_t number, const std::vector<size_t>& counts) const {
        SelectorValues selector_values;
        for (size_t i = 0; i < selectors_.size(); number /= counts[i++])
            selector_values[selectors_[i]] = std::make_shared<const Value>(1, number % counts[i]);
        return selector_values;
    }

    // A selector may have an effect only for some values of the others, as in `A[B ? I : 0]` and `A[X * Y]`.
    std::vector<size_t> count_all_selector_values(const SelectorValues& defaults) const {
        std::vector<size_t> counts;
        for (const Variable* selector : selectors_) counts.push_back(count_selector_values(*selector, defaults));
        for (std::vector<size_t> previous_counts;
             counts != previous_counts && count_combinations(counts) <= limits::shader_choices;) {
            previous_counts = counts;
            for (size_t i = 0; i < counts.size() && counts.size() > 1; ++i) {
                std::vector<size_t> other_counts = counts;
                for (size_t& count : other_counts) count = std::max<size_t>(count, 2);
                other_counts[i] = 1;
                for (size_t number = 0; number < count_combinations(other_counts); ++number)
                    counts[i] = std::max(
                        counts[i], count_selector_values(*selectors_[i], decode_combination(number, other_counts)));
            }
        }
        return counts;
    }

    void add_other_programs(const SelectorValues& defaults) {
        const std::vector<size_t> counts = count_all_selector_values(defaults);
        if (count_combinations(counts) > limits::shader_choices) {
            reporter_.report(Code::Limit, pass_.token, "this pass exceeds the limit of {} shader combinations",
                             limits::shader_choices);
            return;
        }
        for (size_t number = 0; number < count_combinations(counts); ++number) {
            const SelectorValues selector_values = decode_combination(number, counts);
            std::string name;
            bool is_default = true;
            for (const Variable* selector : selectors_) {
                is_default &= *selector_values.at(selector) == *defaults.at(selector);
                name += fmt::format("{}{}_{}", name.empty() ? '.' : '-', selector->name,
                                    selector_values.at(selector)->front());
            }
            if (!is_default) add_program(selector_values, name_ + name);
        }
    }

    const Pass& pass_;
    std::string name_;
    Reporter& reporter_;
    std::vector<ShaderPair>& programs_;
    // Set by this pass or by an earlier pass of its technique: a shader stays bound until another is set.
    ShaderPair& active_shaders_;
    std::vector<const Variable*> selectors_;
    std::vector<PassProgram> pass_programs_;
};

}  // namespace

std::vector<EffectTechnique> describe_techniques(const SyntaxTree& syntax, std::span<const ConstantValue> constants,
                                                 Reporter& reporter, std::vector<ShaderPair>& programs) {
    std::vector<EffectTechnique> techniques;
    NameGenerator technique_names;
    for (const Technique& technique : syntax.techniques) {
        EffectTechnique description{make_unique_name(technique.name, "Technique", techniques.size(), technique_names),
                                    describe_annotations(technique.annotations)};
        NameGenerator pass_names;
        ShaderPair active_shaders;
        for (const Pass& pass : technique.passes) {
            const std::string name = make_unique_name(pass.name, "Pass", description.passes.size(), pass_names);
            description.passes.push_back(
                {name, describe_annotations(pass.annotations), describe_states(pass.states, StateOwner::Pass, reporter),
                 PassDescriber(pass, description.name + '.' + name, active_shaders, reporter, programs)
                     .describe_programs(constants)});
        }
        techniques.push_back(std::move(description));
    }
    return techniques;
}

}  // namespace lampc::fx

#include "frontend/hlsl/checker.h"

#include "frontend/hlsl/constant_folding.h"
#include "frontend/hlsl/literals.h"
#include "frontend/hlsl/reflection.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

using Storage = Variable::Storage;

bool can_initialize(const Type& aggregate, size_t first_leaf, const Type& item) {
    if (aggregate.has_numbers() || item.has_numbers()) return aggregate.has_numbers() && item.has_numbers();
    for (size_t i = 0; i < item.get_leaf_count(); ++i) {
        if (item.get_leaf_base(i) != aggregate.get_leaf_base(first_leaf + i)) return false;
    }
    return true;
}

bool is_keyword_list(const Expression& e) {
    if (e.kind == Expression::Kind::Binary && e.text == "|")
        return is_keyword_list(*e.operands[0]) && is_keyword_list(*e.operands[1]);
    return e.kind == Expression::Kind::Name;
}

}  // namespace

void Checker::check_effect() {
    is_direct3d9_ = std::ranges::none_of(syntax_.expressions, [&](const Expression& e) {
        return e.kind == Expression::Kind::Compile && parse_shader_model(reporter_.get_text(e.profile)) >= 4;
    });
    for (const auto& declaration : syntax_.declarations) {
        if (auto* const* function = std::get_if<Function*>(&declaration)) {
            check_function(**function);
        } else {
            check_declaration(*std::get<Statement*>(declaration));
        }
    }
    // A sampler may refer to a texture that is declared after it.
    declare_implicit_textures();
    for (Variable& variable : syntax_.variables) check_states(variable.states, get_state_owner(variable));
    for (Technique& technique : syntax_.techniques) {
        check_annotations(technique.annotations);
        for (Pass& pass : technique.passes) {
            check_annotations(pass.annotations);
            check_states(pass.states, StateOwner::Pass);
        }
    }
    check_recursion();
}

std::string Checker::suggest_name(std::string_view name, const std::function<NameList()>& list_candidates) {
    constexpr size_t max_compared_names = 200'000;
    if (compared_name_count_ > max_compared_names) return "";
    NameList names = list_candidates();
    compared_name_count_ += names.size();
    std::ranges::sort(names);
    return format_suggestion(name, names);
}

Type Checker::report_undeclared(TokenIndex token, std::string_view description,
                                const std::function<NameList()>& list_candidates) {
    const std::string_view name = reporter_.get_text(token);
    if (syntax_.skipped_names.contains(name)) return {};
    return report_error(token, "{}'{}' is not declared{}", description, name, suggest_name(name, list_candidates));
}

std::string Checker::get_decimal_comma_hint(std::span<Expression* const> items, size_t excess) const {
    std::vector<std::string> messages;
    for (const Expression* item : items) {
        if (auto message = reporter_.describe_decimal_comma(item->token - 1)) messages.push_back(std::move(*message));
    }
    return excess > 0 && messages.size() == excess ? "; " + messages.front() : "";
}

Variable* Checker::find_variable(std::string_view name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto it = scope->variables.find(name); it != scope->variables.end()) return it->second;
    }
    return nullptr;
}

void Checker::flatten_list(Expression* list, std::vector<Expression*>& items) {
    for (Expression*& item : list->operands) {
        if (item->kind == Expression::Kind::List) {
            flatten_list(item, items);
        } else {
            check_expression(item);
            items.push_back(item);
        }
    }
}

// A list initializes the scalars in order, regardless of nested braces.
void Checker::check_initializer_list(Variable& variable) {
    Expression& list = *variable.initializer;
    Type& type = variable.type;
    std::vector<Expression*> items;
    flatten_list(&list, items);
    size_t value_count = 0;
    for (const Expression* item : items) {
        reporter_.steps.consume(estimate_steps(item->type.get_leaf_count()), item->token);
        if (type.is_error() || item->type.is_error()) {
            type = {};
        } else if (!can_initialize(type, value_count, item->type)) {
            type = report_error(item->token, "cannot convert {} to an element of {}{}", item->type, type,
                                get_quotes_hint(*item, type));
        }
        value_count += item->type.get_leaf_count();
    }
    if (type.is_error()) return;
    if (type.is_unsized())
        type.lengths.front() =
            static_cast<uint32_t>(std::max<size_t>(value_count / type.get_element_type(0).get_leaf_count(), 1));
    if (!is_within_limits(type, variable.token)) {
        type = {};
    } else if (value_count != type.get_leaf_count()) {
        report_error(list.token, "{} expects {}, but the list has {}{}", type,
                     format_count(type.get_leaf_count(), "value"), value_count,
                     get_decimal_comma_hint(items, value_count - type.get_leaf_count()));
    } else {
        list = {Expression::Kind::Construct, list.token, list.text, std::move(items)};
        list.type = type;
        finalize_expression(list);
    }
}

void Checker::check_initializer(Variable& variable) {
    Expression*& value = variable.initializer;
    Type& type = variable.type;
    if (value != nullptr && value->kind == Expression::Kind::List) {
        check_initializer_list(variable);
    } else {
        if (value != nullptr && check_expression(value).is_array() && type.is_unsized())
            type.lengths.front() = value->type.lengths.front();
        if (type.is_unsized())
            type = report_error(variable.token, "an array without a length requires an initializer list");
        if (value != nullptr) convert_implicitly(value, type);
    }
    if (value == nullptr || value->type != type) return;
    // Reflection copies each default value and annotation.
    reporter_.steps.consume(estimate_steps(type.get_leaf_count()), variable.token);
    if (type.base == BaseType::String) variable.text = evaluate_string(*value, reporter_);
}

void Checker::resolve_storage(Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    const Expression* initializer = variable.initializer;
    Type& type = variable.type;
    const bool is_global = scopes_.size() == 1;
    variable.storage = qualifiers.is_static ? Storage::Static : is_global ? Storage::Parameter : Storage::Local;
    if (type.base == BaseType::Void) type = report_error(variable.token, "a variable cannot be void");
    if (!variable.states.empty() && !type.is_error() && type.base != BaseType::Sampler && type.base != BaseType::State)
        report_error(variable.token, "{} cannot have states; only samplers and state objects can", type);
    if (!is_global && !variable.states.empty())
        report_error(variable.token, "a sampler with states must be declared outside any function");
    if (is_global && type.base == BaseType::Struct && type.has_handles() && initializer == nullptr)
        report_error(variable.token, "a parameter cannot be a struct of textures or samplers; declare each separately");
    if (is_global && type.has_handles() && type.lengths.size() > 1 && initializer == nullptr && !qualifiers.is_static)
        report_error(variable.token, "an array of arrays of textures or samplers is not supported");
    if (initializer == nullptr || !type.has_numbers() || initializer->type != type) return;
    if (variable.storage != Storage::Parameter) {
        if (qualifiers.is_const) variable.value = initializer->value;
        return;
    }
    variable.value = evaluate_with_defaults(*initializer, reporter_.steps);
    if (!variable.value)
        report_error(initializer->token,
                     "the default of '{}' must be a finite constant; to compute it at run time, declare it 'static'",
                     variable.name);
}

void Checker::declare_variable(Variable& variable, bool allow_redeclaration) {
    Variable*& previous = scopes_.back().variables[variable.name];
    if (previous != nullptr && !allow_redeclaration) {
        reporter_.report_error(variable.token, "'{}' is already declared", variable.name)
            .add_note(reporter_.resolve_location(previous->token), "first declared here");
    }
    previous = &variable;
}

void Checker::check_declaration(Statement& declaration, bool allow_redeclaration) {
    if (declaration.definition != nullptr) define_struct(*declaration.definition);
    for (Variable* variable : declaration.variables) {
        variable->type = resolve_type(variable->type_name);
        if (declaration.kind == Statement::Kind::Typedef) {
            StructDefinition* definition = variable->type_name.definition;
            if (definition != nullptr && definition->structure.name == "struct")
                definition->structure.name = variable->name;
            scopes_.back().types[variable->name] = variable->type;
            continue;
        }
        check_annotations(variable->annotations);
        check_initializer(*variable);
        resolve_storage(*variable);
        // The variable of an earlier `for` is still in scope, and may be redeclared.
        const auto previous = scopes_.back().variables.find(variable->name);
        variable->is_loop_variable = allow_redeclaration;
        declare_variable(*variable, allow_redeclaration || (previous != scopes_.back().variables.end() &&
                                                            previous->second->is_loop_variable));
    }
}

void Checker::check_annotations(const std::vector<Variable*>& annotations) {
    for (Variable* annotation : annotations) {
        annotation->type = resolve_type(annotation->type_name);
        check_initializer(*annotation);
        const Expression* value = annotation->initializer;
        if (value == nullptr || value->type != annotation->type || !annotation->type.has_numbers()) continue;
        annotation->value = evaluate_with_defaults(*value, reporter_.steps);
        if (!annotation->value) report_error(value->token, "an annotation's value must be a constant");
    }
}

// MonoGame creates a parameter for an undeclared texture that a sampler refers to, and effects rely on that.
void Checker::declare_implicit_textures() {
    std::vector<const Expression*> names;
    std::set<std::string_view> referenced_textures;
    for (const Variable& sampler : syntax_.variables) {
        const Expression* value = find_texture_state(sampler, reporter_);
        if (value == nullptr || value->kind != Expression::Kind::Name || is_null(*value)) continue;
        names.push_back(value);
        referenced_textures.insert(value->text);
    }
    NameList unreferenced_textures;
    for (const Variable& texture : syntax_.variables) {
        if (texture.type.is(BaseType::Texture) && !referenced_textures.contains(texture.name))
            unreferenced_textures.push_back(texture.name);
    }
    for (const Expression* name : names) {
        if (find_variable(name->text) != nullptr) continue;
        if (const std::string hint = suggest_name(name->text, [&] { return unreferenced_textures; }); !hint.empty())
            reporter_.report(Code::UnknownState, name->token,
                             "the texture '{}' is not declared, so it is added as a new parameter{}", name->text, hint);
        declare_variable(syntax_.variables.emplace_back(Variable{.token = name->token,
                                                                 .name = name->text,
                                                                 .type = *find_builtin_type("texture"),
                                                                 .storage = Storage::Parameter}));
    }
}

void Checker::check_states(std::vector<State>& states, StateOwner owner) {
    for (State& state : states) {
        const StateInfo* state_info = find_state(reporter_.get_text(state.name), owner);
        for (Expression*& value : state.values) {
            if (is_null(*value)) continue;
            const bool is_variable = value->kind == Expression::Kind::Name && find_variable(value->text) != nullptr &&
                                     (state_info == nullptr || !state_info->has_keyword(value->text));
            const bool is_object = state_info != nullptr && state_info->value_kind == StateValueKind::Object &&
                                   value == state.values.front();
            if (value->kind == Expression::Kind::List && !is_object) {
                std::vector<Expression*> items;
                flatten_list(value, items);
                value->operands = std::move(items);
            } else if (is_object || is_variable || !is_keyword_list(*value)) {
                check_expression(value);
            }
        }
    }
}

}  // namespace lampc::fx

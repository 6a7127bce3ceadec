#include <algorithm>

#include "frontend/hlsl/checker.h"

namespace lampc::fx {
namespace {

bool have_same_parameters(const Function& a, const Function& b) {
    return std::ranges::equal(a.parameters, b.parameters, {}, &Variable::type, &Variable::type);
}

bool have_same_directions(const Function& a, const Function& b) {
    return std::ranges::equal(a.parameters, b.parameters, {}, &Variable::get_direction, &Variable::get_direction);
}

}  // namespace

void Checker::register_function(Function& function) {
    const Variable& result = *function.result;
    if (function.body != nullptr) function.definition = &function;
    std::vector<Function*>& overloads = functions_[result.name];
    reporter_.steps.consume(overloads.size() * (1 + function.parameters.size()), result.token);
    const auto previous =
        std::ranges::find_if(overloads, [&](const Function* other) { return have_same_parameters(*other, function); });
    if (previous == overloads.end()) return overloads.push_back(&function);
    if (function.body == nullptr) return;
    const std::string_view conflict =
        (*previous)->definition != nullptr            ? "defined with these parameters"
        : (*previous)->result->type != result.type    ? "declared with a different return type"
        : !have_same_directions(**previous, function) ? "declared with different output parameters"
                                                      : "";
    if (!conflict.empty()) {
        reporter_.report_error(result.token, "'{}' is already {}", result.name, conflict)
            .add_note(reporter_.resolve_location((*previous)->result->token), "declared here");
    }
    (*previous)->definition = &function;
}

void Checker::check_parameter(Variable& parameter) {
    Type& type = parameter.type = resolve_with_semantic(parameter);
    parameter.storage = Variable::Storage::Argument;
    check_initializer(parameter);
    if (!type.is_error() && !type.has_numbers() && !type.has_handles())
        type = report_error(parameter.token, "a function parameter cannot have the type {}", type);
    if (parameter.initializer == nullptr) return;
    // A default is expanded at each call, so defaults that called functions could grow exponentially.
    if (parameter.initializer->has_side_effects)
        report_error(parameter.initializer->token,
                     "a default argument cannot call a user-defined function or assign to a variable");
    if (parameter.qualifiers.is_out)
        report_error(parameter.initializer->token, "an output parameter cannot have a default argument");
}

void Checker::check_function(Function& function) {
    Variable& result = *function.result;
    result.type = resolve_type(result.type_name);
    if (!result.type.is_error() && !result.type.has_numbers() && !result.type.is(BaseType::Void))
        result.type = report_error(result.token, "a function that returns {} is not supported", result.type);
    scopes_.emplace_back();
    for (Variable* parameter : function.parameters) check_parameter(*parameter);
    for (Variable* parameter : function.parameters) declare_variable(*parameter);
    register_function(function);
    if (function.body != nullptr) {
        function_ = &function;
        const size_t initial_error_count = reporter_.get_error_count();
        const bool reaches_end = check_statement(*function.body);
        if (reaches_end && result.type.has_numbers() && initial_error_count == reporter_.get_error_count() &&
            syntax_.skipped_names.empty())
            reporter_.report(
                function.has_return ? Code::ShaderWarning : Code::ShaderError, result.token, "'{}' {}", result.name,
                function.has_return ? "returns 0 on a path without a return statement" : "must return a value");
        function_ = nullptr;
    }
    scopes_.pop_back();
}

// Sorts the call graph topologically. The functions that remain are recursive, or call a recursive function.
void Checker::check_recursion() {
    std::map<const Function*, std::vector<const Function*>> callers;
    std::map<const Function*, size_t> pending_call_counts;
    std::vector<const Function*> acyclic;
    for (const Function& function : syntax_.functions) {
        for (const Expression* call : function.calls) {
            if (call->function->definition == nullptr) continue;
            callers[call->function->definition].push_back(&function);
            ++pending_call_counts[&function];
        }
        if (pending_call_counts[&function] == 0) acyclic.push_back(&function);
    }
    for (size_t i = 0; i < acyclic.size(); ++i) {
        for (const Function* caller : callers[acyclic[i]]) {
            if (--pending_call_counts[caller] == 0) acyclic.push_back(caller);
        }
    }
    for (const Function& function : syntax_.functions) {
        for (const Expression* call : function.calls) {
            const Function* callee = call->function->definition;
            // Every cycle contains a call to a function that is defined later, or to the caller itself.
            if (callee != nullptr && pending_call_counts[callee] > 0 && callee->result->token >= function.result->token)
                report_error(call->token, "'{}' is called recursively, which shaders do not allow", call->text);
        }
    }
}

}  // namespace lampc::fx

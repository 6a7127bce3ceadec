
#include <algorithm>

#include "frontend/hlsl/checker.h"

namespace lampc::fx {

using Kind = Statement::Kind;

void Checker::check_condition(Expression*& condition) {
    const Type& type = check_expression(condition);
    if (type.is_single_value()) return insert_conversion(condition, {BaseType::Bool});
    if (type.is_error()) return;
    report_error(condition->token, "a condition must be a scalar, not {}{}", type,
                 type.is_numeric() ? "; use any() or all()" : "");
}

bool Checker::check_in_scope(Statement& statement) {
    scopes_.emplace_back();
    const bool reaches_end = check_statement(statement);
    scopes_.pop_back();
    return reaches_end;
}

bool Checker::check_loop(Statement& loop) {
    if (loop.kind == Kind::For) {
        // As in Direct3D's compiler, the variables of a `for` are in scope until the end of the enclosing block.
        Statement& initializer = *loop.children.front();
        if (initializer.kind == Kind::Variables) {
            check_declaration(initializer, true);
        } else {
            check_statement(initializer);
        }
    }
    if (loop.expression != nullptr) check_condition(loop.expression);
    if (loop.step != nullptr) check_expression(loop.step);
    break_targets_.push_back({.is_loop = true});
    check_in_scope(*loop.children.back());
    const bool is_infinite =
        loop.expression == nullptr || (loop.expression->value && loop.expression->value->front() != 0);
    const bool reaches_end = break_targets_.back().has_break || !is_infinite;
    break_targets_.pop_back();
    return reaches_end;
}

bool Checker::check_switch(Statement& statement) {
    check_expression(statement.expression);
    convert_implicitly(statement.expression, {BaseType::Int}, " for 'switch'");
    scopes_.emplace_back();
    break_targets_.push_back({.is_loop = false});
    // nullopt represents `default`.
    std::set<std::optional<double>> labels;
    bool reaches_end = true;
    for (Statement* child : statement.children.front()->children) {
        if (child->kind != Kind::Case) {
            if (labels.empty()) report_error(child->token, "a switch must start with 'case' or 'default'");
            reaches_end = check_statement(*child) && reaches_end;
            continue;
        }
        reaches_end = true;
        Expression*& label = child->expression;
        if (label != nullptr && (check_expression(label).is_error() || !convert_implicitly(label, {BaseType::Int})))
            continue;
        if (label != nullptr && !label->value) {
            report_error(label->token, "a case label must be a constant");
        } else if (!labels.insert(label != nullptr ? std::optional(label->value->front()) : std::nullopt).second) {
            report_error(child->token, "duplicate case label");
        }
    }
    reaches_end |= break_targets_.back().has_break || !labels.contains(std::nullopt);
    break_targets_.pop_back();
    scopes_.pop_back();
    return reaches_end;
}

void Checker::check_return(Statement& statement) {
    const Variable& result = *function_->result;
    function_->has_return = true;
    if (statement.expression == nullptr) {
        if (result.type.has_numbers()) report_error(statement.token, "'{}' must return {}", result.name, result.type);
    } else if (!check_expression(statement.expression).is_error() && result.type.is(BaseType::Void)) {
        report_error(statement.token, "'{}' is void, so it cannot return a value", result.name);
    } else {
        convert_implicitly(statement.expression, result.type, fmt::format(" for the result of '{}'", result.name));
    }
}

bool Checker::check_statement(Statement& statement) {
    bool reaches_end = true;
    switch (statement.kind) {
        case Kind::Block:
            scopes_.emplace_back();
            for (Statement* child : statement.children) reaches_end = check_statement(*child) && reaches_end;
            scopes_.pop_back();
            return reaches_end;
        case Kind::Variables:
        case Kind::Typedef: check_declaration(statement); return true;
        case Kind::Expression: check_expression(statement.expression); return true;
        case Kind::If:
            check_condition(statement.expression);
            reaches_end = statement.children.size() == 1;
            for (Statement* branch : statement.children) reaches_end |= check_in_scope(*branch);
            return reaches_end;
        case Kind::For:
        case Kind::While:
        case Kind::Do: return check_loop(statement);
        case Kind::Switch: return check_switch(statement);
        case Kind::Case: report_error(statement.token, "a case label must be directly inside a switch"); return true;
        case Kind::Break:
            if (break_targets_.empty()) report_error(statement.token, "'break' must be in a loop or a switch");
            if (!break_targets_.empty()) break_targets_.back().has_break = true;
            return false;
        case Kind::Continue:
            if (std::ranges::none_of(break_targets_, &BreakTarget::is_loop))
                report_error(statement.token, "'continue' must be in a loop");
            return false;
        case Kind::Discard: return false;
        case Kind::Return: check_return(statement); return false;
    }
    return true;
}

}  // namespace lampc::fx

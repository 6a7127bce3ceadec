#include <utility>

#include <fmt/format.h>

#include "frontend/glsl/token_checks.h"
#include "frontend/glsl/token_cursor.h"
#include "support/limits.h"

namespace lampc {
namespace {

// The syntax tree depth that accumulates inside one pair of brackets.
struct NestingLevel {
    // Counted since the last comma: each operator of `a + b + c` adds a level.
    size_t operator_count = 0;
    // Counted since the start of the statement: each `else if` adds a level.
    size_t branch_count = 0;
    // True in a call or initializer list, where a comma is a separator and not an operator.
    bool is_list = false;
};

bool is_branch(const Token& token) { return token.is("if") || token.is("for") || token.is("while") || token.is("do"); }

}  // namespace

bool is_list_opener(const Token& bracket, const Token& previous, bool is_in_list) {
    if (bracket.is("{")) return previous.is("=") || is_in_list;
    return bracket.is("(") && !is_branch(previous) && !previous.is("return") &&
           (previous.is(Token::Kind::Identifier) || previous.is("]"));
}

std::optional<StageDiagnostic> check_nesting(std::span<const Token> tokens) {
    std::vector<NestingLevel> levels(1);
    NestingLevel total;
    const auto reset_counter = [&](size_t NestingLevel::*counter) {
        total.*counter -= std::exchange(levels.back().*counter, 0);
    };
    const auto increment_counter = [&](size_t NestingLevel::*counter) {
        ++(levels.back().*counter);
        ++(total.*counter);
    };
    for (TokenIndex i = 1; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        const Token& previous = tokens[i - 1];
        if ((token.is("[") || token.is("(")) && (previous.is("]") || previous.is(")")))
            increment_counter(&NestingLevel::operator_count);
        if (get_depth_change(token) > 0) {
            levels.push_back({.is_list = is_list_opener(token, previous, levels.back().is_list)});
        } else if (get_depth_change(token) < 0 && levels.size() > 1) {
            reset_counter(&NestingLevel::operator_count);
            reset_counter(&NestingLevel::branch_count);
            levels.pop_back();
        } else if (token.is(";") || (token.is(",") && levels.back().is_list)) {
            reset_counter(&NestingLevel::operator_count);
        } else if (token.is(Token::Kind::Punctuation)) {
            increment_counter(&NestingLevel::operator_count);
        } else if (is_branch(token)) {
            increment_counter(&NestingLevel::branch_count);
        }
        const bool ends_statement = token.is(";") || token.is("}");
        if (ends_statement && (i + 1 == tokens.size() || !tokens[i + 1].is("else")))
            reset_counter(&NestingLevel::branch_count);

        if (levels.size() > limits::shader_nesting || total.branch_count > limits::nested_branches) {
            return StageDiagnostic{Code::Limit, i,
                                   fmt::format("the code is nested deeper than the limit of {} brackets or {} branches",
                                               limits::shader_nesting, limits::nested_branches)};
        }
        if (total.operator_count > limits::expression_operators) {
            return StageDiagnostic{
                Code::Limit, i,
                fmt::format("this expression exceeds the limit of {} operators", limits::expression_operators)};
        }
    }
    return std::nullopt;
}

}  // namespace lampc

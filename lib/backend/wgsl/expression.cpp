#include "backend/wgsl/expression.h"

#include <fmt/format.h>

namespace lampc::wgsl {

Expression make_expression(std::string text, Id type, std::span<const Expression> operands, Precedence precedence) {
    Expression result{std::move(text), type, precedence};
    result.is_constant = true;
    for (const Expression& operand : operands) {
        result.reads_memory |= operand.reads_memory;
        result.is_constant &= operand.is_constant;
        result.depth = std::max(result.depth, operand.depth + 1);
    }
    return result;
}

Expression make_call(std::string_view function, Id type, std::span<const Expression> arguments) {
    std::string text = std::string(function) + '(';
    for (const Expression& argument : arguments) {
        // `f(a < b, c > d)` would be parsed as a template list.
        const bool needs_parentheses = argument.precedence <= Precedence::Relational &&
                                       &argument != &arguments.back() && argument.text.find(" < ") != std::string::npos;
        text.append(&argument == arguments.data() ? "" : ", ")
            .append(needs_parentheses ? argument.format_operand() : argument.text);
    }
    return make_expression(text + ')', type, arguments);
}

Expression make_binary(const Expression& left, std::string_view op, const Expression& right, Id type) {
    const bool is_logical = op == "&&" || op == "||";
    const bool is_bitwise = op == "&" || op == "|" || op == "^" || op == "<<" || op == ">>";
    const Precedence precedence = is_logical || is_bitwise              ? Precedence::Lowest
                                  : op == "+" || op == "-"              ? Precedence::Additive
                                  : op == "*" || op == "/" || op == "%" ? Precedence::Multiplicative
                                                                        : Precedence::Relational;
    const Precedence operand_precedence =
        is_bitwise ? Precedence::Unary : static_cast<Precedence>(static_cast<int>(precedence) + 1);
    const bool is_left_associative =
        is_logical ? left.left_operand_size > 0 && left.text.compare(left.left_operand_size + 1, op.size(), op) == 0
                   : precedence >= Precedence::Additive;
    const std::string left_text = left.format_operand(is_left_associative ? precedence : operand_precedence);
    Expression result =
        make_expression(fmt::format("{} {} {}", left_text, op, right.format_operand(operand_precedence)), type,
                        std::array{left, right}, precedence);
    result.left_operand_size = left_text.size();
    return result;
}

Expression make_unary(std::string_view op, const Expression& operand) {
    return make_expression(std::string(op) + operand.format_operand(), operand.type, {&operand, 1}, Precedence::Unary);
}

Expression make_postfix(const Expression& base, std::string_view suffix, Id type) {
    Expression result = make_expression(base.format_operand() + std::string(suffix), type, {&base, 1});
    result.is_cheap = base.is_cheap;
    return result;
}

Expression make_identifier(std::string name, Id type, bool is_mutable) {
    return {.text = std::move(name), .type = type, .is_cheap = true, .reads_memory = is_mutable};
}

Expression make_literal(std::string text, Id type) {
    const Precedence precedence = text.starts_with('-') ? Precedence::Unary : Precedence::Primary;
    return {.text = std::move(text), .type = type, .precedence = precedence, .is_cheap = true, .is_constant = true};
}

}  // namespace lampc::wgsl

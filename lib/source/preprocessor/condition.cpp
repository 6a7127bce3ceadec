#include "source/preprocessor/condition.h"

#include <algorithm>
#include <charconv>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Unsigned, so that overflow wraps. Comparisons and division interpret it as signed.
using Value = uint64_t;

int64_t to_signed(Value value) { return static_cast<int64_t>(value); }
Value from_bool(bool value) { return value ? 1 : 0; }

struct Operator {
    std::string_view text;
    int precedence;
    Value (*apply)(Value, Value);
};

constexpr Operator operators[] = {
    {"||", 1, [](Value a, Value b) { return from_bool(a != 0 || b != 0); }},
    {"&&", 2, [](Value a, Value b) { return from_bool(a != 0 && b != 0); }},
    {"|", 3, [](Value a, Value b) { return a | b; }},
    {"^", 4, [](Value a, Value b) { return a ^ b; }},
    {"&", 5, [](Value a, Value b) { return a & b; }},
    {"==", 6, [](Value a, Value b) { return from_bool(a == b); }},
    {"!=", 6, [](Value a, Value b) { return from_bool(a != b); }},
    {"<", 7, [](Value a, Value b) { return from_bool(to_signed(a) < to_signed(b)); }},
    {">", 7, [](Value a, Value b) { return from_bool(to_signed(a) > to_signed(b)); }},
    {"<=", 7, [](Value a, Value b) { return from_bool(to_signed(a) <= to_signed(b)); }},
    {">=", 7, [](Value a, Value b) { return from_bool(to_signed(a) >= to_signed(b)); }},
    {"<<", 8, [](Value a, Value b) { return a << (b % 64); }},
    {">>", 8, [](Value a, Value b) { return static_cast<Value>(to_signed(a) >> (b % 64)); }},
    {"+", 9, [](Value a, Value b) { return a + b; }},
    {"-", 9, [](Value a, Value b) { return a - b; }},
    {"*", 10, [](Value a, Value b) { return a * b; }},
    {"/", 10,
     [](Value a, Value b) { return to_signed(b) == -1 ? 0 - a : static_cast<Value>(to_signed(a) / to_signed(b)); }},
    {"%", 10,
     [](Value a, Value b) { return to_signed(b) == -1 ? 0 : static_cast<Value>(to_signed(a) % to_signed(b)); }},
};

class Evaluator {
public:
    Evaluator(std::span<const Token> tokens, const Token& directive) : tokens_(tokens), directive_(directive) {}

    Value evaluate() {
        const Value value = parse_conditional(true);
        has_trailing_tokens = error_token == nullptr && position_ < tokens_.size();
        if (has_trailing_tokens)
            set_error(fmt::format("expected an operator or the end of the line, not '{}'", tokens_[position_].text));
        return value;
    }

    const Token* error_token = nullptr;
    Code code = Code::Preprocessor;
    std::string error_message;
    bool has_trailing_tokens = false;

private:
    bool accept(std::string_view text) {
        const bool found = position_ < tokens_.size() && tokens_[position_].is(text);
        if (found) ++position_;
        return found;
    }

    Value set_error(std::string message) {
        if (error_token == nullptr) {
            error_token = position_ < tokens_.size() ? &tokens_[position_] : &directive_;
            error_message = std::move(message);
        }
        position_ = tokens_.size();
        return 0;
    }

    bool enter_nesting() {
        if (++depth_ > limits::shader_nesting) {
            if (error_token == nullptr) code = Code::Limit;
            set_error(fmt::format("the condition is nested deeper than the limit of {}", limits::shader_nesting));
        }
        return error_token == nullptr;
    }

    // `is_evaluated` is false in an operand that `&&`, `||` or `?:` short-circuits.
    Value parse_conditional(bool is_evaluated) {
        const Value condition = parse_binary(1, is_evaluated);
        if (!accept("?") || !enter_nesting()) return condition;
        const Value true_value = parse_conditional(is_evaluated && condition != 0);
        if (!accept(":")) return set_error("expected ':' in the condition");
        const Value false_value = parse_conditional(is_evaluated && condition == 0);
        --depth_;
        return condition != 0 ? true_value : false_value;
    }

    Value parse_binary(int min_precedence, bool is_evaluated) {
        Value left = parse_unary(is_evaluated);
        while (position_ < tokens_.size()) {
            const Operator* op = std::ranges::find(operators, tokens_[position_].text, &Operator::text);
            if (op == std::end(operators) || op->precedence < min_precedence) break;
            ++position_;
            const bool is_short_circuited = (op->text == "&&" && left == 0) || (op->text == "||" && left != 0);
            const Value right = parse_binary(op->precedence + 1, is_evaluated && !is_short_circuited);
            const bool is_division_by_zero = right == 0 && (op->text == "/" || op->text == "%");
            if (is_division_by_zero && is_evaluated) return set_error("the condition divides by zero");
            left = is_division_by_zero ? 0 : op->apply(left, right);
        }
        return left;
    }

    Value parse_unary(bool is_evaluated) {
        if (!enter_nesting()) return 0;
        const Value value = parse_prefix_expression(is_evaluated);
        --depth_;
        return value;
    }

    Value parse_prefix_expression(bool is_evaluated) {
        if (accept("+")) return parse_unary(is_evaluated);
        if (accept("-")) return 0 - parse_unary(is_evaluated);
        if (accept("~")) return ~parse_unary(is_evaluated);
        if (accept("!")) return from_bool(parse_unary(is_evaluated) == 0);
        if (accept("(")) {
            const Value value = parse_conditional(is_evaluated);
            return accept(")") ? value : set_error("expected ')' in the condition");
        }
        if (position_ == tokens_.size()) return set_error("expected a value at the end of the condition");
        if (tokens_[position_].is(Token::Kind::Identifier)) {
            ++position_;
            return 0;
        }
        return parse_number(tokens_[position_].text);
    }

    Value parse_number(std::string_view text) {
        std::string_view digits = text.substr(0, text.find_last_not_of("uUlL") + 1);
        int base = digits.starts_with('0') ? 8 : 10;
        if (digits.starts_with("0x") || digits.starts_with("0X")) {
            digits.remove_prefix(2);
            base = 16;
        }
        Value value = 0;
        const char* end = digits.data() + digits.size();
        const auto result = std::from_chars(digits.data(), end, value, base);
        if (result.ec != std::errc() || result.ptr != end) {
            return set_error(fmt::format("expected an integer in the condition, not '{}'", text));
        }
        ++position_;
        return value;
    }

    std::span<const Token> tokens_;
    const Token& directive_;
    size_t position_ = 0;
    size_t depth_ = 0;
};

}  // namespace

std::optional<int64_t> evaluate_integer(std::span<const Token> tokens) {
    const Token no_directive;
    Evaluator evaluator(tokens, no_directive);
    const Value value = evaluator.evaluate();
    return evaluator.error_token == nullptr ? std::optional(to_signed(value)) : std::nullopt;
}

bool evaluate_condition(std::span<const Token> tokens, const Token& directive, bool allows_trailing_tokens,
                        const TokenStream& stream, Diagnostics& diagnostics) {
    Evaluator evaluator(tokens, directive);
    const Value value = evaluator.evaluate();
    if (evaluator.error_token == nullptr) return value != 0;
    const bool is_tolerated = evaluator.has_trailing_tokens && allows_trailing_tokens;
    stream.report(is_tolerated ? Code::ShaderWarning : evaluator.code, *evaluator.error_token,
                  std::move(evaluator.error_message), diagnostics);
    return is_tolerated && value != 0;
}

}  // namespace lampc


#include "frontend/hlsl/parser.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc::fx {

using Kind = Expression::Kind;

constexpr std::string_view prefix_operators[] = {"-", "+", "!", "~", "++", "--"};

Expression* Parser::make_expression(Kind kind, TokenIndex token, std::vector<Expression*> operands) {
    uint32_t height = 0;
    for (const Expression* operand : operands) height = std::max(height, operand->height + 1);
    // Later phases recurse to the height of the tree, which the nesting check only estimates from the tokens.
    enforce_limit(height, limits::expression_operators, token, "this expression", "operators");
    Expression& node =
        syntax_.expressions.emplace_back(Expression{kind, token, tokens_[token].text, std::move(operands)});
    node.height = height;
    return &node;
}

Expression* Parser::parse_expression() {
    Expression* left = parse_assignment();
    while (accept(",")) {
        const TokenIndex comma = cursor_ - 1;
        if (reporter_.describe_decimal_comma(comma))
            reporter_.report(Code::ShaderWarning, comma,
                             "this ',' is an operator, so the left number is discarded; write a fraction as 0.5, and a "
                             "vector as float2(0, 5)");
        left = make_expression(Kind::Comma, comma, {left, parse_assignment()});
    }
    return left;
}

Expression* Parser::parse_assignment() {
    const RecursionGuard depth_guard(reporter_.depth, cursor_);
    Expression* left = parse_binary(0);
    const TokenIndex token = cursor_;
    if (accept("?")) {
        Expression* true_value = parse_expression();
        expect(":");
        return make_expression(Kind::Conditional, token, {left, true_value, parse_assignment()});
    }
    if (!is_at("=") && find_compound_operator(peek().text) == nullptr) return left;
    ++cursor_;
    return make_expression(Kind::Assign, token, {left, parse_assignment()});
}

Expression* Parser::parse_binary(int min_precedence) {
    Expression* left = parse_unary();
    for (;;) {
        const BinaryOperator* next = find_operator(peek().text);
        if (next == nullptr || next->precedence < min_precedence || is_at_annotations_end()) return left;
        const TokenIndex token = cursor_++;
        left = make_expression(Kind::Binary, token, {left, parse_binary(next->precedence + 1)});
    }
}

// A type name may also be a variable name, as in `Texture = (Texture);`.
bool Parser::is_at_cast() const {
    if (!is_at("(")) return false;
    if (peek(1).is("const") || peek(1).is("unsigned")) return true;
    if (!is_type_name(peek(1))) return false;
    if (peek(2).is("<")) return is_type_name(peek(3));
    size_t end = 2;
    while (peek(end).is("[") && peek(end + 2).is("]")) end += 3;
    const Token& next = peek(end + 1);
    return peek(end).is(")") &&
           (!next.is(Token::Kind::Punctuation) || next.is("(") || contains(prefix_operators, next.text));
}

Expression* Parser::parse_unary() {
    const RecursionGuard depth_guard(reporter_.depth, cursor_);
    const TokenIndex token = cursor_;
    if (contains(prefix_operators, peek().text)) {
        ++cursor_;
        return make_expression(Kind::Prefix, token, {parse_unary()});
    }
    if (!is_at_cast()) return parse_postfix();
    ++cursor_;
    accept("const");
    TypeName type = parse_type_name();
    parse_array_lengths(type);
    expect(")");
    Expression* cast = make_expression(Kind::Convert, token, {parse_unary()});
    cast->type_name = std::move(type);
    return cast;
}

Expression* Parser::parse_postfix() {
    for (Expression* left = parse_primary();;) {
        const TokenIndex token = cursor_;
        if (accept("[")) {
            left = make_expression(Kind::Index, token, {left, parse_expression()});
            expect("]");
        } else if (accept("++") || accept("--")) {
            left = make_expression(Kind::Postfix, token, {left});
        } else if (accept(".")) {
            const TokenIndex name = expect_identifier("a member's name");
            const Kind kind = is_at("(") ? Kind::Method : Kind::Member;
            std::vector<Expression*> operands = kind == Kind::Method ? parse_arguments() : std::vector<Expression*>();
            operands.insert(operands.begin(), left);
            left = make_expression(kind, name, std::move(operands));
        } else {
            return left;
        }
    }
}

Expression* Parser::parse_compile_call(TokenIndex profile) {
    const TokenIndex name = expect_identifier("the name of a shader's function");
    Expression* call = make_expression(Kind::Compile, name, parse_arguments());
    call->profile = profile;
    return call;
}

Expression* Parser::parse_primary() {
    const TokenIndex token = cursor_;
    if (is_at("(")) return parse_parenthesized_expression();
    if (peek().is(Token::Kind::Number) || is_at("true") || is_at("false"))
        return make_expression(Kind::Literal, cursor_++);
    if (peek().is(Token::Kind::String)) {
        Expression* text = make_expression(Kind::String, cursor_++);
        while (peek().is(Token::Kind::String)) text->operands.push_back(make_expression(Kind::String, cursor_++));
        return text;
    }
    if (is_at_keyword("asm") && peek(1).is("{"))
        throw_error(token, "'asm' blocks are not supported; write the shader in HLSL");
    if (is_at_keyword("compile") && is_at_identifier(1)) {
        cursor_ += 2;
        return parse_compile_call(token + 1);
    }
    if (is_at("CompileShader") && peek(1).is("(")) {
        cursor_ += 2;
        const TokenIndex profile = expect_identifier("a profile, such as ps_4_0");
        expect(",");
        Expression* call = parse_compile_call(profile);
        expect(")");
        return call;
    }
    if (is_type_name(peek()) && (peek(1).is("(") || (peek(1).is("<") && is_type_name(peek(2))))) {
        TypeName type = parse_type_name();
        Expression* node = make_expression(Kind::Construct, token, parse_arguments());
        node->type_name = std::move(type);
        return node;
    }
    expect_identifier("a value");
    return is_at("(") ? make_expression(Kind::Call, token, parse_arguments()) : make_expression(Kind::Name, token);
}

std::vector<Expression*> Parser::parse_arguments() {
    std::vector<Expression*> list;
    expect("(");
    if (accept(")")) return list;
    do {
        list.push_back(parse_assignment());
    } while (accept(","));
    expect(")");
    return list;
}

Expression* Parser::parse_initializer() {
    if (!is_at("{")) return parse_assignment();
    const RecursionGuard depth_guard(reporter_.depth, cursor_);
    const TokenIndex open_token = cursor_++;
    std::vector<Expression*> items;
    do {
        if (!is_at("}")) items.push_back(parse_initializer());
    } while (accept(","));
    expect("}");
    return make_expression(Kind::List, open_token, std::move(items));
}

}  // namespace lampc::fx

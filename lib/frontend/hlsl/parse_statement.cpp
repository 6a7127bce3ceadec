#include "frontend/hlsl/parser.h"

namespace lampc::fx {

using Kind = Statement::Kind;

Statement* Parser::make_statement(Kind kind, TokenIndex token) {
    return &syntax_.statements.emplace_back(Statement{kind, token});
}

// Attributes such as [unroll] and [branch] are only hints.
void Parser::skip_attributes() {
    while (accept("[")) {
        expect_identifier("an attribute's name");
        if (is_at("(")) parse_arguments();
        expect("]");
    }
}

Expression* Parser::parse_parenthesized_expression() {
    expect("(");
    Expression* inner = parse_expression();
    expect(")");
    return inner;
}

Statement* Parser::parse_block() {
    Statement* block = make_statement(Kind::Block, cursor_);
    parse_braced_items([&] { block->children.push_back(parse_statement()); });
    return block;
}

Statement* Parser::parse_simple_statement() {
    if (accept(";")) return make_statement(Kind::Block, cursor_ - 1);
    if (is_at_declaration()) return parse_declaration(false);
    Statement* statement = make_statement(Kind::Expression, cursor_);
    statement->expression = parse_expression();
    expect(";");
    return statement;
}

Statement* Parser::parse_for_loop() {
    Statement* loop = make_statement(Kind::For, cursor_++);
    expect("(");
    loop->children.push_back(parse_simple_statement());
    if (!is_at(";")) loop->expression = parse_expression();
    expect(";");
    if (!is_at(")")) loop->step = parse_expression();
    expect(")");
    loop->children.push_back(parse_statement());
    return loop;
}

Statement* Parser::parse_statement() {
    const RecursionGuard depth_guard(reporter_.depth, cursor_);
    skip_attributes();
    if (is_at("{")) return parse_block();
    if (is_at("for")) return parse_for_loop();

    constexpr std::pair<std::string_view, Kind> keywords[] = {
        {"if", Kind::If},           {"while", Kind::While},  {"do", Kind::Do},       {"switch", Kind::Switch},
        {"case", Kind::Case},       {"default", Kind::Case}, {"break", Kind::Break}, {"continue", Kind::Continue},
        {"discard", Kind::Discard}, {"return", Kind::Return}};
    const auto* keyword = std::ranges::find(keywords, peek().text, &std::pair<std::string_view, Kind>::first);
    if (is_at("else")) throw_error(cursor_, "this 'else' has no 'if' before it");
    if (keyword == std::end(keywords)) return parse_simple_statement();

    Statement* statement = make_statement(keyword->second, cursor_++);
    switch (statement->kind) {
        case Kind::If:
        case Kind::While:
        case Kind::Switch:
            statement->expression = parse_parenthesized_expression();
            statement->children.push_back(statement->kind == Kind::Switch ? parse_block() : parse_statement());
            if (statement->kind == Kind::If && accept("else")) statement->children.push_back(parse_statement());
            return statement;
        case Kind::Case:
            if (keyword->first == "case") statement->expression = parse_binary(0);
            expect(":");
            return statement;
        case Kind::Do:
            statement->children.push_back(parse_statement());
            expect("while");
            statement->expression = parse_parenthesized_expression();
            break;
        case Kind::Return:
            if (!is_at(";")) statement->expression = parse_expression();
            break;
        default: break;
    }
    expect(";");
    return statement;
}

}  // namespace lampc::fx

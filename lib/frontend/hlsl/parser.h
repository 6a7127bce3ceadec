#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/syntax.h"
#include "source/preprocessor/token.h"

namespace lampc::fx {

// Implemented in parser.cpp, parse_expression.cpp, parse_statement.cpp and parse_declaration.cpp.
class Parser {
public:
    // Removes the directives from `tokens` and appends an End token.
    Parser(std::vector<Token>& tokens, Reporter& reporter);
    // Reports each syntax error and resumes after the enclosing statement or declaration.
    SyntaxTree parse_effect();

private:
    struct SyntaxError {};

    const Token& peek(size_t offset = 0) const { return tokens_[std::min(cursor_ + offset, tokens_.size() - 1)]; }
    bool is_at(std::string_view text) const { return peek().is(text); }
    bool is_at_end() const { return peek().is(Token::Kind::End); }
    bool is_at_identifier(size_t offset = 0) const { return peek(offset).is(Token::Kind::Identifier); }
    // Case-insensitive.
    bool is_at_keyword(std::string_view keyword) const;
    bool accept(std::string_view text);
    void expect(std::string_view text);
    void expect_closing_angle();
    TokenIndex expect_identifier(std::string_view description);
    [[noreturn]] void throw_error(TokenIndex token, std::string_view message);
    [[noreturn]] void throw_expected(std::string_view description);
    // Throws SyntaxError if the current or previous token is a decimal comma.
    void reject_decimal_comma();
    void check_entry_count(size_t count, std::string_view description) const;
    // Calls `parse_item`, and skips the remainder of the item after a syntax error.
    void parse_with_recovery(const std::function<void()>& parse_item);
    void skip_item(TokenIndex start);
    // Also consumes both braces.
    void parse_braced_items(const std::function<void()>& parse_item);
    bool is_type_name(const Token& token) const;

    Expression* make_expression(Expression::Kind kind, TokenIndex token, std::vector<Expression*> operands = {});
    Expression* parse_expression();
    Expression* parse_assignment();
    Expression* parse_binary(int min_precedence);
    Expression* parse_unary();
    bool is_at_cast() const;
    Expression* parse_postfix();
    Expression* parse_primary();
    Expression* parse_compile_call(TokenIndex profile);
    Expression* parse_initializer();
    std::vector<Expression*> parse_arguments();

    Statement* make_statement(Statement::Kind kind, TokenIndex token);
    Statement* parse_statement();
    Statement* parse_block();
    Statement* parse_for_loop();
    Statement* parse_simple_statement();
    Expression* parse_parenthesized_expression();
    void skip_attributes();

    void parse_top_level();
    bool is_at_declaration() const;
    Qualifiers parse_qualifiers();
    TypeName parse_type_name();
    StructDefinition* parse_struct_definition();
    void parse_array_lengths(TypeName& type);
    Variable* parse_declarator(const Qualifiers& qualifiers, const TypeName& type);
    void parse_register(Variable& variable);
    void parse_suffixes(Variable& variable);
    void parse_initial_value(Variable& variable);
    // Returns null for a function, which is allowed only if `allow_function` is true.
    Statement* parse_declaration(bool allow_function);
    void parse_function(Variable* result);
    void parse_constant_buffer();
    bool is_at_annotations_end() const;
    std::vector<Variable*> parse_annotations();
    std::vector<State> parse_states();
    void parse_technique();

    std::vector<Token>& tokens_;
    Reporter& reporter_;
    TokenIndex cursor_ = 0;
    std::set<std::string_view> type_names_;
    // For each `#pragma pack_matrix`, its token index and whether it selects row_major.
    std::map<TokenIndex, bool> row_major_defaults_{{0, false}};
    SyntaxTree syntax_;
};

}  // namespace lampc::fx

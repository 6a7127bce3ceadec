#include "frontend/hlsl/parser.h"

#include "support/limits.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

// Splits a swizzled literal such as `0.5.xx`, which the preprocessor lexes as one number.
void add_token(Token token, std::vector<Token>& tokens) {
    const std::string_view text = token.text;
    const size_t dot = token.is(Token::Kind::Number) ? text.rfind('.') : std::string_view::npos;
    if (dot == std::string_view::npos || dot + 1 == text.size() ||
        text.find_first_not_of("xyzwrgba", dot + 1) != std::string_view::npos)
        return tokens.push_back(token);
    for (const auto& [part, kind] : {std::pair(text.substr(0, dot), Token::Kind::Number),
                                     {".", Token::Kind::Punctuation},
                                     {text.substr(dot + 1), Token::Kind::Identifier}}) {
        token.text = part;
        token.kind = kind;
        tokens.push_back(token);
    }
}

}  // namespace

Parser::Parser(std::vector<Token>& tokens, Reporter& reporter) : tokens_(tokens), reporter_(reporter) {
    std::vector<Token> filtered;
    filtered.reserve(tokens.size() + 1);
    for (TokenIndex i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (!token.is(Token::Kind::Directive)) {
            add_token(token, filtered);
        } else if (!token.text.starts_with("#pragma")) {
            reporter.report(Code::Preprocessor, i, "this is a GLSL directive, but an effect is HLSL");
        } else if (token.contains("pack_matrix")) {
            row_major_defaults_[static_cast<TokenIndex>(filtered.size())] = token.contains("row_major");
        }
    }
    tokens_ = std::move(filtered);
    Token end = tokens_.empty() ? Token() : tokens_.back();
    end.kind = Token::Kind::End;
    end.text = {};
    tokens_.push_back(end);
}

SyntaxTree Parser::parse_effect() {
    while (!is_at_end()) {
        if (is_at("}")) {
            reporter_.report_error(cursor_++, "this '}}' has no matching '{{'");
        } else {
            parse_with_recovery([&] { parse_top_level(); });
        }
    }
    return std::move(syntax_);
}

bool Parser::is_at_keyword(std::string_view keyword) const { return equals_ignoring_case(peek().text, keyword); }

bool Parser::accept(std::string_view text) {
    if (!is_at(text)) return false;
    ++cursor_;
    return true;
}

void Parser::expect(std::string_view text) {
    if (accept(text)) return;
    if (text != ";") throw_expected(fmt::format("'{}'", text));
    reject_decimal_comma();
    reporter_.report_error(cursor_ - 1, "expected ';' after '{}'", tokens_[cursor_ - 1].text);
    // If the semicolon is missing at the end of a line, the following code is probably valid.
    if (!peek().starts_line && !is_at("}")) throw SyntaxError();
}

void Parser::expect_closing_angle() {
    if (is_at(">=")) {
        tokens_[cursor_].text = "=";
    } else {
        expect(">");
    }
}

TokenIndex Parser::expect_identifier(std::string_view description) {
    if (!is_at_identifier()) throw_expected(description);
    return cursor_++;
}

void Parser::throw_error(TokenIndex token, std::string_view message) {
    reporter_.report_error(token, "{}", message);
    throw SyntaxError();
}

void Parser::reject_decimal_comma() {
    for (const TokenIndex comma : {cursor_, cursor_ - 1}) {
        if (auto message = reporter_.describe_decimal_comma(comma)) throw_error(comma, *message);
    }
}

void Parser::check_entry_count(size_t count, std::string_view description) const {
    enforce_limit(count, limits::effect_list_entries, cursor_ - 1, "this list", description);
}

void Parser::throw_expected(std::string_view description) {
    reject_decimal_comma();
    if (cursor_ > 0 && tokens_[cursor_ - 1].is(",") && (is_at(")") || is_at(";")))
        throw_error(cursor_ - 1, fmt::format("this ',' has nothing after it; remove it, or add {}", description));
    throw_error(cursor_, is_at_end() ? fmt::format("expected {}, but the file ends", description)
                                     : fmt::format("expected {}, not '{}'", description, peek().text));
}

void Parser::parse_with_recovery(const std::function<void()>& parse_item) {
    const TokenIndex start = cursor_;
    try {
        parse_item();
    } catch (const SyntaxError&) {
        skip_item(start);
    }
}

void Parser::skip_item(TokenIndex start) {
    const TokenIndex error_token = cursor_;
    size_t depth = 0;
    // The semicolons in a `for` header do not end the statement.
    bool in_for = tokens_[start].is("for");
    for (cursor_ = start; !is_at_end() && (depth > 0 || !is_at("}"));) {
        const Token& token = tokens_[cursor_++];
        if (token.is(Token::Kind::Identifier)) syntax_.skipped_names.insert(token.text);
        if (token.is("{")) ++depth;
        if (token.is("}")) --depth;
        in_for = in_for && !token.is("{") && (cursor_ <= error_token || !token.is(")"));
        const bool ends_item = token.is("}") || (token.is(";") && !in_for);
        if (ends_item && depth == 0 && cursor_ > error_token && !is_at("else")) break;
    }
    // Nested items are each rescanned from their start, which can take quadratic time.
    reporter_.steps.consume(cursor_ - start, start);
}

void Parser::parse_braced_items(const std::function<void()>& parse_item) {
    const TokenIndex open_token = cursor_;
    expect("{");
    while (!is_at("}") && !is_at_end()) {
        if (!accept(";")) parse_with_recovery(parse_item);
    }
    if (!accept("}")) throw_error(open_token, "this '{' is never closed");
}

bool Parser::is_type_name(const Token& token) const {
    return token.is(Token::Kind::Identifier) && (type_names_.contains(token.text) || find_builtin_type(token.text));
}

}  // namespace lampc::fx

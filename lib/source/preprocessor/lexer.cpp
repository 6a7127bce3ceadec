#include "source/preprocessor/lexer.h"

#include <algorithm>
#include <utility>

#include "support/strings.h"

namespace lampc {
namespace {

constexpr std::string_view long_operators[] = {"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                                               "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
constexpr std::string_view operator_starts = "<>+-=!&|^*/%#";
constexpr std::string_view plain_punctuation = "()[]{};,.?:~";

}  // namespace

Lexer::Lexer(std::string_view text, uint32_t inclusion, TokenStream& stream, bool allows_comment_continuation)
    : text_(text.substr(0, text.find_last_not_of('\0') + 1)),
      inclusion_(inclusion),
      stream_(&stream),
      allows_comment_continuation_(allows_comment_continuation) {}

size_t Lexer::get_continuation_length() const {
    if (peek() != '\\') return 0;
    if (peek(1) == '\r') return peek(2) == '\n' ? 3 : 2;
    return peek(1) == '\n' ? 2 : 0;
}

void Lexer::skip_line_comment() {
    while (position_ < text_.size() && peek() != '\n' && peek() != '\r') {
        position_ += std::max<size_t>(allows_comment_continuation_ ? get_continuation_length() : 0, 1);
    }
}

void Lexer::skip_whitespace() {
    for (;;) {
        const char c = peek();
        if (c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\n' || c == '\r') {
            is_line_start_ = is_line_start_ || c == '\n' || c == '\r';
            ++position_;
        } else if (c == '/' && peek(1) == '/') {
            skip_line_comment();
        } else if (c == '/' && peek(1) == '*') {
            const size_t end = text_.find("*/", position_ + 2);
            if (end == std::string_view::npos) return;
            position_ = end + 2;
        } else if (const size_t length = get_continuation_length()) {
            position_ += length;
            continue;
        } else {
            return;
        }
        follows_space_ = true;
    }
}

void Lexer::scan_identifier_or_number(bool is_number) {
    const bool is_hexadecimal = peek() == '0' && (peek(1) == 'x' || peek(1) == 'X');
    for (char previous = '\0';; previous = text_[position_++]) {
        const size_t saved_position = position_;
        while (const size_t length = get_continuation_length()) position_ += length;
        const char c = peek();
        const bool is_exponent_sign = (c == '+' || c == '-') && (previous == 'e' || previous == 'E') && !is_hexadecimal;
        if (!is_identifier_character(c) && !(is_number && (c == '.' || is_exponent_sign))) {
            position_ = saved_position;
            return;
        }
    }
}

Token::Kind Lexer::scan_token() {
    if (position_ >= text_.size()) return Token::Kind::End;
    const char c = peek();
    const bool is_number = is_digit(c) || (c == '.' && is_digit(peek(1)));
    if (is_number || is_identifier_character(c)) {
        scan_identifier_or_number(is_number);
        return is_number ? Token::Kind::Number : Token::Kind::Identifier;
    }
    if (c == '/' && peek(1) == '*') {
        position_ = text_.size();
        return Token::Kind::Invalid;
    }
    if (contains(operator_starts, c)) {
        const auto* found =
            std::ranges::find_if(long_operators, [&](auto op) { return text_.substr(position_, op.size()) == op; });
        position_ += found != std::end(long_operators) ? found->size() : 1;
        return Token::Kind::Punctuation;
    }
    if (c == '"') {
        const size_t end = text_.find_first_of("\"\r\n", position_ + 1);
        if (end != std::string_view::npos && text_[end] == '"') {
            position_ = end + 1;
            return Token::Kind::String;
        }
    }
    ++position_;
    if (contains(plain_punctuation, c)) return Token::Kind::Punctuation;
    while (is_continuation_byte(peek())) ++position_;
    return Token::Kind::Invalid;
}

Token Lexer::read_token() {
    skip_whitespace();
    const size_t start = position_;
    const Token::Kind kind = scan_token();
    Token token{.text = text_.substr(start, position_ - start),
                .inclusion = inclusion_,
                .offset = static_cast<uint32_t>(start),
                .length = static_cast<uint32_t>(position_ - start),
                .kind = kind,
                .starts_line = is_line_start_,
                .follows_space = follows_space_};
    if ((kind == Token::Kind::Identifier || kind == Token::Kind::Number) && contains(token.text, '\\')) {
        std::string joined(token.text);
        std::erase_if(joined, [](char c) { return c == '\\' || c == '\r' || c == '\n'; });
        token.text = stream_->store_text(std::move(joined));
    }
    is_line_start_ = false;
    follows_space_ = false;
    return token;
}

std::string join_tokens(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (token.follows_space && !text.empty()) text += ' ';
        text += token.text;
    }
    return text;
}

std::vector<Token> Lexer::read_line_tokens() {
    std::vector<Token> tokens;
    for (skip_whitespace(); !is_line_start_ && position_ < text_.size(); skip_whitespace())
        tokens.push_back(read_token());
    return tokens;
}

}  // namespace lampc

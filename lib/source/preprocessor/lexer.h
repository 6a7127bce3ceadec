#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/preprocessor/token.h"

namespace lampc {

// Tokenizes a C-like language, skipping comments and line continuations.
class Lexer {
public:
    // If `allows_comment_continuation` is true, a trailing backslash continues a `//` comment on the next line.
    Lexer(std::string_view text, uint32_t inclusion, TokenStream& stream, bool allows_comment_continuation = true);

    Token read_token();
    // Returns the remaining tokens of the current line.
    std::vector<Token> read_line_tokens();

private:
    char peek(size_t lookahead = 0) const {
        return position_ + lookahead < text_.size() ? text_[position_ + lookahead] : '\0';
    }
    size_t get_continuation_length() const;
    void skip_whitespace();
    void skip_line_comment();
    Token::Kind scan_token();
    void scan_identifier_or_number(bool is_number);

    std::string_view text_;
    uint32_t inclusion_;
    TokenStream* stream_;
    bool allows_comment_continuation_;
    size_t position_ = 0;
    bool is_line_start_ = true;
    bool follows_space_ = false;
};

// Concatenates `tokens`, with one space where the source has whitespace.
std::string join_tokens(std::span<const Token> tokens);

}  // namespace lampc

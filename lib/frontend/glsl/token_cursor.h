#pragma once

#include <cstddef>
#include <span>

#include "source/preprocessor/token.h"

namespace lampc {

// Returns 1 for an opening bracket of any kind, -1 for a closing bracket, and 0 otherwise.
inline int get_depth_change(const Token& token) {
    if (token.is("(") || token.is("[") || token.is("{")) return 1;
    return token.is(")") || token.is("]") || token.is("}") ? -1 : 0;
}

// Base class for a scanner of a token list. A position past the last token reads as an End token.
class TokenCursor {
public:
    explicit TokenCursor(std::span<const Token> tokens) : tokens_(tokens) {}

protected:
    const Token& peek(size_t lookahead = 0) const {
        return position_ + lookahead < tokens_.size() ? tokens_[position_ + lookahead] : end_token_;
    }
    bool is_at_end() const { return position_ >= tokens_.size(); }
    bool is_at_identifier(size_t lookahead = 0) const { return peek(lookahead).is(Token::Kind::Identifier); }

    std::span<const Token> tokens_;
    TokenIndex position_ = 0;

private:
    Token end_token_;
};

}  // namespace lampc

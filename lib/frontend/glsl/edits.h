#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/glsl/scan.h"
#include "source/preprocessor/token.h"

namespace lampc {

// The input of glslang. Each line holds one token, so a line number in a glslang message or in the SPIR-V identifies a
// token, and through it a column, macro expansion and include chain.
struct RenderedGlsl {
    std::string text;
    std::vector<TokenIndex> line_tokens;

    TokenIndex get_token_index(uint32_t line) const {
        return line >= 1 && line <= line_tokens.size() ? line_tokens[line - 1] : no_index;
    }
};

// A set of edits to a token list. Edits do not change token indices.
class TokenEdits {
public:
    explicit TokenEdits(std::span<const Token> tokens) : tokens_(tokens) {}

    // Inserts one line. Diagnostics on that line are reported at the token `origin`.
    void insert_before(TokenIndex position, std::string text, TokenIndex origin);
    // Inserts the tokens of `range`, including removed ones, with their renames applied.
    void copy_before(TokenIndex position, TokenRange range);
    void rename(TokenIndex token, std::string text) { edits_[token].replacement = std::move(text); }
    void remove(TokenRange range);

    RenderedGlsl render_text() const;

private:
    struct Insertion {
        // If empty, the text of the token `origin` is inserted.
        std::string text;
        TokenIndex origin;
    };

    struct Edit {
        std::vector<Insertion> insertions;
        std::string replacement;
        bool is_removed = false;
    };

    std::string_view get_text(TokenIndex token) const;

    std::span<const Token> tokens_;
    std::map<TokenIndex, Edit> edits_;
};

}  // namespace lampc

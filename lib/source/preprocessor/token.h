#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "source/code.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

using TokenIndex = uint32_t;
constexpr uint32_t no_index = UINT32_MAX;

struct Token {
    enum class Kind : uint8_t {
        End,
        Identifier,
        Number,
        String,
        Punctuation,
        // A complete `#version`, `#extension` or `#pragma` line, which is passed to the front end.
        Directive,
        // A character that is illegal in shader source, or an unterminated comment.
        Invalid,
    };

    std::string_view text;
    // The reported location. For a token from a macro body, this is the macro invocation.
    uint32_t inclusion = 0;
    uint32_t offset = 0;
    uint32_t length = 0;
    // For a token from a macro body, an index into TokenStream::macro_spellings.
    uint32_t spelling = no_index;
    Kind kind = Kind::End;
    bool starts_line = false;
    bool follows_space = false;
    // Set on a macro name inside its own expansion, which is never expanded again.
    bool is_unexpandable = false;

    bool is(Kind other) const { return kind == other; }
    bool is(std::string_view other) const { return text == other; }
    bool contains(std::string_view substring) const { return text.find(substring) != std::string_view::npos; }
};

struct TokenRange {
    TokenIndex begin = 0;
    TokenIndex end = 0;

    bool empty() const { return begin == end; }
};

// Returns the range around `token` up to the nearest `;`, brace or directive on each side.
TokenRange find_enclosing_statement(std::span<const Token> tokens, TokenIndex token);

// Returns a message if the token `comma` is a comma directly between digits, as in `0,5`.
std::optional<std::string> describe_decimal_comma(std::span<const Token> tokens, TokenIndex comma);

// One inclusion of a file, or the main file.
struct Inclusion {
    const SourceFile* file = nullptr;
    uint32_t parent = no_index;
    // The location of the `#include`, or for the main file the material key that references it.
    SourceLocation reference_location;
};

// A preprocessed shader, with the data that maps each token to its source location.
struct TokenStream {
    TokenStream() = default;
    TokenStream(TokenStream&&) = default;
    TokenStream& operator=(TokenStream&&) = default;

    std::vector<Token> tokens;
    std::vector<Inclusion> inclusions;
    std::vector<SourceLocation> macro_spellings;
    // Owns the text of generated tokens.
    std::deque<std::string> storage;

    std::string_view store_text(std::string text) { return storage.emplace_back(std::move(text)); }
    SourceLocation get_location(const Token& token) const {
        return {inclusions[token.inclusion].file, token.offset, token.length};
    }

    // A token of a built-in file resolves to the reference to that file, and an invalid `index` to the main file.
    ResolvedLocation resolve_location(TokenIndex index) const;
    // Adds a diagnostic with notes for the macro expansion and include chain of `token`.
    Diagnostic& report(Code code, const Token& token, std::string message, Diagnostics& diagnostics) const;
    Diagnostic& report(Code code, TokenIndex index, std::string message, Diagnostics& diagnostics) const;
};

}  // namespace lampc

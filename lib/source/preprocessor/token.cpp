#include "source/preprocessor/token.h"

#include <algorithm>

#include <fmt/format.h>

#include "source/builtin_files.h"
#include "support/strings.h"

namespace lampc {
namespace {

struct UserLocation {
    SourceLocation location;
    uint32_t inclusion;
};

UserLocation find_user_location(const TokenStream& stream, const Token& token) {
    UserLocation origin{stream.get_location(token), token.inclusion};
    while (origin.inclusion != no_index && is_builtin(stream.inclusions[origin.inclusion].file->get_path())) {
        const Inclusion& builtin = stream.inclusions[origin.inclusion];
        origin = {builtin.reference_location, builtin.parent};
    }
    return origin;
}

}  // namespace

TokenRange find_enclosing_statement(std::span<const Token> tokens, TokenIndex token) {
    const auto is_boundary = [&](TokenIndex i) {
        return tokens[i].is(";") || tokens[i].is("{") || tokens[i].is("}") || tokens[i].is(Token::Kind::Directive);
    };
    TokenRange range{token, token};
    while (range.begin > 0 && !is_boundary(range.begin - 1)) --range.begin;
    while (range.end < tokens.size() && !is_boundary(range.end)) ++range.end;
    return range;
}

std::optional<std::string> describe_decimal_comma(std::span<const Token> tokens, TokenIndex comma) {
    if (comma == 0 || size_t{comma} + 1 >= tokens.size() || !tokens[comma].is(",")) return std::nullopt;
    const Token& integer_part = tokens[comma - 1];
    const Token& fraction = tokens[comma + 1];
    if (tokens[comma].follows_space || fraction.follows_space || !std::ranges::all_of(integer_part.text, is_digit) ||
        !fraction.is(Token::Kind::Number) || contains(fraction.text, '.'))
        return std::nullopt;
    return fmt::format("'{0},{1}' has a decimal comma; write '{0}.{1}'", integer_part.text, fraction.text);
}

ResolvedLocation TokenStream::resolve_location(TokenIndex index) const {
    if (index < tokens.size()) return find_user_location(*this, tokens[index]).location;
    const Inclusion& shader = inclusions.front();
    return is_builtin(shader.file->get_path()) ? shader.reference_location
                                               : ResolvedLocation::from_file(shader.file->get_name());
}

Diagnostic& TokenStream::report(Code code, const Token& token, std::string message, Diagnostics& diagnostics) const {
    const UserLocation origin = find_user_location(*this, token);
    Diagnostic& diagnostic = diagnostics.add(code, origin.location, std::move(message));
    if (origin.inclusion != token.inclusion) diagnostic.add_note(get_location(token), "in this built-in code");
    if (token.spelling != no_index && macro_spellings[token.spelling].file != nullptr) {
        diagnostic.add_note(macro_spellings[token.spelling], "expanded from this macro");
    }
    for (uint32_t index = origin.inclusion; index != no_index && inclusions[index].parent != no_index;) {
        diagnostic.add_note(inclusions[index].reference_location, "included from here");
        index = inclusions[index].parent;
    }
    return diagnostic;
}

Diagnostic& TokenStream::report(Code code, TokenIndex index, std::string message, Diagnostics& diagnostics) const {
    if (index < tokens.size()) return report(code, tokens[index], std::move(message), diagnostics);
    return diagnostics.add(code, resolve_location(index), std::move(message));
}

}  // namespace lampc

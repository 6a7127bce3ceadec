#include "frontend/glsl/token_checks.h"
#include "frontend/glsl/token_cursor.h"
#include "glslang/reserved_names.h"
#include "source/preprocessor/token.h"
#include "support/strings.h"

namespace lampc {
namespace {

bool allows_strings(const Token& token) {
    return token.is(Token::Kind::Directive) &&
           (token.contains("debug_printf") || token.contains("spirv_intrinsics") || token.contains("_abort"));
}

// A string may be a function argument, but not a constructor argument, where glslang would use its address as a number.
bool is_string_allowed(std::span<const Token> tokens, TokenIndex string) {
    TokenIndex bracket = string - 1;
    for (int depth = 0; bracket > 0 && (depth > 0 || !tokens[bracket].is("(")); --bracket) {
        if (tokens[bracket].is(Token::Kind::String)) return true;
        if (tokens[bracket].is(";")) return false;
        depth += tokens[bracket].is(")") ? 1 : tokens[bracket].is("(") ? -1 : 0;
    }
    return bracket > 0 && !contains(get_glsl_keywords(), tokens[bracket - 1].text);
}

}  // namespace

std::vector<StageDiagnostic> collect_syntax_hints(std::span<const Token> tokens) {
    std::vector<StageDiagnostic> diagnostics;
    bool has_strings = false;
    // One entry per open bracket.
    std::vector<bool> is_list = {false};
    for (TokenIndex i = 1; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        has_strings |= allows_strings(token);
        if (token.is(Token::Kind::String) && (!has_strings || !is_string_allowed(tokens, i))) {
            diagnostics.push_back({Code::ShaderError, i, "GLSL has no strings; remove the quotes"});
        } else if (get_depth_change(token) > 0) {
            is_list.push_back(is_list_opener(token, tokens[i - 1], is_list.back()));
        } else if (get_depth_change(token) < 0 && is_list.size() > 1) {
            is_list.pop_back();
        } else if (token.is("<") && tokens[i - 1].contains("coop")) {
            // Skips the type parameters of a cooperative matrix.
            while (i + 1 < tokens.size() && !tokens[i].is(">")) ++i;
        } else if (auto message = is_list.back() ? std::nullopt : describe_decimal_comma(tokens, i)) {
            // `x = 0,5;` is valid, and sets x to 0.
            diagnostics.push_back({Code::ShaderWarning, i, std::move(*message)});
        }
    }
    return diagnostics;
}

}  // namespace lampc

#include "frontend/glsl/messages.h"

#include <set>

#include <fmt/format.h>

#include "glslang/message_format.h"
#include "glslang/reserved_names.h"
#include "source/preprocessor/lexer.h"
#include "source/syntax_hints.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

using glslang_api::Message;

// Locations are meaningless in the block of loose uniforms, and highp is the correct default for desktop GLSL.
constexpr std::string_view ignored_messages[] = {"ignoring layout qualifier for uniform",
                                                 "all default precisions are highp", "compilation terminated"};

// Converts a token name of glslang's grammar, as in "expecting COMMA or SEMICOLON".
std::string format_grammar_token(std::string_view name) {
    static const std::map<std::string_view, std::string_view> spellings = {
        {"COMMA", "','"},        {"SEMICOLON", "';'"},     {"COLON", "':'"},      {"EQUAL", "'='"},
        {"LEFT_PAREN", "'('"},   {"RIGHT_PAREN", "')'"},   {"LEFT_BRACE", "'{'"}, {"RIGHT_BRACE", "'}'"},
        {"LEFT_BRACKET", "'['"}, {"RIGHT_BRACKET", "']'"}, {"WHILE", "'while'"}};
    if (name == "IDENTIFIER") return "an identifier";
    const auto found = spellings.find(name);
    return found != spellings.end() ? std::string(found->second) : to_lower_case(name);
}

class MessageTranslator {
public:
    MessageTranslator(const RenderedGlsl& rendered, const GlslSource& source)
        : rendered_(rendered), tokens_(source.stream.tokens) {}

    void translate_message(Message message) {
        if (std::ranges::any_of(ignored_messages, [&](std::string_view prefix) {
                return message.text.starts_with(prefix) || message.subject == prefix;
            }))
            return;
        message.subject = replace_all(replace_all(message.subject, escape_prefix, ""), default_value_prefix, "");
        const TokenIndex token = find_subject_token(message);
        if (!message.is_error) {
            if (token != 0) diagnostics.push_back({Code::ShaderWarning, token, format_glslang_message(message)});
        } else if (message.text.starts_with("undeclared identifier")) {
            add_error(token, "'{}' is not declared{}", message.subject, suggest_name(message.subject, token));
            undeclared_.insert(message.subject);
        } else if (message.text.starts_with("syntax error")) {
            add_syntax_error(message.text, token);
        } else if (!is_cascading_error(token)) {
            const bool is_call = message.text.starts_with("no matching overloaded function");
            add_error(token, "{}",
                      is_call ? format_call_error(message.subject, token) : format_glslang_message(message));
            if (is_call || message.text.starts_with("too many arguments"))
                append_decimal_comma_hint(diagnostics.back());
        }
    }

    std::vector<StageDiagnostic> diagnostics;

private:
    template <typename... Args>
    void add_error(TokenIndex token, fmt::format_string<const Args&...> format, const Args&... args) {
        diagnostics.push_back({Code::ShaderError, token, fmt::format(format, args...)});
    }

    // Caches the last result, because one long statement can have many messages.
    TokenRange get_statement(TokenIndex token) const {
        if (token < last_statement_.begin || token >= last_statement_.end)
            last_statement_ = find_enclosing_statement(tokens_, token);
        return last_statement_;
    }

    // glslang often reports at a later bracket or operator, so the token that it quotes is preferred.
    TokenIndex find_subject_token(const Message& message) const {
        const TokenIndex token = rendered_.get_token_index(message.line);
        if (token == no_index || !is_identifier(message.subject)) return token;
        const TokenRange statement = get_statement(token);
        int depth = 0;
        for (TokenIndex i = token + 1; i-- > statement.begin;) {
            if (tokens_[i].is(")")) ++depth;
            if (tokens_[i].is("(")) --depth;
            if (depth <= 0 && tokens_[i].is(message.subject)) return i;
        }
        for (TokenIndex i = token; i < statement.end; ++i) {
            if (tokens_[i].is(message.subject)) return i;
        }
        return token;
    }

    // glslang recovers from an undeclared identifier or failed call by assuming float, which causes spurious errors in
    // the same statement.
    bool is_cascading_error(TokenIndex token) {
        if (token == no_index) return false;
        const TokenRange statement = get_statement(token);
        for (TokenIndex i = statement.begin; i < statement.end; ++i) {
            if (undeclared_.contains(tokens_[i].text)) return true;
        }
        return !failed_statements_.insert(statement.begin).second;
    }

    void append_decimal_comma_hint(StageDiagnostic& diagnostic) const {
        if (diagnostic.token == no_index) return;
        const TokenRange statement = get_statement(diagnostic.token);
        diagnostic.message += get_decimal_comma_hint(
            join_tokens(std::span(tokens_).subspan(statement.begin, statement.end - statement.begin)));
    }

    std::string suggest_name(std::string_view name, TokenIndex end) const {
        if (auto hint = find_identifier_hint(name)) return *hint;
        constexpr size_t max_suggestions = 50;
        if (diagnostics.size() >= max_suggestions) return {};
        std::set<std::string_view> seen;
        std::vector<std::string_view> names;
        for (TokenIndex i = std::min<size_t>(end, tokens_.size()); i-- > 0;) {
            const Token& token = tokens_[i];
            if (token.is(Token::Kind::Identifier) && !undeclared_.contains(token.text) &&
                seen.insert(token.text).second) {
                names.push_back(token.text);
            }
        }
        for (const auto* builtin_names :
             {&get_glsl_function_names(), &get_glsl_variable_names(), &get_glsl_keywords()}) {
            names.insert(names.end(), builtin_names->begin(), builtin_names->end());
        }
        return format_suggestion(name, names);
    }

    std::string format_call_error(const std::string& name, TokenIndex token) const {
        const auto is_external = [](const Token& candidate) { return candidate.is("samplerExternalOES"); };
        if (name.starts_with("texture") && std::ranges::any_of(tokens_, is_external))
            return "Vulkan SPIR-V, from which every target is built, does not support 'samplerExternalOES'";
        bool is_declared = contains(get_glsl_function_names(), name) && !find_identifier_hint(name);
        for (TokenIndex i = 1; i < std::min<size_t>(token, tokens_.size()) && !is_declared; ++i) {
            is_declared =
                tokens_[i].is(name) && tokens_[i - 1].is(Token::Kind::Identifier) && !tokens_[i - 1].is("return");
        }
        if (is_declared) return fmt::format("no overload of '{}' accepts these arguments", name);
        return fmt::format("function '{}' is not declared{}", name, suggest_name(name, token));
    }

    void add_syntax_error(std::string_view text, TokenIndex token) {
        if (token == no_index || token == 0 || text.find("end of file") != std::string_view::npos ||
            text.find("$end") != std::string_view::npos) {
            // A reserved word makes glslang report a spurious end of file.
            if (!diagnostics.empty() && diagnostics.back().message.ends_with("reserved word")) return;
            diagnostics.push_back({Code::ShaderError, static_cast<TokenIndex>(tokens_.size() - 1),
                                   "unexpected end of file; a '}' or a ';' is missing", true});
            return;
        }
        if (add_unknown_type(token)) return;
        if (failed_statements_.contains(get_statement(token).begin)) return;
        std::vector<std::string> expected;
        constexpr std::string_view marker = "expecting ";
        if (const size_t offset = text.find(marker); offset != std::string_view::npos) {
            for (const std::string_view word : split_string(text.substr(offset + marker.size()), " ")) {
                if (word != "or") expected.push_back(format_grammar_token(word));
            }
        }
        const std::string_view found = tokens_[token].text;
        if (tokens_[token - 1].is(",") && (found == ")" || found == "]" || found == ";")) {
            add_error(token - 1, "GLSL allows no trailing comma before '{}'; remove it", found);
        } else if (contains(expected, "';'") ||
                   (expected.empty() && tokens_[token].starts_line && tokens_[token - 1].is(")"))) {
            diagnostics.push_back({Code::ShaderError, token - 1, fmt::format("expected ';' before '{}'", found), true});
        } else if (expected.empty()) {
            add_error(token, "unexpected '{}'", found);
        } else {
            add_error(token, "expected {} before '{}'", format_list(expected, "or"), found);
        }
    }

    // An unknown type followed by an identifier appears as a syntax error at either of the two.
    bool add_unknown_type(TokenIndex token) {
        const auto is_user_identifier = [&](TokenIndex i) {
            return i < tokens_.size() && tokens_[i].is(Token::Kind::Identifier) &&
                   !contains(get_glsl_keywords(), tokens_[i].text);
        };
        const TokenIndex type = is_user_identifier(token - 1) ? token - 1 : token;
        if (!is_user_identifier(type) || !is_user_identifier(type + 1) || tokens_[type + 1].starts_line) return false;
        const std::string_view name = tokens_[type].text;
        std::erase_if(diagnostics, [&](const StageDiagnostic& diagnostic) { return diagnostic.token == type; });
        add_error(type, "'{}' is not a type{}", name, suggest_name(name, type));
        return true;
    }

    const RenderedGlsl& rendered_;
    const std::vector<Token>& tokens_;
    std::set<std::string, std::less<>> undeclared_;
    std::set<TokenIndex> failed_statements_;
    mutable TokenRange last_statement_;
};

}  // namespace

std::vector<StageDiagnostic> translate_messages(const std::vector<Message>& messages, const RenderedGlsl& rendered,
                                                const GlslSource& source) {
    MessageTranslator translator(rendered, source);
    // Each message costs a linear search of its statement.
    for (const Message& message : std::span(messages).first(std::min(messages.size(), 2 * limits::errors)))
        translator.translate_message(message);
    return std::move(translator.diagnostics);
}

}  // namespace lampc

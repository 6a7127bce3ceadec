#include "source/preprocessor/macros.h"

#include <algorithm>

#include <fmt/format.h>

#include "source/preprocessor/lexer.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

size_t compute_token_cost(std::span<const Token> tokens) {
    size_t cost = 0;
    for (const Token& token : tokens) cost += 1 + token.text.size() / bytes_per_token;
    return std::max<size_t>(cost, 1);
}

}  // namespace

// One pass over a token source, with a stack of the replacement lists that are being rescanned.
class MacroTable::Expansion {
public:
    Expansion(MacroTable& macros, const TokenSource& source, bool in_condition)
        : macros_(macros), source_(source), in_condition_(in_condition) {}

    void expand_into(std::vector<Token>& output) {
        for (Token token = read_token(); !token.is(Token::Kind::End); token = read_token()) {
            if (!token.is(Token::Kind::Identifier) || token.is_unexpandable || !try_expand(token))
                output.push_back(token);
        }
    }

private:
    using Arguments = std::vector<std::vector<Token>>;

    struct Frame {
        std::vector<Token> tokens;
        std::shared_ptr<Macro> macro;
        size_t position = 0;
    };

    Token read_token() {
        for (; !frames_.empty(); frames_.pop_back()) {
            Frame& frame = frames_.back();
            if (frame.position < frame.tokens.size()) return frame.tokens[frame.position++];
            if (frame.macro) frame.macro->is_expanding = false;
        }
        return source_();
    }

    Diagnostic& report_error(const Token& token, std::string message) const {
        return macros_.stream_.report(Code::Preprocessor, token, std::move(message), macros_.diagnostics_);
    }

    void replace_with_number(Token& token, uint32_t value) const {
        token.kind = Token::Kind::Number;
        token.text = macros_.stream_.store_text(std::to_string(value));
    }

    // If `token` invokes a macro, pushes its replacement and returns true. Returns false if `token` is to be emitted.
    bool try_expand(Token& token) {
        if (in_condition_ && token.is("defined")) {
            replace_with_number(token, read_defined(token) ? 1 : 0);
            return false;
        }
        if (token.is("__LINE__")) {
            replace_with_number(token, macros_.stream_.get_location(token).file->get_line(token.offset));
            return false;
        }
        const std::shared_ptr<Macro> macro = macros_.find(token.text);
        if (!macro) return false;
        if (macro->is_expanding) {
            token.is_unexpandable = true;
            return false;
        }
        Arguments arguments;
        if (macro->is_function_like) {
            if (const Token following = read_token(); !following.is("(")) {
                frames_.push_back({{following}});
                return false;
            }
            if (!read_arguments(token, *macro, arguments)) return true;
        }
        frames_.push_back({substitute_arguments(token, *macro, arguments), macro});
        macro->is_expanding = true;
        return true;
    }

    bool read_defined(const Token& keyword) {
        Token name = read_token();
        const bool is_parenthesized = name.is("(");
        if (is_parenthesized) name = read_token();
        if (!name.is(Token::Kind::Identifier) || (is_parenthesized && !read_token().is(")"))) {
            report_error(keyword, "'defined' requires one macro name");
        }
        return macros_.is_defined(name.text);
    }

    bool read_arguments(const Token& use, const Macro& macro, Arguments& arguments) {
        arguments.emplace_back();
        for (size_t depth = 0;;) {
            const Token token = read_token();
            if (token.is(Token::Kind::End)) {
                report_error(use, fmt::format("unterminated argument list for macro '{}'", use.text));
                return false;
            }
            if (depth == 0 && token.is(")")) break;
            if (depth == 0 && token.is(",")) {
                arguments.emplace_back();
                continue;
            }
            if (token.is("(")) ++depth;
            if (token.is(")")) --depth;
            macros_.consume_budget(1, use);
            arguments.back().push_back(token);
        }
        if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
        if (arguments.size() == macro.parameters.size()) return true;
        const std::string expected = format_count(macro.parameters.size(), "argument");
        report_error(use, fmt::format("macro '{}' expects {}, not {}", use.text, expected, arguments.size()))
            .add_note(macro.location, "defined here");
        return false;
    }

    std::vector<Token> substitute_arguments(const Token& use, const Macro& macro, const Arguments& arguments) {
        std::vector<std::optional<std::vector<Token>>> expanded(arguments.size());
        std::vector<Token> result;
        // True if the left operand of the next `##` produced a token.
        bool can_paste = false;
        for (size_t i = 0; i < macro.body.size(); ++i) {
            Token token = macro.body[i];
            if (token.is("##")) continue;
            token.inclusion = use.inclusion;
            token.offset = use.offset;
            token.length = use.length;

            const bool follows_paste = i > 0 && macro.body[i - 1].is("##");
            const bool precedes_paste = i + 1 < macro.body.size() && macro.body[i + 1].is("##");
            std::span<const Token> replacement(&token, 1);
            if (const auto entry = macro.parameters.find(token.text); entry != macro.parameters.end()) {
                const size_t parameter = entry->second;
                if (!follows_paste && !precedes_paste && !expanded[parameter]) {
                    expanded[parameter] = macros_.expand(arguments[parameter], in_condition_);
                }
                replacement = follows_paste || precedes_paste ? arguments[parameter] : *expanded[parameter];
            }
            const bool needs_paste = follows_paste && can_paste && !replacement.empty();
            can_paste = !replacement.empty() || (follows_paste && can_paste);
            macros_.consume_budget(compute_token_cost(replacement), use);
            if (needs_paste) paste_tokens(result.back(), replacement.front());
            result.insert(result.end(), replacement.begin() + (needs_paste ? 1 : 0), replacement.end());
        }
        macros_.consume_budget(1, use);
        return result;
    }

    void paste_tokens(Token& left, const Token& right) const {
        macros_.consume_budget(left.text.size() + right.text.size(), left);
        const std::string_view joined = macros_.stream_.store_text(fmt::format("{}{}", left.text, right.text));
        const Token token = Lexer(joined, left.inclusion, macros_.stream_).read_token();
        if (token.text != joined)
            report_error(left, fmt::format("'##' produces '{}', which is not a valid token", joined));
        left.text = joined;
        left.kind = token.kind;
        left.is_unexpandable = false;
    }

    MacroTable& macros_;
    const TokenSource& source_;
    bool in_condition_;
    std::vector<Frame> frames_;
};

void MacroTable::expand(const TokenSource& source, std::vector<Token>& output) {
    Expansion(*this, source, false).expand_into(output);
}

std::vector<Token> MacroTable::expand(std::span<const Token> tokens, bool in_condition) {
    if (++depth_ > limits::shader_nesting && !tokens.empty()) {
        stream_.report(Code::Limit, tokens.front(),
                       fmt::format("macro arguments are nested deeper than the limit of {}", limits::shader_nesting),
                       diagnostics_);
        throw PreprocessingAborted();
    }
    size_t position = 0;
    const TokenSource source = [&] { return position < tokens.size() ? tokens[position++] : Token{}; };
    std::vector<Token> output;
    Expansion(*this, source, in_condition).expand_into(output);
    --depth_;
    return output;
}

void MacroTable::consume_budget(size_t token_count, const Token& token) {
    if (diagnostics_.get_entries().size() > limits::errors) {
        diagnostics_.add(Code::Limit, stream_.get_location(token),
                         fmt::format("the shader's diagnostic count exceeds the limit of {}", limits::errors));
        throw PreprocessingAborted();
    }
    consumed_tokens_ += token_count;
    if (consumed_tokens_ <= limits::shader_tokens) return;
    diagnostics_.add(Code::Limit, stream_.get_location(token),
                     fmt::format("with its includes and macros expanded, the shader exceeds the limit of {} tokens",
                                 limits::shader_tokens));
    throw PreprocessingAborted();
}

std::shared_ptr<Macro> MacroTable::find(std::string_view name) {
    if (const auto found = table_.find(name); found != table_.end()) return found->second;
    const std::optional<std::string> value = find_predefined_(name);
    if (!value) return nullptr;
    define_external(name, *value, {});
    return table_.at(name);
}

bool MacroTable::is_defined(std::string_view name) { return name == "__LINE__" || find(name) != nullptr; }

void MacroTable::define_external(std::string_view name, std::string_view value, SourceLocation location) {
    auto macro = std::make_shared<Macro>(Macro{.location = location, .is_external = true});
    Lexer lexer(stream_.store_text(std::string(value)), 0, stream_);
    for (Token token = lexer.read_token(); !token.is(Token::Kind::End); token = lexer.read_token()) {
        token.spelling = static_cast<uint32_t>(stream_.macro_spellings.size());
        macro->body.push_back(token);
    }
    stream_.macro_spellings.push_back(location);
    table_[stream_.store_text(std::string(name))] = std::move(macro);
}

bool MacroTable::read_parameters(std::span<const Token>& line, const Token& name, Macro& macro) {
    macro.is_function_like = true;
    size_t index = 1;
    while (index < line.size() && line[index].is(Token::Kind::Identifier) &&
           macro.parameters.emplace(line[index].text, macro.parameters.size()).second) {
        ++index;
        if (index + 1 >= line.size() || !line[index].is(",") || line[index + 1].is(")")) break;
        ++index;
    }
    if (index < line.size() && line[index].is(")")) {
        line = line.subspan(index + 1);
        return true;
    }
    stream_.report(Code::Preprocessor, index < line.size() ? line[index] : name,
                   "expected distinct, comma-separated macro parameter names followed by ')'", diagnostics_);
    return false;
}

void MacroTable::define(std::span<const Token> line, bool allows_redefinition) {
    const Token& name = line.front();
    line = line.subspan(1);
    Macro macro{.location = stream_.get_location(name)};
    if (!line.empty() && line[0].is("(") && !line[0].follows_space && !read_parameters(line, name, macro)) return;
    if (!line.empty() && (line.front().is("##") || line.back().is("##"))) {
        stream_.report(Code::Preprocessor, name, "'##' needs a token on each side", diagnostics_);
        return;
    }
    for (Token token : line) {
        token.spelling = static_cast<uint32_t>(stream_.macro_spellings.size());
        stream_.macro_spellings.push_back(stream_.get_location(token));
        macro.body.push_back(token);
    }

    const std::shared_ptr<Macro> previous = find(name.text);
    if (!previous) {
        table_[name.text] = std::make_shared<Macro>(std::move(macro));
    } else if (previous->is_function_like != macro.is_function_like || previous->parameters != macro.parameters ||
               !std::ranges::equal(previous->body, macro.body, {}, &Token::text, &Token::text)) {
        const std::string hint =
            previous->is_external ? fmt::format("; to define a default, put this under '#ifndef {}'", name.text) : "";
        Diagnostic& diagnostic = stream_.report(
            allows_redefinition ? Code::ShaderWarning : Code::Preprocessor, name,
            fmt::format("macro '{}' is already defined with a different value{}", name.text, hint), diagnostics_);
        if (previous->location.file != nullptr) diagnostic.add_note(previous->location, "first defined here");
        if (allows_redefinition) table_[name.text] = std::make_shared<Macro>(std::move(macro));
    }
}

}  // namespace lampc

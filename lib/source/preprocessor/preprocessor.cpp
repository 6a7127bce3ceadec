#include "source/preprocessor/preprocessor.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "source/macro_name.h"
#include "source/preprocessor/condition.h"
#include "source/preprocessor/lexer.h"
#include "source/syntax_hints.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Returns `first`, extended to the end of `last`.
Token merge_token_extents(const Token& first, const Token& last) {
    Token token = first;
    token.length = last.offset + last.length - first.offset;
    return token;
}

std::string describe_invalid_token(const Token& token, std::string_view remaining_text) {
    if (auto description = explain_pasted_text(remaining_text)) return *description;
    if (token.text.starts_with("/*")) return "this comment is never closed";
    if (token.is("\\")) return "a line continuation '\\' must be the last character of its line";
    if (token.is("#") || token.is("##")) return "a directive must be at the start of a line";
    if (to_printable(token.text) != token.text) return "invalid UTF-8 character";
    return fmt::format("a shader cannot contain '{}' outside a comment", token.text);
}

class Preprocessor {
public:
    Preprocessor(const PreprocessorInput& input, FileReader& files, TokenStream& stream, Diagnostics& diagnostics)
        : input_(input),
          files_(files),
          stream_(stream),
          diagnostics_(diagnostics),
          macros_(stream, input.find_predefined, diagnostics) {}

    void preprocess() {
        for (const auto& [name, value] : input_.defines) macros_.define_external(name, value.value, value.location);
        push_file({&input_.file, no_index, input_.reference_location});
        stream_.tokens.reserve(input_.file.get_text().size() / 4);
        macros_.expand([this] { return read_token(); }, stream_.tokens);
        report_invalid_tokens();
    }

private:
    struct Conditional {
        Token directive;
        bool is_active = false;
        // True if a branch was taken or the enclosing block is inactive.
        bool is_resolved = false;
        bool has_else = false;
    };

    struct OpenFile {
        Lexer lexer;
        uint32_t inclusion;
        std::vector<Conditional> conditionals;
    };

    Diagnostic& report_error(const Token& token, std::string message, Code code = Code::Preprocessor) {
        return stream_.report(code, token, std::move(message), diagnostics_);
    }

    const SourceFile& get_current_file() const { return *stream_.inclusions[open_files_.back().inclusion].file; }
    bool is_active() const {
        return open_files_.back().conditionals.empty() || open_files_.back().conditionals.back().is_active;
    }

    void push_file(const Inclusion& inclusion) {
        const auto index = static_cast<uint32_t>(stream_.inclusions.size());
        stream_.inclusions.push_back(inclusion);
        open_files_.push_back(
            {Lexer(inclusion.file->get_text(), index, stream_, input_.allows_comment_continuation), index, {}});
    }

    // Aborts, because the two sides of a merge conflict would cause spurious errors.
    void check_conflict_marker(const Token& token) {
        const std::string_view line = get_current_file().get_text().substr(token.offset);
        if (!starts_with_conflict_marker(line)) return;
        report_error(token, *explain_pasted_text(line));
        throw PreprocessingAborted();
    }

    Token read_token() {
        while (!open_files_.empty()) {
            const Token token = open_files_.back().lexer.read_token();
            if (token.is(Token::Kind::End)) {
                for (const Conditional& conditional : open_files_.back().conditionals)
                    report_error(conditional.directive, "this conditional has no #endif");
                open_files_.pop_back();
                continue;
            }
            macros_.consume_budget(1, token);
            if (token.starts_line && token.is("#")) {
                if (const auto directive_token = process_directive(token, open_files_.back().lexer.read_line_tokens()))
                    return *directive_token;
            } else if (is_active()) {
                if (token.starts_line) check_conflict_marker(token);
                return token;
            }
        }
        return {};
    }

    // Returns the directive as a token if the front end has to process it.
    std::optional<Token> process_directive(const Token& hash, const std::vector<Token>& line) {
        if (line.empty()) return std::nullopt;
        macros_.consume_budget(line.size(), hash);
        const std::string_view name = line[0].text;
        const Token keyword = merge_token_extents(hash, line[0]);
        const std::span<const Token> operands = std::span(line).subspan(1);
        if (process_conditional(name, keyword, operands) || !is_active()) return std::nullopt;

        if (name == "define") {
            if (check_definable_macro_name(keyword, operands)) macros_.define(operands, input_.is_hlsl);
        } else if (name == "undef") {
            if (check_definable_macro_name(keyword, operands)) macros_.undefine(operands[0].text);
        } else if (name == "include") {
            process_include(keyword, operands);
        } else if (name == "error" || name == "warning") {
            report_error(keyword, fmt::format("#{}", join_tokens(line)),
                         name == "error" ? Code::Preprocessor : Code::ShaderWarning);
        } else if (name == "pragma" && !operands.empty() && operands[0].is("once")) {
            pragma_once_digests_.insert(get_current_file().get_digest());
        } else if (name == "version" || name == "extension" || name == "pragma") {
            Token token = merge_token_extents(hash, line.back());
            token.kind = Token::Kind::Directive;
            token.text = stream_.store_text("#" + join_tokens(line));
            return token;
        } else if (name != "line") {  // `#line` is ignored: diagnostics use physical lines.
            report_error(keyword, fmt::format("unknown directive '#{}'{}", name,
                                              format_suggestion(name, {"define", "undef", "include", "error", "pragma",
                                                                       "version", "extension", "if", "ifdef", "ifndef",
                                                                       "elif", "else", "endif"})));
        }
        return std::nullopt;
    }

    bool check_macro_name(const Token& keyword, std::span<const Token> operands) {
        if (!operands.empty() && operands[0].is(Token::Kind::Identifier)) return true;
        report_error(operands.empty() ? keyword : operands[0], "expected the name of a macro");
        return false;
    }

    bool check_definable_macro_name(const Token& keyword, std::span<const Token> operands) {
        if (!check_macro_name(keyword, operands)) return false;
        const auto error_message = validate_macro_name(operands[0].text);
        if (error_message) report_error(operands[0], *error_message);
        return !error_message;
    }

    bool evaluate_branch(std::string_view name, const Token& keyword, std::span<const Token> operands) {
        if (name.ends_with("def")) {
            return check_macro_name(keyword, operands) && macros_.is_defined(operands[0].text) == (name == "ifdef");
        }
        return evaluate_condition(macros_.expand(operands, true), keyword, input_.is_hlsl, stream_, diagnostics_);
    }

    bool process_conditional(std::string_view name, const Token& keyword, std::span<const Token> operands) {
        std::vector<Conditional>& stack = open_files_.back().conditionals;
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            const bool is_taken = is_active() && evaluate_branch(name, keyword, operands);
            stack.push_back({keyword, is_taken, is_taken || !is_active()});
        } else if (name != "elif" && name != "else" && name != "endif") {
            return false;
        } else if (stack.empty()) {
            report_error(keyword, fmt::format("#{} has no #if before it in this file", name));
        } else if (name == "endif") {
            stack.pop_back();
        } else if (stack.back().has_else) {
            report_error(keyword, fmt::format("#{} cannot follow #else", name));
        } else {
            Conditional& conditional = stack.back();
            conditional.has_else = name == "else";
            if (conditional.has_else && !operands.empty() && operands[0].is("if"))
                report_error(operands[0], "write '#elif', not '#else if'");
            conditional.is_active =
                !conditional.is_resolved && (conditional.has_else || evaluate_branch(name, keyword, operands));
            conditional.is_resolved = conditional.is_resolved || conditional.is_active;
        }
        return true;
    }

    std::optional<IncludeName> parse_include_name(std::span<const Token> operands) {
        const bool is_literal = !operands.empty() && (operands[0].is(Token::Kind::String) || operands[0].is("<"));
        const std::string text = is_literal ? join_tokens(operands) : join_tokens(macros_.expand(operands));
        const bool is_angled = text.starts_with('<');
        const size_t end = text.find(is_angled ? '>' : '"', 1);
        if ((!is_angled && !text.starts_with('"')) || end == std::string::npos || end == 1) return std::nullopt;
        return IncludeName{text.substr(1, end - 1), is_angled && !input_.is_hlsl};
    }

    void process_include(const Token& keyword, std::span<const Token> operands) {
        const std::optional<IncludeName> name = parse_include_name(operands);
        if (!name) {
            report_error(keyword, "#include requires a path in quotes or angle brackets");
            return;
        }
        const Token path = merge_token_extents(operands.front(), operands.back());
        const SourceLocation reference_location = stream_.get_location(path);
        constexpr size_t tokens_per_search = 16;
        macros_.consume_budget(tokens_per_search, path);
        const ReadResult read_result =
            files_.find_file(input_.include_resolver.list_candidates(*name, get_current_file().get_path()));
        if (read_result.is_missing()) {
            report_error(path,
                         fmt::format("cannot find '{}'{}", name->path, input_.include_resolver.describe_search(*name)),
                         Code::IncludeNotFound);
        } else if (read_result.file == nullptr) {
            report_unreadable(read_result, name->path, reference_location, diagnostics_);
        } else if (!pragma_once_digests_.contains(read_result.file->get_digest()) &&
                   check_encoding(*read_result.file, diagnostics_)) {
            check_include_cycle(path, *read_result.file);
            if (open_files_.size() > limits::include_depth) {
                diagnostics_.add(Code::Limit, reference_location,
                                 fmt::format("includes are nested deeper than the limit of {}", limits::include_depth));
                throw PreprocessingAborted();
            }
            // Comments also take time to scan.
            macros_.consume_budget(read_result.file->get_text().size() / bytes_per_token, path);
            push_file({read_result.file, open_files_.back().inclusion, reference_location});
        }
    }

    // A file with an include guard may include itself, so a cycle is reported only when a directive is re-entered.
    void check_include_cycle(const Token& path, const SourceFile& included) {
        const auto first = std::ranges::find_if(open_files_, [&](const OpenFile& file) {
            const Inclusion& inclusion = stream_.inclusions[file.inclusion];
            return inclusion.parent != no_index && inclusion.reference_location.offset == path.offset &&
                   inclusion.reference_location.file == &get_current_file();
        });
        if (first == open_files_.end()) return;
        std::string cycle;
        for (auto file = first; file != open_files_.end(); ++file)
            cycle += stream_.inclusions[file->inclusion].file->get_name() + " -> ";
        Token first_include = path;
        first_include.inclusion = stream_.inclusions[first->inclusion].parent;
        report_error(first_include,
                     fmt::format("the includes form a cycle: {}{}; use '#pragma once' or an include guard", cycle,
                                 included.get_name()),
                     Code::IncludeCycle);
        throw PreprocessingAborted();
    }

    void report_invalid_tokens() {
        const Token* previous = nullptr;
        for (const Token& token : stream_.tokens) {
            if (!token.is(Token::Kind::Invalid) && !token.is("#") && !token.is("##")) continue;
            const SourceFile& file = *stream_.get_location(token).file;
            const bool is_same_line = previous != nullptr && previous->inclusion == token.inclusion &&
                                      file.get_line(previous->offset) == file.get_line(token.offset);
            if (!is_same_line) report_error(token, describe_invalid_token(token, file.get_text().substr(token.offset)));
            macros_.consume_budget(0, token);
            previous = &token;
        }
    }

    const PreprocessorInput& input_;
    FileReader& files_;
    TokenStream& stream_;
    Diagnostics& diagnostics_;
    MacroTable macros_;
    std::vector<OpenFile> open_files_;
    // Keyed by content, so that a symbolic link or a copy counts as the same file.
    std::set<Digest> pragma_once_digests_;
};

}  // namespace

std::optional<TokenStream> preprocess(const PreprocessorInput& input, FileReader& files, Diagnostics& diagnostics) {
    const size_t initial_error_count = diagnostics.get_error_count();
    TokenStream stream;
    try {
        Preprocessor(input, files, stream, diagnostics).preprocess();
    } catch (const PreprocessingAborted&) {
        return std::nullopt;
    }
    if (diagnostics.get_error_count() > initial_error_count) return std::nullopt;
    return stream;
}

}  // namespace lampc

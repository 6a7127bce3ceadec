#include "asset/json/json_syntax.h"

#include <fmt/format.h>

#include "source/syntax_hints.h"
#include "support/strings.h"

namespace lampc {
namespace {

enum class Expected : uint8_t { Value, Key, Colon, CommaOrEnd, EndOfFile };

class JsonErrorReporter {
public:
    explicit JsonErrorReporter(const JsonParserState& state)
        : state_(state), container_(state.open_container), text_(state.file.get_text()) {
        offset_ = skip_whitespace(state.last_token_end);
        expected_ = compute_expected_token();
        const char separator = expected_ == Expected::Colon ? ':' : ',';
        if ((expected_ == Expected::Colon || expected_ == Expected::CommaOrEnd) &&
            text_.substr(offset_).starts_with(separator)) {
            if (separator == ',') comma_offset_ = offset_;
            expected_ = separator == ',' && is_in_object() ? Expected::Key : Expected::Value;
            offset_ = skip_whitespace(offset_ + 1);
        }
        constexpr size_t max_token_length = 40;
        unparsed_ = text_.substr(offset_);
        token_ = unparsed_.substr(0, std::min(unparsed_.find_first_of(" \t\r\n,:[]{}\""), max_token_length));
    }

    void report_error(Diagnostics& diagnostics) const {
        if (unparsed_.empty() && container_ != nullptr) {
            diagnostics.add(Code::JsonSyntax, SourceLocation{&state_.file, container_->location.offset, 1},
                            fmt::format("this '{}' is never closed", is_in_object() ? '{' : '['));
        } else if (comma_offset_ && unparsed_.starts_with(get_closing_bracket())) {
            diagnostics.add(
                Code::JsonSyntax, SourceLocation{&state_.file, *comma_offset_, 1},
                fmt::format("JSON does not allow a trailing comma before '{}'; remove it", get_closing_bracket()));
        } else {
            const auto length = static_cast<uint32_t>(std::max<size_t>(token_.size(), 1));
            diagnostics.add(Code::JsonSyntax, SourceLocation{&state_.file, offset_, length}, describe_error());
        }
    }

private:
    bool is_in_object() const { return container_ != nullptr && container_->is(Json::Kind::Object); }
    char get_closing_bracket() const { return is_in_object() ? '}' : ']'; }

    uint32_t skip_whitespace(size_t offset) const {
        for (;;) {
            offset = std::min(text_.find_first_not_of(" \t\r\n", offset), text_.size());
            const std::string_view remaining_text = text_.substr(offset);
            if (remaining_text.starts_with("//")) {
                offset = std::min(text_.find_first_of("\r\n", offset), text_.size());
            } else if (remaining_text.starts_with("/*") && remaining_text.find("*/", 2) != std::string_view::npos) {
                offset += remaining_text.find("*/", 2) + 2;
            } else {
                return static_cast<uint32_t>(offset);
            }
        }
    }

    Expected compute_expected_token() const {
        if (container_ == nullptr) return state_.is_root_complete ? Expected::EndOfFile : Expected::Value;
        if (!is_in_object()) return container_->items.empty() ? Expected::Value : Expected::CommaOrEnd;
        if (container_->members.empty()) return Expected::Key;
        return container_->members.back().value.location.file == nullptr ? Expected::Colon : Expected::CommaOrEnd;
    }

    std::string describe_error() const {
        if (unparsed_.empty()) return "the file is empty; expected a JSON object";
        if (auto hint = explain_pasted_text(unparsed_)) return *hint;
        if (unparsed_.starts_with("/*")) return "this comment is never closed";
        if (unparsed_.starts_with('#')) return "comments start with '//', not '#'";
        if (unparsed_.starts_with('\'')) return "JSON strings require double quotes, not single quotes";
        if (comma_offset_ && is_in_object() && is_comma_between_digits(text_, *comma_offset_))
            return std::string(decimal_comma_message);
        switch (expected_) {
            case Expected::Key:
                if (is_identifier(token_)) return fmt::format("a key requires double quotes: \"{}\"", token_);
                return unparsed_[0] == '"' ? describe_invalid_string() : "expected a key in double quotes";
            case Expected::Colon: return "expected ':' after the key";
            case Expected::CommaOrEnd:
                if (offset_ == state_.last_token_end && is_identifier_character(unparsed_[0]) &&
                    is_digit(text_[offset_ - 1])) {
                    return "a JSON number cannot have a suffix or a leading zero";
                }
                return fmt::format("expected ',' or '{}' before this token", get_closing_bracket());
            case Expected::EndOfFile: return "unexpected text after the top-level value";
            case Expected::Value: break;
        }
        return unparsed_[0] == '"' ? describe_invalid_string() : describe_invalid_value();
    }

    std::string describe_invalid_string() const {
        const std::string_view line = unparsed_.substr(0, unparsed_.find_first_of("\r\n"));
        for (size_t i = 1; i < line.size(); ++i) {
            if (line[i] == '"') {
                const std::string_view content = line.substr(0, i);
                if (content.find('\t') != std::string_view::npos) return "write a tab in a string as \\t";
                if (to_printable(content) != content) return "this string is not UTF-8; save the file as UTF-8";
                return "this string contains an invalid \\u escape; write paths with '/'";
            }
            if (line[i] != '\\') continue;
            ++i;
            if (i < line.size() && !contains(std::string_view("\"\\/bfnrtu"), line[i])) {
                return fmt::format("'\\{}' is not a JSON escape; write paths with '/'", line[i]);
            }
        }
        return "this string is not closed on its line";
    }

    std::string describe_invalid_value() const {
        const std::string lower_case = to_lower_case(token_);
        if (lower_case.empty()) return "expected a value";
        if (lower_case == "true" || lower_case == "false" || lower_case == "null")
            return fmt::format("write '{}' in lower case", lower_case);
        if (lower_case.ends_with("nan") || lower_case.ends_with("inf") || lower_case.ends_with("infinity")) {
            return fmt::format("'{}' is not a finite number", token_);
        }
        if (is_digit(lower_case[0]) || contains(std::string_view("+-."), lower_case[0])) {
            return fmt::format(
                "'{}' is not a JSON number, which has no leading '+' and has digits on both sides of '.'", token_);
        }
        return fmt::format("expected a value, found '{}'; a string requires double quotes", token_);
    }

    const JsonParserState& state_;
    const Json* container_;
    std::string_view text_;
    // The offset of the invalid token, the text from that offset, and the token.
    uint32_t offset_ = 0;
    std::string_view unparsed_;
    std::string_view token_;
    Expected expected_ = Expected::Value;
    std::optional<uint32_t> comma_offset_;
};

}  // namespace

void report_json_syntax(const JsonParserState& state, Diagnostics& diagnostics) {
    JsonErrorReporter(state).report_error(diagnostics);
}

}  // namespace lampc

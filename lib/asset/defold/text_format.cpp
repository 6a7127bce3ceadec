#include "asset/defold/text_format.h"

#include <limits>

#include <fmt/format.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "source/syntax_hints.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc::defold {
namespace {

using google::protobuf::io::Tokenizer;

struct SyntaxError : std::exception {};

class Parser : google::protobuf::io::ErrorCollector {
public:
    Parser(const MappedText& text, Diagnostics& diagnostics)
        : text_(text),
          diagnostics_(diagnostics),
          buffer_(replace_tabs(text.characters)),
          stream_(buffer_.data(), static_cast<int>(buffer_.size())),
          tokenizer_(&stream_, this) {
        for (size_t i = 0; i < buffer_.size(); ++i) {
            if (buffer_[i] == '\n') line_starts_.push_back(i + 1);
        }
        tokenizer_.set_allow_f_after_float(true);
        tokenizer_.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
    }

    TextNode parse_root() {
        TextNode root{.value = {.kind = Json::Kind::Object, .location = text_.get_location(0, 0)}};
        advance_token();
        while (get_token().type != Tokenizer::TYPE_END) parse_field(root, 0);
        return root;
    }

private:
    // The tokenizer counts a tab as up to eight columns. Without tabs, a column is a byte offset in its line.
    static std::string replace_tabs(std::string text) {
        std::ranges::replace(text, '\t', ' ');
        return text;
    }

#if GOOGLE_PROTOBUF_VERSION >= 4022000
    void RecordError(int line, int column, absl::string_view message) override {
#else
    void AddError(int line, int column, const std::string& message) override {
#endif
        const std::string lower_case_message = to_lower_case(message);
        if (!tokenizer_error_)
            tokenizer_error_ = {lower_case_message.substr(0, lower_case_message.find_last_not_of('.') + 1),
                                text_.get_location(get_offset(line, column), get_offset(line, column))};
    }

    const Tokenizer::Token& get_token() { return tokenizer_.current(); }
    uint32_t get_offset(int line, int column) const {
        return static_cast<uint32_t>(std::min(line_starts_[line] + column, buffer_.size()));
    }
    uint32_t get_token_start() { return get_offset(get_token().line, get_token().column); }
    uint32_t get_token_end() { return get_token_start() + static_cast<uint32_t>(get_token().text.size()); }
    SourceLocation get_token_location() { return text_.get_location(get_token_start(), get_token_end()); }

    [[noreturn]] void throw_error(SourceLocation location, std::string message, Code code = Code::DefoldSyntax) {
        const SourceFile& file = *location.file;
        if (message.find("non ascii") != std::string::npos)
            message = "a non-ASCII character is allowed only in a string";
        for (const uint32_t start : {file.get_line_start(file.get_line(location.offset)), location.offset})
            message = explain_pasted_text(file.get_text().substr(start)).value_or(message);
        diagnostics_.add(code, location, std::move(message));
        throw SyntaxError();
    }

    [[noreturn]] void reject_token(std::string message) { throw_error(get_token_location(), std::move(message)); }

    void advance_token() {
        tokenizer_.Next();
        if (tokenizer_error_) throw_error(tokenizer_error_->location, tokenizer_error_->value);
    }

    bool accept_symbol(std::string_view symbol) {
        const bool is_match = get_token().type == Tokenizer::TYPE_SYMBOL && get_token().text == symbol;
        if (is_match) advance_token();
        return is_match;
    }

    void parse_field(TextNode& parent, size_t depth) {
        if (get_token().text == "/") reject_token("in Defold's files, a comment starts with '#'");
        if (get_token().type != Tokenizer::TYPE_IDENTIFIER) {
            reject_token(is_comma_between_digits(buffer_, size_t{get_token_start()} - 1)
                             ? std::string(decimal_comma_message)
                             : fmt::format("expected the name of a field, not '{}'", get_token().text));
        }
        const Located<std::string> name{get_token().text, get_token_location()};
        advance_token();
        accept_symbol(":");
        if (accept_symbol("[")) {
            while (!accept_symbol("]")) {
                parent.fields.push_back(parse_value(name, depth));
                accept_symbol(",");
            }
        } else {
            parent.fields.push_back(parse_value(name, depth));
        }
        if (!accept_symbol(",")) accept_symbol(";");
    }

    TextNode parse_value(const Located<std::string>& name, size_t depth) {
        // Each list item stores a copy of the name, so a long name counts as several fields.
        constexpr size_t name_bytes_per_field = 64;
        field_count_ += 1 + name.value.size() / name_bytes_per_field;
        if (field_count_ > limits::defold_fields)
            throw_error(name.location,
                        fmt::format("the number of fields exceeds the limit of {}", limits::defold_fields),
                        Code::Limit);
        TextNode node{name};
        const uint32_t start = get_token_start();
        if (const bool is_braced = get_token().text == "{"; is_braced || get_token().text == "<") {
            node.value = {.kind = Json::Kind::Object, .location = name.location};
            const SourceLocation bracket = get_token_location();
            if (depth >= limits::json_depth)
                throw_error(bracket, fmt::format("messages are nested deeper than the limit of {}", limits::json_depth),
                            Code::Limit);
            for (advance_token(); !accept_symbol(is_braced ? "}" : ">");) {
                if (get_token().type == Tokenizer::TYPE_END) throw_error(bracket, "this bracket is never closed");
                parse_field(node, depth + 1);
            }
        } else if (get_token().type == Tokenizer::TYPE_STRING) {
            node.value.kind = Json::Kind::String;
            for (; get_token().type == Tokenizer::TYPE_STRING; advance_token()) {
                node.literals.emplace_back(get_token_start(), get_token_end());
                Tokenizer::ParseStringAppend(text_.characters.substr(get_token_start(), get_token().text.size()),
                                             &node.value.string);
            }
            node.value.location = text_.get_location(start, node.literals.back().second);
        } else {
            node.value = parse_scalar(name.value);
            node.value.location = text_.get_location(start, get_token_end());
            advance_token();
        }
        return node;
    }

    Json parse_scalar(std::string_view field) {
        const double sign = accept_symbol("-") ? -1 : 1;
        const std::string spelling = to_lower_case(get_token().text);
        const auto make_number = [&](double magnitude) {
            return Json{.kind = Json::Kind::Number, .number = sign * magnitude};
        };
        uint64_t integer = 0;
        if (get_token().type == Tokenizer::TYPE_INTEGER &&
            Tokenizer::ParseInteger(get_token().text, UINT64_MAX, &integer))
            return make_number(static_cast<double>(integer));
        if (get_token().type == Tokenizer::TYPE_INTEGER || get_token().type == Tokenizer::TYPE_FLOAT)
            return make_number(std::strtod(spelling.c_str(), nullptr));
        if (get_token().type != Tokenizer::TYPE_IDENTIFIER)
            reject_token(fmt::format("expected a value for '{}'", field));
        // Every reader rejects all non-finite numbers with the same diagnostic, so NaN maps to infinity too.
        if (spelling == "inf" || spelling == "infinity" || spelling == "nan")
            return make_number(std::numeric_limits<double>::infinity());
        return {.kind = Json::Kind::String, .string = get_token().text};
    }

    const MappedText& text_;
    Diagnostics& diagnostics_;
    // `text_.characters` without tabs.
    std::string buffer_;
    std::vector<size_t> line_starts_ = {0};
    std::optional<Located<std::string>> tokenizer_error_;
    size_t field_count_ = 0;
    google::protobuf::io::ArrayInputStream stream_;
    Tokenizer tokenizer_;
};

// Returns the length in bytes of the escape sequence at the start of `text`.
size_t compute_escape_length(std::string_view text) {
    const auto scan_digits = [&](size_t first, std::string_view digits, size_t max_count) {
        return std::min(text.find_first_not_of(digits, first), first + max_count);
    };
    constexpr std::string_view hexadecimal = "0123456789abcdefABCDEF";
    if (is_digit(text[1])) return scan_digits(1, "01234567", 3);
    return scan_digits(2, hexadecimal, text[1] == 'x' ? 2 : text[1] == 'u' ? 4 : text[1] == 'U' ? 8 : 0);
}

}  // namespace

SourceLocation MappedText::get_location(size_t begin, size_t end) const {
    const auto get_file_offset = [&](size_t index) {
        return file_offsets.empty() ? static_cast<uint32_t>(index) : file_offsets[index];
    };
    return {file, get_file_offset(begin), get_file_offset(end) - get_file_offset(begin)};
}

const TextNode* TextNode::find_field(std::string_view field) const {
    const std::vector<const TextNode*> matches = find_fields(field);
    return matches.empty() ? nullptr : matches.back();
}

std::vector<const TextNode*> TextNode::find_fields(std::string_view field) const {
    std::vector<const TextNode*> matches;
    for (const TextNode& node : fields) {
        if (equals_ignoring_case(node.name.value, field)) matches.push_back(&node);
    }
    return matches;
}

JsonField TextNode::get_field(std::string_view field, Diagnostics& diagnostics) const {
    const TextNode* node = find_field(field);
    return {node != nullptr ? &node->value : nullptr, field, diagnostics};
}

void TextNode::check_names(const std::vector<std::string_view>& known_names, Diagnostics& diagnostics) const {
    for (const TextNode& node : fields) {
        if (contains(known_names, to_lower_case(node.name.value))) continue;
        if (const std::string hint = format_suggestion(node.name.value, known_names); !hint.empty())
            diagnostics.add(Code::UnknownKey, node.name.location,
                            fmt::format("unknown field '{}'{}", node.name.value, hint));
    }
}

std::optional<MappedText> read_text(const SourceFile& file, Diagnostics& diagnostics) {
    if (!check_encoding(file, diagnostics)) return std::nullopt;
    return MappedText{&file, std::string(file.get_text()), {}};
}

std::optional<MappedText> read_nonempty_text(const SourceFile& file, Diagnostics& diagnostics) {
    if (!trim_whitespace(file.get_text()).empty()) return read_text(file, diagnostics);
    diagnostics.add(Code::DefoldSyntax, ResolvedLocation::from_file(file.get_name()), "the file is empty");
    return std::nullopt;
}

MappedText extract_embedded_text(const MappedText& parent, const TextNode& string) {
    MappedText text{parent.file};
    for (const auto& [begin, end] : string.literals) {
        // Skips the opening and closing quotes.
        for (size_t offset = begin + 1; offset + 1 < end;) {
            const std::string_view remaining_text = std::string_view(parent.characters).substr(offset, end - offset);
            const size_t length = remaining_text[0] == '\\' ? compute_escape_length(remaining_text) : 1;
            if (length == 1) text.characters += remaining_text[0];
            if (length > 1)
                Tokenizer::ParseStringAppend(fmt::format("\"{}\"", remaining_text.substr(0, length)), &text.characters);
            text.file_offsets.resize(text.characters.size(), parent.get_location(offset, offset).offset);
            offset += length;
        }
    }
    text.file_offsets.push_back(string.value.location.offset + string.value.location.length -
                                (string.literals.empty() ? 0 : 1));
    return text;
}

std::optional<TextNode> parse_text(const MappedText& text, Diagnostics& diagnostics) {
    try {
        return Parser(text, diagnostics).parse_root();
    } catch (const SyntaxError&) {
        return std::nullopt;
    }
}

}  // namespace lampc::defold

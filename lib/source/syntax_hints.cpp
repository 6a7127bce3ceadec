#include "source/syntax_hints.h"

#include "support/strings.h"

namespace lampc {
namespace {

struct PastedTextHint {
    std::string_view prefix;
    std::string_view explanation;
};

constexpr std::string_view curly_quote = "this is a curly quote; use an ASCII quote";

constexpr PastedTextHint pasted_text_hints[] = {
    {"```", "the file contains a Markdown code fence; remove it"},
    {"\xC2\xA0", "this is a no-break space; use an ASCII space"},
    {"\xE2\x80\x8B", "this is a zero-width space; remove it"},
    {"\xEF\xBB\xBF", "there is a byte-order mark in the middle of the file; remove it"},
    {"\xE2\x80\x9C", curly_quote},
    {"\xE2\x80\x9D", curly_quote},
    {"\xE2\x80\x9E", curly_quote},
    {"\xE2\x80\x93", "this is a dash; use an ASCII '-'"},
    {"\xE2\x88\x92", "this is a typographic minus; use an ASCII '-'"},
};

}  // namespace

bool starts_with_conflict_marker(std::string_view text) {
    return text.starts_with("<<<<<<<") || text.starts_with("=======") || text.starts_with(">>>>>>>");
}

std::optional<std::string> explain_pasted_text(std::string_view text) {
    if (starts_with_conflict_marker(text)) return "the file contains a merge conflict marker; resolve the conflict";
    for (const PastedTextHint& hint : pasted_text_hints) {
        if (text.starts_with(hint.prefix)) return std::string(hint.explanation);
    }
    return std::nullopt;
}

bool is_comma_between_digits(std::string_view text, size_t offset) {
    return offset > 0 && offset < text.size() && offset + 1 < text.size() && text[offset] == ',' &&
           is_digit(text[offset - 1]) && is_digit(text[offset + 1]);
}

// A comma without a space is suspicious only if another comma has one, unlike in `1,2,3`.
std::string_view get_decimal_comma_hint(std::string_view text) {
    bool has_unspaced_comma = false;
    for (size_t offset = 0; offset < text.size(); ++offset) has_unspaced_comma |= is_comma_between_digits(text, offset);
    return has_unspaced_comma && text.find(", ") != std::string_view::npos
               ? "; use a decimal point, not a decimal comma"
               : "";
}

}  // namespace lampc

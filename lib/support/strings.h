#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lampc {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_identifier_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
    return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

std::string to_lower_case(std::string_view text);
std::string to_upper_case(std::string text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
bool is_identifier(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string_view trim_whitespace(std::string_view text);
// Splits at each character of `separators`, and omits empty substrings.
std::vector<std::string_view> split_string(std::string_view text, std::string_view separators);
std::optional<uint32_t> parse_unsigned(std::string_view text);

uint32_t count_characters(std::string_view utf8);
// Replaces invalid UTF-8, and control characters other than tab, with U+FFFD.
std::string to_printable(std::string_view text);

// "a", "a or b", "a, b or c".
std::string format_list(const std::vector<std::string>& words, std::string_view conjunction);
// "1 light", "2 lights".
std::string format_count(size_t count, std::string_view noun);
std::optional<std::string_view> find_closest_match(std::string_view word,
                                                   const std::vector<std::string_view>& candidates);
// "; did you mean 'x'?" for the closest candidate, or an empty string if none is close.
std::string format_suggestion(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace lampc

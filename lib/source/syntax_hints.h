#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Hints for mistakes that occur in every file format: merge conflicts, pasted text and decimal commas.
namespace lampc {

bool starts_with_conflict_marker(std::string_view text);
// Returns a message if `text` starts with a conflict marker, a code fence or a typographic character.
std::optional<std::string> explain_pasted_text(std::string_view text);

bool is_comma_between_digits(std::string_view text, size_t offset);
inline constexpr std::string_view decimal_comma_message = "this looks like a decimal comma; use a decimal point";
// A suffix, possibly empty, for a message that reports too many numbers in `text`.
std::string_view get_decimal_comma_hint(std::string_view text);

}  // namespace lampc

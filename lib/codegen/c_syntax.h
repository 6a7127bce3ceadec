#pragma once

#include <string>
#include <string_view>

// C literals, comments and file structure. User-supplied text must be escaped by these functions.
namespace lampc {

// The prefix of every generated header. lampc overwrites only headers that start with it.
inline constexpr std::string_view generated_header_marker = "/* Written by lampc";

std::string format_c_string(std::string_view text);
std::string format_c_float(float value);
std::string format_c_double(double value);
std::string format_c_comment(std::string_view text);

// Returns the opening comments of a header in any language.
std::string format_header_banner(std::string_view name);
// Wraps the includes, the shared definitions and `body` in an include guard.
std::string wrap_in_include_guard(std::string_view guard, bool packs_lights, std::string_view body);

inline std::string format_c_header_file(std::string_view name, std::string_view guard, bool packs_lights,
                                        std::string_view body) {
    return format_header_banner(name) + wrap_in_include_guard(guard, packs_lights, body);
}

}  // namespace lampc

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lampc {

// The union over all versions of GLSL and GLSL ES. Keywords include type names and reserved words.
const std::vector<std::string_view>& get_glsl_keywords();
const std::vector<std::string_view>& get_glsl_function_names();
const std::vector<std::string_view>& get_glsl_variable_names();

// Prefix for an identifier that is legal in the source's GLSL version and reserved in Vulkan GLSL.
inline constexpr std::string_view escape_prefix = "lampc_named_";

inline std::string unescape_identifier(std::string_view name) {
    return std::string(name.substr(name.starts_with(escape_prefix) ? escape_prefix.size() : 0));
}

}  // namespace lampc

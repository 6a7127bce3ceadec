#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "support/strings.h"

namespace lampc {

// Returns an error message if `name` is not a valid macro name.
inline std::optional<std::string> validate_macro_name(std::string_view name) {
    if (!is_identifier(name) || name == "defined") return fmt::format("'{}' cannot be the name of a macro", name);
    if (name.starts_with("GL_")) return fmt::format("'{}' starts with GL_, which GLSL reserves", name);
    return std::nullopt;
}

}  // namespace lampc

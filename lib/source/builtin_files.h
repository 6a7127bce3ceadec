#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/embedded.h"

namespace lampc {

// The virtual directory of the files that are embedded from effects/.
inline constexpr std::string_view builtin_directory = "<lampc>";

inline bool is_builtin(const std::filesystem::path& path) { return path.native().starts_with(builtin_directory); }

inline std::optional<std::string_view> find_builtin_text(const std::filesystem::path& path) {
    return find_embedded_text("effects/" + path.lexically_relative(builtin_directory).generic_string());
}

}  // namespace lampc

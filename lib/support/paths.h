#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace lampc {

// Returns `path` relative to `directory`, or nullopt if it is outside. Both must be absolute and normalized.
inline std::optional<std::string_view> find_relative_path(std::string_view path,
                                                          const std::filesystem::path& directory) {
    if (!path.starts_with(directory.native())) return std::nullopt;
    path.remove_prefix(directory.native().size());
    if (path.empty() || !directory.has_filename()) return path;
    return path.starts_with('/') ? std::optional(path.substr(1)) : std::nullopt;
}

inline bool is_in_directory(const std::filesystem::path& path, const std::filesystem::path& directory) {
    return find_relative_path(path.native(), directory).has_value();
}

// Returns `path` as an absolute, normalized path without a trailing slash.
inline std::filesystem::path make_absolute(const std::filesystem::path& path, const std::filesystem::path& base) {
    const std::filesystem::path normal_path = (base / path).lexically_normal();
    return normal_path.has_filename() ? normal_path : normal_path.parent_path();
}

}  // namespace lampc

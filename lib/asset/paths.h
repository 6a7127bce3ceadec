#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "asset/project.h"
#include "source/preprocessor/include_resolver.h"

namespace lampc {

bool is_root_relative(std::string_view written_path);
// Resolves `written_path` against `root` if it starts with `/`, and otherwise against the directory of `file`.
fs::path resolve_path(std::string written_path, const fs::path& file, const fs::path& root);

// Returns the paths that `written_path` can resolve to, in priority order. A root-relative path is also searched for in
// the include directories, which hold library dependencies, and in the built-in files.
std::vector<fs::path> list_path_candidates(const std::string& written_path, const fs::path& file,
                                           const Project& project);

// Returns the suffix for the "cannot find" diagnostic of `written_path`, or an empty string.
std::string_view get_missing_file_hint(std::string_view written_path, const Project& project);

// Returns the paths to try for an #include, in priority order.
std::vector<fs::path> collect_include_candidates(const IncludeName& name, const fs::path& including_file,
                                                 const fs::path& main_file, const Project& project);
// The result refers to `project`.
IncludeResolver make_include_resolver(const Project& project, const fs::path& main_file);

}  // namespace lampc

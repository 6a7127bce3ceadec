#pragma once

#include <string_view>

namespace lampc {

// As in .gitignore: `*` and `?` match within a path component, `**` matches any number of components, and a pattern
// without an inner `/` matches at any depth. `path` uses `/` as its separator.
bool matches_glob(std::string_view pattern, std::string_view path);

}  // namespace lampc

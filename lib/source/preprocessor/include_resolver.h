#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "source/source_file.h"

namespace lampc {

struct IncludeName {
    std::string path;
    // `<path>` rather than `"path"`.
    bool is_angled = false;
};

struct IncludeResolver {
    // Returns the paths to try, in priority order.
    std::function<std::vector<fs::path>(const IncludeName& name, const fs::path& including_file)> list_candidates;
    // Returns the suffix of the "cannot find" message, which describes the search.
    std::function<std::string(const IncludeName& name)> describe_search;
};

}  // namespace lampc

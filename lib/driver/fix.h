#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "source/diagnostic.h"
#include "source/source_manager.h"

// `lampc check --fix` writes clamped values back to their source files.
namespace lampc {

struct FixedFile {
    fs::path path;
    std::string old_text;
    // Differs from `old_text` only in numbers, so both have the same line count.
    std::string new_text;
    size_t fix_count = 0;
};

// Applies the diagnostics' fixes in memory. A file that has changed since it was checked is an error.
std::vector<FixedFile> plan_fixes(Diagnostics& diagnostics, const SourceManager& files);
// Preserves the file's permissions and links.
void write_fixed_file(const FixedFile& file, const SourceManager& files, Diagnostics& diagnostics);
std::string format_unified_diff(const FixedFile& file, const SourceManager& files);

}  // namespace lampc

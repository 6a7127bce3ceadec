#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "asset/project.h"
#include "asset/target.h"
#include "compiler/compiler.h"
#include "source/preprocessor/defines.h"
#include "source/tool_formats.h"

namespace lampc {

// Command-line options. They override the project file.
struct Options : CompilerOptions {
    std::vector<fs::path> paths;
    std::vector<Target> targets;
    Defines defines;
    std::vector<fs::path> include_dirs;
    std::optional<fs::path> root;
    std::optional<fs::path> builtins;
    std::optional<uint32_t> max_light_count;
    std::optional<FxProfile> fx_profile;
    // Absolute. Only for `lampc build`.
    fs::path output_directory;
    // 0 for all cores.
    unsigned thread_count = 0;
    bool strict = false;
    bool verbose = false;
    DiagnosticFormat diagnostic_format = DiagnosticFormat::Text;
    // Called after each unit, by one thread at a time.
    void (*show_progress)(size_t done_count, size_t total_count) = nullptr;
};

}  // namespace lampc

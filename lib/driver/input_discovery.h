#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "compiler/material_input.h"
#include "driver/file_types.h"
#include "driver/options.h"
#include "driver/project_settings.h"
#include "source/diagnostic.h"
#include "source/source_manager.h"

namespace lampc {

struct Input : FileClassification {
    fs::path path;
    std::shared_ptr<const ProjectSettings> settings;
};

struct DiscoveredInputs {
    // Sorted by path.
    std::vector<Input> inputs;
    // The directories that were scanned, in which a new file could be a new input.
    std::vector<fs::path> directories;
    // The common ancestor of all project roots. Output names are relative to it.
    fs::path base_directory;
};

// The subdirectory with the manifest, the lock and the default cache.
fs::path get_state_directory(const fs::path& output_directory);
// This file marks a directory that contains only outputs, which discovery skips.
fs::path get_output_marker_path(const fs::path& directory);

// Finds the inputs under `options.paths` and loads their projects.
DiscoveredInputs discover_inputs(const Options& options, SourceManager& files, Diagnostics& diagnostics);

}  // namespace lampc

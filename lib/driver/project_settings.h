#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/material_input.h"
#include "driver/options.h"
#include "source/diagnostic.h"
#include "source/source_manager.h"

namespace lampc {

// Returns true for lampc.json and game.project, ignoring case.
bool is_project_file(const fs::path& name);

// Finds and reads each project once.
class ProjectLoader {
public:
    ProjectLoader(const Options& options, SourceManager& files, Diagnostics& diagnostics)
        : options_(options), files_(files), diagnostics_(diagnostics) {}

    // Returns `directory` or its nearest ancestor that has a project file.
    std::optional<fs::path> find_project_directory(const fs::path& directory);
    // Without a project file in `directory`, returns the defaults with `directory` as the root.
    std::shared_ptr<const ProjectSettings> load_settings(const fs::path& directory);

private:
    const std::vector<fs::path>& list_project_files(const fs::path& directory);
    void read_file(const fs::path& path, ProjectSettings& settings);
    void apply_options(ProjectSettings& settings);

    const Options& options_;
    SourceManager& files_;
    Diagnostics& diagnostics_;
    std::map<fs::path, std::vector<fs::path>> project_files_;
    std::map<fs::path, std::shared_ptr<const ProjectSettings>> settings_;
};

}  // namespace lampc

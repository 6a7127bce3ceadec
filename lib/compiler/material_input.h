#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/material.h"
#include "asset/project.h"
#include "source/diagnostic.h"
#include "source/preprocessor/defines.h"
#include "support/hash.h"

namespace lampc {

// A project with the command-line options applied.
struct ProjectSettings {
    Project project;
    // From -D. They also override a material's defines.
    Defines forced_defines;
    // The project file has errors, so the project's inputs are checked but no outputs are written.
    bool has_errors = false;
    // `project.targets` comes from -t.
    bool targets_forced = false;
    // The project file could not be parsed, so shaders would only fail on missing defines and include directories.
    bool is_unreadable = false;
    // Of the project files and of the options that these settings were derived from.
    Digest files_digest;
    Digest options_digest;
};

struct MaterialInput {
    // The output name (REL in the manual): the path from the project root, without the extension.
    std::string name;
    // The material file or, if there is none, each shader file in pipeline order.
    std::vector<fs::path> sources;
    std::shared_ptr<const ProjectSettings> settings;
    Material material;
    // Without a material file: a geometry or tessellation shader in the same directory that has no vertex stage.
    std::optional<fs::path> unpaired_stage;
    // From reading the material. After an error the stages are still checked, but there are no outputs.
    Diagnostics diagnostics;
};

}  // namespace lampc

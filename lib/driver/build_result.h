#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "asset/light.h"
#include "asset/scene.h"
#include "compiler/compiler.h"
#include "compiler/outputs.h"
#include "driver/build_unit.h"
#include "driver/options.h"
#include "source/source_file.h"

namespace lampc {

struct BuildResult : OutputSet {
    // The output directory already has the outputs. Their blobs have a digest and a size, but no bytes.
    bool is_up_to_date = false;
    // For a program, with OutputMode::Files: why it was rebuilt, and the shaders and includes that it read.
    std::string rebuild_reason;
    std::vector<std::string> read_paths;
    // For a scene: the number of lights that occupy a LightBuffer entry.
    uint32_t light_count = 0;
    // Only with OutputMode::Preview.
    std::optional<Light> light;
    std::optional<Scene> scene;
};

// Adds to `unit.diagnostics`, and returns an empty result if they contain an error. A program reads its
// shaders through `reader`, if that is not null.
BuildResult build_unit(BuildUnit& unit, OutputMode mode, Compiler& compiler, const Options& options,
                       FileReader* reader = nullptr);
// Like build_unit with OutputMode::Files, but skips a program whose outputs are up to date.
BuildResult update_unit(BuildUnit& unit, Compiler& compiler, const Options& options);

}  // namespace lampc

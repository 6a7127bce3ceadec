#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "asset/project.h"
#include "asset/scene.h"
#include "backend/common/built_program.h"
#include "preview/image.h"
#include "preview/preview_scene.h"
#include "source/diagnostic.h"

namespace lampc {

struct PreviewJob {
    // Must be compiled for desktop GLSL only.
    const BuiltProgram& program;
    size_t variant_index;
    PreviewScene scene_kind;
    const Scene& scene;
    ClipSpace clip_space;
    // Keyed by resource name.
    std::map<std::string, RgbaImage> textures;
    int size;
};

// Renders the preview scene with the program. Returns the PNG bytes, or nullopt after reporting an error.
std::optional<std::string> render_preview(const PreviewJob& job, Diagnostics& diagnostics);

}  // namespace lampc

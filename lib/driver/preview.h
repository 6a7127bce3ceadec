#pragma once

#include <filesystem>
#include <string>

#include "driver/options.h"
#include "source/diagnostic.h"

namespace lampc {

struct PreviewOptions {
    // A scene or light file; empty for the default lights.
    fs::path scene;
    fs::path destination;
    // For an effect: TECHNIQUE or TECHNIQUE.PASS.
    std::string pass;
    int size = 512;
};

// Renders one material, or a light or scene with the `lit` effect, to a PNG file.
Diagnostics write_preview(Options options, const PreviewOptions& preview);

}  // namespace lampc

#pragma once

#include <cstdint>
#include <string>

#include "asset/stage.h"
#include "program/stage_interface.h"
#include "source/preprocessor/token.h"
#include "support/hash.h"

namespace lampc {

struct GlslVersion {
    uint32_t number = 0;
    bool is_es = false;
    // True if the file has a `#version` line.
    bool is_explicit = true;

    // GLSL 1.10 to 1.30 and GLSL ES 1.00, which use `attribute`, `varying` and gl_FragColor.
    bool is_legacy() const { return number < 140; }

    // Returns the `#version` line to compile with. glslang generates SPIR-V only from GLSL 140 and GLSL ES 310 upward.
    std::string format_vulkan_directive() const;
};

// One preprocessed stage.
struct GlslSource {
    Stage stage = Stage::Vertex;
    GlslVersion version;
    TokenStream stream;

    // Covers the stage and the token text, but not the file names.
    Digest compute_digest() const;
};

// The result depends only on the stage and the token text, so it can be cached by the digest of `source`.
CompiledStage compile_glsl(const GlslSource& source);

}  // namespace lampc

#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "asset/target.h"
#include "backend/common/built_program.h"
#include "compiler/material_input.h"
#include "compiler/stage_compiler.h"
#include "source/diagnostic.h"
#include "source/source_file.h"
#include "source/source_manager.h"

// The steps of Compiler::compile, in order. Internal to this library.
namespace lampc {

struct PipelineContext {
    const MaterialInput& input;
    StageCompiler& stage_compiler;
    SourceManager& sources;
    // Forwards to `sources`. Every query that affects the result must go through it.
    FileReader& files;
    Diagnostics& diagnostics;
    // The project's targets that the material allows.
    std::vector<Target> targets;

    // Runs `step` in parallel on each stage of each variant and merges the diagnostics. Returns false on an error.
    bool for_each_stage(const BuiltProgram& result,
                        const std::function<void(size_t variant, size_t stage, Diagnostics&)>& step) const;
};

// Fills `result.variants` through the front ends. Returns false on an error, or if an effect has no program.
bool compile_stages(const PipelineContext& context, BuiltProgram& result);
// Links, lints and assigns slots. Returns false on an error, except for one in the material's values.
bool link_variants(const PipelineContext& context, BuiltProgram& result);
// Selects a version of each target and fills `result.shaders` through the back ends.
void emit_shaders(const PipelineContext& context, BuiltProgram& result);

}  // namespace lampc

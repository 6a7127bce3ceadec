#pragma once

#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "asset/target.h"
#include "backend/backends.h"
#include "backend/common/backend.h"
#include "backend/common/features.h"
#include "backend/common/stage_plan.h"
#include "backend/common/versions.h"
#include "ir/module.h"
#include "ir/passes/optimizer.h"
#include "program/linked_program.h"
#include "source/diagnostic.h"
#include "source/preprocessor/token.h"
#include "support/blob.h"

namespace lampc {

struct EmitOptions {
    bool optimize = true;
    bool debug = false;
};

// A linked stage that `lower_stage` has optimized and validated.
struct ValidatedStage {
    Blob words;
    FeatureUses features;
    bool scalar_layout = false;
};

// Returns a BackendError if `linked` is not valid for Vulkan.
std::variant<ValidatedStage, BackendError> lower_stage(const spirv::Module& linked, bool scalar_layout,
                                                       EmitOptions options);

// Reports qualifiers in `source` that leave no trace in SPIR-V and that one of `targets` would silently ignore.
void check_source(const TokenStream& source, std::span<const Target> targets, Diagnostics& diagnostics);

// Reports each resource of `program` that `target` cannot lay out or bind.
void check_program(const LinkedProgram& program, const TargetVersion& target, Diagnostics& diagnostics);

struct EmitJob {
    const ValidatedStage& stage;
    // Returns the linked, unoptimized module with its line information.
    std::function<spirv::Module()> load_linked;
    const StagePlan& plan;
    EmitOptions options;
};

// Returns one result for each of `targets`. Targets whose passes change nothing share one SPIRV-Cross parse.
std::vector<std::variant<Shader, BackendError>> emit_stage(const EmitJob& job, std::span<const TargetVersion> targets);

// Report an error of `lower_stage` and of `emit_stage`, respectively.
void report_lowering_error(const BackendError& error, const TokenStream& source, Diagnostics& diagnostics);
void report_emit_error(const BackendError& error, Target target, const TokenStream& source, Diagnostics& diagnostics);

}  // namespace lampc

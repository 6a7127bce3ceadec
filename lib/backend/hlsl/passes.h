#pragma once

#include "backend/common/backend.h"
#include "backend/common/stage_plan.h"
#include "ir/builder.h"
#include "ir/module.h"
#include "ir/pass_manager.h"

namespace lampc {

// SPIRV-Cross prints a spurious extra loop when it copies a whole array to or from a storage block. This pass copies
// one element at a time.
void split_storage_arrays(spirv::CopyOnWriteModule& module, const StagePlan& plan);

// FXC simulates loops at compile time, and rejects any out-of-range index or integer division by zero that it finds,
// even in conditional code. GLSL leaves the result of both undefined. This pass clamps each index that FXC could
// evaluate to an out-of-range value, and replaces such a divisor with 1 when it is 0.
void clamp_constant_indices(spirv::CopyOnWriteModule& module);

// Runs the passes that rewrite valid code which FXC rejects.
void run_fxc_passes(spirv::PassManager& passes);

}  // namespace lampc

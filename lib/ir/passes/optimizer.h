#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/function.h"
#include "ir/module.h"

namespace lampc::spirv {

enum class OptimizationLevel : uint8_t {
    // Removes only unreferenced variables.
    None,
    DeadCode,
    Full,
    // Inlines calls, but preserves the structure and the variables of loops.
    KeepLoops,
};

// Preserves ids, and the inputs and outputs of the stage. Throws PassError if a pass fails on a valid module.
Words optimize_module(const Module& module, OptimizationLevel level, LineInfo lines = LineInfo::Drop);
// For a module whose optimized form fails `find_validation_error`: the name of the SPIRV-Tools pass that invalidates
// it.
std::string find_invalidating_pass(const Module& module, OptimizationLevel level, LineInfo lines, bool scalar_layout);

// Sets each specialization constant to its default, and folds the constants that depend on them.
Words fold_spec_constants(const Module& module);

std::string_view get_tools_version();

}  // namespace lampc::spirv

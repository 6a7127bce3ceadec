#pragma once

#include "ir/module.h"

namespace lampc::spirv {

// A struct has a distinct SPIR-V type for each layout, and a bool in a block is an integer. This inserts the
// conversions that glslang 12 omits in copies between blocks, and where a block's struct is an operand of `?:`, `==` or
// a constructor.
void convert_layout_copies(Module& module);

// Replaces each `continue` inside a switch with a `break` that sets a flag, and a conditional `continue` after the
// switch. FXC rejects the original form, and in GLSL ES 1.00 a switch becomes a loop that would capture the `continue`.
// The module must be unoptimized.
void hoist_switch_continues(Module& module);

// Whether `input` has a capability with which SPIRV-Tools 2023.1 can produce an invalid module.
bool may_need_repair(const Module& input);
// Corrects the known defects in the optimizer's output. Returns whether `module` had any.
bool repair_optimizer_output(Module& module);

}  // namespace lampc::spirv

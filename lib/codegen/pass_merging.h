#pragma once

#include "backend/common/built_program.h"

namespace lampc {

// Merges the passes of an effect into one program per variant, with the union of their resources, inputs and outputs.
// Each stage has the shaders of the first pass that contains it. Reflection, headers and tables describe the result.
BuiltProgram merge_passes(const BuiltProgram& program);

}  // namespace lampc

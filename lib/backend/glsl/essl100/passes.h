#pragma once

#include "ir/module.h"
#include "ir/pass_manager.h"

namespace lampc {

// Lowers a linked, unoptimized module to the subset that WebGL 1 accepts: counted loops, indices that consist of
// constants and loop counters, no array values, and only the built-in functions of GLSL ES 1.00.
void legalize_for_essl100(spirv::PassManager& passes, spirv::LineInfo lines);

// Rewrites each loop of glslang's output into the only form that WebGL 1 accepts: `for (int i = constant; i < constant;
// i += constant)`, with `i` unmodified in the body.
void make_loops_counted(spirv::Module& module);

// GLSL ES 1.00 cannot construct, assign or select arrays or structs that contain them, and WebGL cannot select any
// struct. This pass replaces each such operation with one operation for each element.
void split_array_values(spirv::Module& module);

}  // namespace lampc

#pragma once

#include "ir/function.h"
#include "ir/module.h"
#include "program/linked_program.h"
#include "program/stage_interface.h"

namespace lampc {

// Returns a copy of the stage's module with the linked bindings, locations, interpolation and loose uniform block.
spirv::Module create_linked_module(const LinkedProgram& program, const LinkedStage& stage);

// Writes the location and interpolation decorations of `variable` to `id`.
void decorate_variable(spirv::Module& module, spirv::Id id, const StageVariable& variable);

}  // namespace lampc

#pragma once

#include <map>

#include "asset/stage.h"
#include "ir/analysis/def_use.h"
#include "ir/function.h"
#include "ir/module.h"
#include "program/declarations.h"
#include "program/stage_interface.h"

namespace lampc {

// Fills `compiled.interface` from `module`, which must be unoptimized so that unused declarations still get slots.
// Removes the initializers of loose uniforms from `module`, and stores them as default values.
void reflect_stage(Stage stage, const Declarations& declarations, spirv::Module& module, CompiledStage& compiled);

// Returns the accesses to each global variable, including those through function parameters.
std::map<spirv::Id, ResourceUse> collect_resource_uses(const spirv::DefUse& def_use);

}  // namespace lampc

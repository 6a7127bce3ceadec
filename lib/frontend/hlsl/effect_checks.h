#pragma once

#include "frontend/hlsl/glsl_scope.h"
#include "frontend/hlsl/reflection.h"
#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/semantics.h"

// Checks that require the GLSL of all stages to have been generated.
namespace lampc::fx {

void check_varyings(const ShaderPair& pair, const VaryingMap& outputs, const VaryingMap& inputs, Reporter& reporter);
// Warns about each used texture or sampler whose explicit register is already assigned.
void check_registers(const EffectScope& scope);

}  // namespace lampc::fx

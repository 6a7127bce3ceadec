#pragma once

#include <optional>

#include "ir/module.h"
#include "program/stage_interface.h"

namespace lampc {

// Returns an error for the first size limit that a front end's module exceeds. Later steps expand types and calls, and
// some take time quadratic in a function's branch count.
std::optional<StageDiagnostic> check_stage_size(const spirv::Module& module);

}  // namespace lampc

#pragma once

#include <string_view>

#include "frontend/glsl/glsl_frontend.h"
#include "ir/module.h"

// GLSL 450 and 460 differ from 440 by additional built-ins, mostly for extensions. They double the time that glslang
// takes to build its symbol tables, which dominates a small build. A shader that uses none of them is therefore
// compiled as 440, and the module is patched to be equivalent.
namespace lampc {

inline constexpr std::string_view lowered_version_line = "#version 440";

// Returns true if 440 is worth trying. If glslang then reports any message, the declared version is compiled instead.
bool can_lower_version(const GlslSource& source);
void restore_declared_version(spirv::Module& module, const GlslSource& source);

}  // namespace lampc

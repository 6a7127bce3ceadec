#pragma once

#include <string>

#include "glslang/glslang.h"

namespace lampc {

// Returns `message` as a lower-case sentence, with types in GLSL syntax.
std::string format_glslang_message(const glslang_api::Message& message);

}  // namespace lampc

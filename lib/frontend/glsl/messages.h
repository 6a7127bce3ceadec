#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/glsl/edits.h"
#include "frontend/glsl/glsl_frontend.h"
#include "glslang/glslang.h"
#include "program/stage_interface.h"

namespace lampc {

// Returns a message suffix if `name` is an HLSL identifier, or an OpenGL built-in that Vulkan GLSL does not have.
std::optional<std::string> find_identifier_hint(std::string_view name);

// Converts glslang's messages to diagnostics at the tokens of `source`, omitting cascading errors.
std::vector<StageDiagnostic> translate_messages(const std::vector<glslang_api::Message>& messages,
                                                const RenderedGlsl& rendered, const GlslSource& source);

}  // namespace lampc

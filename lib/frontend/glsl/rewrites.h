#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "frontend/glsl/edits.h"
#include "frontend/glsl/glsl_frontend.h"
#include "frontend/glsl/scan.h"
#include "program/stage_interface.h"
#include "source/preprocessor/token.h"

// Source rewrites that produce the Vulkan GLSL that glslang accepts.
namespace lampc {

// Rewrites the version, extensions and identifiers of `source`.
void adapt_dialect(const GlslSource& source, TokenEdits& edits);
// Rewrites `attribute`, `varying`, gl_FragColor and gl_FragData to `in` and `out` variables where the version has them.
void adapt_legacy_interface(const GlslSource& source, TokenEdits& edits);
// glslang collects loose uniforms into a block, but it discards their initializers, rejects structs that contain
// samplers, and crashes on a redeclaration. This works around the first two and reports the third.
std::vector<StageDiagnostic> adapt_loose_uniforms(std::span<const Token> tokens, GlobalScope& scope, TokenEdits& edits);

// Returns true if `extension` is a legacy extension whose features are core in later versions.
bool is_promoted_legacy_extension(std::string_view extension);

}  // namespace lampc

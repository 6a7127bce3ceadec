#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asset/material.h"
#include "source/builtin_files.h"
#include "source/source_file.h"

namespace lampc {

std::vector<std::string_view> list_builtin_effect_names();
std::vector<StageFile> list_builtin_effect_stages(std::string_view effect, SourceLocation name_location);

// Returns `spelling` unchanged, because 8.0 and 8 differ in GLSL. The exception is MAX_LIGHT_COUNT, an array size in
// the built-in includes, which is converted to an integer literal.
std::string normalize_macro_value(std::string_view name, std::string spelling);

}  // namespace lampc

#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "backend/common/built_program.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

// For an effect, `program` is the result of `merge_passes(passes)`. Otherwise `passes` is unused.
std::string generate_reflection_json(const BuiltProgram& program, size_t variant, const BuiltProgram& passes);

// Formats the program's blocks with offsets, sizes and padding, followed by its other resources and vertex inputs.
// Variants with identical tables share one.
std::string generate_layout_table(const BuiltProgram& program);

// Reports each offset, type, size and slot of `baseline` that is different or missing in the `current` reflections.
void compare_reflections(const SourceFile& baseline, std::span<const std::string> current, Diagnostics& diagnostics);

}  // namespace lampc

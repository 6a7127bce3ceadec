#pragma once

#include "asset/material.h"
#include "asset/project.h"
#include "program/linked_program.h"
#include "source/diagnostic.h"

// Lints produce warnings about valid programs.
namespace lampc {

// One variant, with its stages linked.
struct LintContext {
    const LinkedProgram& program;
    const Material& material;
    const Project& project;
};

// Runs every lint that the project has not disabled.
void lint_program(const LintContext& context, Diagnostics& diagnostics);

// Warns about each uniform block that would be smaller with its members reordered.
void check_block_padding(const LintContext& context, Diagnostics& diagnostics);
// Warns about each loop that WebGL 1 rejects as written, if the material has `requires_webgl1_loops`.
void check_webgl_loops(const LintContext& context, Diagnostics& diagnostics);

}  // namespace lampc

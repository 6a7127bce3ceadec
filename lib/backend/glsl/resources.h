#pragma once

#include <cstdint>
#include <optional>

#include "asset/stage.h"
#include "asset/target.h"
#include "backend/common/backend.h"
#include "backend/common/stage_plan.h"
#include "ir/module.h"
#include "program/linked_program.h"
#include "program/stage_interface.h"
#include "program/type_layout.h"
#include "source/diagnostic.h"

namespace lampc {

// Whether the block is emitted as a struct of plain uniforms that the host sets individually. That applies to every
// block in GLSL ES 100, and to push constants that do not fit std140.
bool is_plain_uniforms(ResourceKind kind, const TypeLayout& layout, Language language, uint32_t version);

// Returns the number of uniform vectors that the blocks of `stage` occupy, or nullopt unless `version` is 100.
std::optional<uint32_t> count_uniform_vectors(const LinkedProgram& program, Stage stage, uint32_t version);

void check_gl_blocks(const LinkedProgram& program, Target target, uint32_t version, Diagnostics& diagnostics);

// Replaces each block with the declaration that all stages share, with padding members instead of explicit offsets.
void unify_block_layouts(spirv::CopyOnWriteModule& module, const StagePlan& plan, Language language, uint32_t version);

// In GLSL ES, images of most formats must be readonly or writeonly. This pass splits an image that is both read and
// written into two uniforms on the same image unit.
void split_read_write_images(spirv::CopyOnWriteModule& module, const StagePlan& plan);

}  // namespace lampc

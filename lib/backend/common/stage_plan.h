#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "asset/project.h"
#include "asset/stage.h"
#include "asset/target.h"
#include "backend/common/webgpu_layout.h"
#include "ir/function.h"
#include "program/linked_program.h"
#include "program/stage_interface.h"
#include "program/type_layout.h"
#include "support/hash.h"

namespace lampc {

struct ResourcePlan {
    spirv::Id variable = 0;
    ResourceKind kind = ResourceKind::UniformBlock;
    std::array<Slots, language_count> slots;
    std::string gl_name;
    std::string instance_name;
    // The block's layout in this stage's module, and the layout that GL requires all stages to share.
    TypeLayout stage_layout;
    TypeLayout gl_layout;
    ResourceUse use;
    // Set only if WGSL is a target.
    BindingLayout webgpu;

    const Slots& get_slots(Language language) const { return slots[static_cast<size_t>(language)]; }
};

struct TexturePairPlan {
    spirv::Id texture = 0;
    // 0 if the texture is used without a sampler.
    spirv::Id sampler = 0;
    std::string gl_name;
    std::array<Slots, language_count> slots;
};

// The program-level inputs of a back end. Stages with equal modules and plans are emitted once, so `compute_digest`
// must cover every field.
struct StagePlan {
    Stage stage = Stage::Vertex;
    std::vector<ResourcePlan> resources;
    std::vector<TexturePairPlan> texture_pairs;
    std::vector<StageVariable> inputs;
    std::vector<StageVariable> outputs;
    // Set only for the last stage before rasterization.
    ClipSpace clip_space;

    Digest compute_digest() const;
};

StagePlan create_stage_plan(const LinkedProgram& program, const LinkedStage& stage, ClipSpace clip_space);

}  // namespace lampc

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "asset/material.h"
#include "asset/stage.h"
#include "backend/common/backend.h"
#include "backend/common/built_program.h"
#include "backend/common/versions.h"
#include "program/linked_program.h"
#include "program/slot_limits.h"

// The binding data that both reflection and headers report.
namespace lampc {

struct GlName {
    // Set if the name differs between stages.
    std::optional<Stage> stage;
    std::string name;
};

struct TargetBinding {
    // Empty if the resource has no slot on the target.
    Slots slots;
    std::vector<GlName> gl_names;
    // `gl_names` are struct uniforms, whose members are set individually.
    bool plain_uniforms = false;
};

// `target` must not be SPIR-V, which uses `resource.set` and `resource.binding`.
TargetBinding compute_target_binding(const LinkedResource& resource, const TargetVersion& target);

// Returns the name and text of the texture path, relative to `root`, and of each wrap and filter mode.
std::vector<std::pair<std::string, std::string>> format_sampler_settings(const SamplerSettings& settings,
                                                                         const fs::path& root);

// A slot of data that a back end adds to a shader and the host must bind.
struct ReservedSlot {
    const char* key;
    bool Shader::*is_used;
    uint32_t index;
};

inline constexpr ReservedSlot reserved_slots[] = {
    {"workgroup_count_slot", &Shader::needs_workgroup_count, hlsl_workgroup_count_slot},
    {"buffer_sizes_slot", &Shader::needs_buffer_sizes, msl_buffer_sizes_slot},
    {"view_mask_slot", &Shader::needs_view_mask, msl_view_mask_slot},
};

inline constexpr std::string_view hlsl_attribute_semantic = "TEXCOORD";

}  // namespace lampc

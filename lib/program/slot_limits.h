#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "asset/target.h"
#include "program/linked_program.h"
#include "source/diagnostic.h"

namespace lampc {

// The minimum limits that every implementation of a target guarantees.
struct SlotLimits {
    // The slot count for each SlotKind.
    std::array<uint32_t, slot_kind_count> slots;
    // The number of slots of each SlotKind that one stage may use.
    std::array<uint32_t, slot_kind_count> per_stage;
    uint32_t vertex_inputs;
    uint32_t varyings;
    uint32_t fragment_outputs;

    uint32_t get_slot_count(SlotKind kind) const { return slots[static_cast<size_t>(kind)]; }
};

SlotLimits get_slot_limits(Language language, uint32_t version);
// Returns the language's term for a slot, such as "texture unit" or "t register".
std::string_view describe_slot_kind(SlotKind kind, Language language);

// Slots reserved for resources that the back ends generate.
constexpr uint32_t hlsl_workgroup_count_slot = 13;
constexpr uint32_t msl_view_mask_slot = 21;
constexpr uint32_t msl_buffer_sizes_slot = 22;
constexpr uint32_t msl_first_vertex_buffer_slot = 23;

void check_slot_limits(const LinkedProgram& program, Target target, uint32_t version, Diagnostics& diagnostics);

}  // namespace lampc

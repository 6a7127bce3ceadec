#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "program/type_layout.h"

namespace lampc {

// The layout rules that a target applies to struct members without explicit offsets.
enum class Packing : uint8_t { Std140, Std430, ConstantBuffer };

// Returns the lowest valid offset for a member of `type` that is at least `cursor`.
uint32_t compute_next_offset(Packing packing, uint32_t cursor, const TypeLayout& type);
// Returns the end offset of `member` under `packing`. In HLSL, this excludes the padding of the last stride.
uint32_t compute_packed_end(Packing packing, const Member& member);

struct PackingViolation {
    Site site;
    std::string description;
};

// Returns the first member, at any depth, whose stride or offset `packing` cannot reproduce even with padding.
std::optional<PackingViolation> find_packing_violation(const TypeLayout& block, Packing packing);

// Returns `structure` with padding members in every gap that `packing` would remove, and at the end up to `min_size`.
TypeLayout insert_padding(const TypeLayout& structure, Packing packing, uint32_t min_size = 0);

}  // namespace lampc

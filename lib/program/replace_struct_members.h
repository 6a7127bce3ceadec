#pragma once

#include <cstdint>

#include "ir/function.h"
#include "ir/module.h"
#include "program/type_layout.h"

namespace lampc {

enum class MatchBy : uint8_t { Name, Offset };

// Replaces the members of a buffer struct with those of `layout`, which must be a superset, and updates all uses.
void replace_struct_members(spirv::Module& module, spirv::Id structure, const TypeLayout& layout, MatchBy match);

}  // namespace lampc

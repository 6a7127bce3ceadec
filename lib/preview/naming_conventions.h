#pragma once

#include <cstdint>
#include <optional>

#include "asset/material.h"
#include "program/effect.h"
#include "program/linked_program.h"
#include "program/stage_interface.h"
#include "program/type_layout.h"

// Infers the role of a vertex input or uniform from its name. docs/preview.md lists the names.
namespace lampc {

enum class AttributeRole : uint8_t { Position, Normal, Uv, Tangent, Bitangent, Color };

std::optional<AttributeRole> find_attribute_role(const StageVariable& input);
std::optional<UniformRole> find_uniform_role(const Member& member);
// For per-instance matrix inputs. A normal matrix is in view space, following Defold's instanced materials.
std::optional<UniformRole> find_matrix_attribute_role(const StageVariable& input);

// Sets the role of each uniform from the semantic of its effect parameter.
void apply_effect_semantics(LinkedProgram& program, const Effect& effect);

}  // namespace lampc

#pragma once

#include <span>
#include <string>

#include "asset/stage.h"
#include "program/linked_program.h"

namespace lampc {

// GL binds by name. Assigns each attribute, resource, varying and output a name that is valid, unique in the program,
// and identical in every stage and variant.
void assign_gl_names(std::span<LinkedProgram> variants);

// Returns `name`, with a stage suffix if the stages declare the block in ways that GL cannot link. All of those blocks
// are bound to one slot.
std::string get_stage_gl_name(const LinkedResource& resource, const std::string& name, Stage stage);

}  // namespace lampc

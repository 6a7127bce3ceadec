#pragma once

#include <functional>
#include <span>

#include "asset/material.h"
#include "asset/project.h"
#include "asset/target.h"
#include "program/effect.h"
#include "program/linked_program.h"
#include "program/program_reporter.h"
#include "program/stage_interface.h"
#include "program/type_layout.h"
#include "source/diagnostic.h"

// The steps that link the variants of a material.
namespace lampc {

// Matches inputs to the previous stage's outputs, and assigns each pair one location, name and interpolation.
void link_varyings(LinkedProgram& program, Diagnostics& diagnostics);
// Assigns locations to each stage independently, for stages that are not adjacent in the final pipeline.
void assign_unlinked_locations(LinkedProgram& program);

// Assigns locations to vertex inputs and fragment outputs. A name has the same location in every variant.
void assign_external_locations(std::span<LinkedProgram> variants, Diagnostics& diagnostics);

// Merges the blocks, textures, samplers and specialization constants of all stages into the lists of `program`.
void link_resources(LinkedProgram& program, Diagnostics& diagnostics);

// Merges a later stage's declaration of a block into `block`. Members are matched by offset.
void merge_block(LinkedResource& block, const Resource& stage_block, const ProgramReporter& reporter);

// Merges a later stage's loose uniforms into `block`. Members are matched by name.
void merge_loose_uniforms(LinkedResource& block, const Resource& stage_block, const ProgramReporter& reporter);

// Assigns each resource its label, descriptor binding and slots, identically in every variant. Slots are assigned, and
// conflicts reported, only for the languages in `targets`.
void assign_slots(std::span<LinkedProgram> variants, const Project& project, std::span<const Target> targets,
                  Diagnostics& diagnostics);

// Checks the constants and samplers of `material` against the shader declarations, and stores them in `variants`. A
// name is reported as unknown only if no variant declares it.
void apply_material_values(const Material& material, std::span<LinkedProgram> variants, Diagnostics& diagnostics);

// Checks `value` against `type`, and writes its scalars to `output`.
void write_constant(const ConstantValue& value, const TypeLayout& type, std::span<double> output,
                    const std::function<ResolvedLocation()>& get_declaration_location, Diagnostics& diagnostics);

// Copies the default values and registers of the effect's parameters to the resources of `program`.
void apply_effect_parameters(const Effect& effect, LinkedProgram& program);

// Overrides the material's sampler settings with the effect's sampler states, as Direct3D overrides device state.
void apply_sampler_states(const Effect& effect, LinkedProgram& program);

// In Direct3D 9 syntax only samplers have slots, so the settings of a texture are copied to each sampler that uses it.
Material remap_texture_settings(Material material, const Effect& effect, const LinkedProgram& program);

}  // namespace lampc

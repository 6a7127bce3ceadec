#include "program/linked_module.h"

#include "ir/pass_manager.h"
#include "program/replace_struct_members.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Module;

// GLSL ES does not link a uniform whose precision differs between stages, so shared uniforms use full precision.
void remove_relaxed_precision(Module& module, const TypeLayout& type) {
    if (!type.is_struct()) return;
    for (const spirv::Instruction& global : module.get_globals()) {
        if (global.op == spv::OpTypeStruct && module.get_name(global.id) == type.struct_name)
            module.remove_decoration(global.id, spv::DecorationRelaxedPrecision);
    }
    for (const Member& member : type.members) remove_relaxed_precision(module, member.type);
}

void apply_linked_resources(Module& module, const LinkedProgram& program, const LinkedStage& stage) {
    for (size_t i = 0; i < stage.resource_indices.size(); ++i) {
        const auto& [variable, declared] = stage.compiled->interface.resources[i];
        const LinkedResource& resource = program.resources[stage.resource_indices[i]];
        if (resource.kind != ResourceKind::PushConstants) {
            module.set_decoration(variable, spv::DecorationDescriptorSet, resource.set);
            module.set_decoration(variable, spv::DecorationBinding, resource.binding);
        }
        if (resource.is_loose && !is_same_type(declared.layout, resource.layout, NameMatching::Compare))
            replace_struct_members(module, module.get_pointee_type(module[variable].type), resource.layout,
                                   MatchBy::Name);
        if (resource.stages.get_count() > 1) {
            module.remove_decoration(variable, spv::DecorationRelaxedPrecision);
            remove_relaxed_precision(module, declared.layout);
        }
    }
}

void apply_linked_variables(Module& module, const LinkedStage& stage) {
    for (const Id input : stage.dropped_inputs) module.remove_global(input);
    for (const auto* variables : {&stage.inputs, &stage.outputs}) {
        for (const StageVariable& variable : *variables) {
            if (variable.id != 0) decorate_variable(module, variable.id, variable);
        }
    }
}

}  // namespace

void decorate_variable(Module& module, Id id, const StageVariable& variable) {
    const Id type = module.strip_array_types(module.get_pointee_type(module[id].type));
    if (!variable.is_block || !module.find_member_decoration(type, 0, spv::DecorationLocation))
        module.set_decoration(id, spv::DecorationLocation, variable.location);
    constexpr std::pair<spv::Decoration, bool Interpolation::*> qualifiers[] = {
        {spv::DecorationFlat, &Interpolation::flat},
        {spv::DecorationNoPerspective, &Interpolation::no_perspective},
        {spv::DecorationCentroid, &Interpolation::centroid},
        {spv::DecorationSample, &Interpolation::sample},
    };
    for (const auto& [decoration, flag] : qualifiers) {
        module.remove_decoration(id, decoration);
        if (variable.is_block) module.remove_decoration(type, decoration);
        for (uint32_t i = 0; i < variable.interpolation.size(); ++i) {
            if (!(variable.interpolation[i].*flag)) continue;
            if (variable.is_block) {
                module.set_member_decoration(type, i, decoration);
            } else {
                module.set_decoration(id, decoration);
            }
            if (decoration == spv::DecorationSample) module.add_capability(spv::CapabilitySampleRateShading);
        }
    }
}

Module create_linked_module(const LinkedProgram& program, const LinkedStage& stage) {
    Module module(stage.compiled->module);
    spirv::PassManager passes(module);
    passes.run("apply_linked_resources", apply_linked_resources, program, stage);
    passes.run("apply_linked_variables", apply_linked_variables, stage);
    return module;
}

}  // namespace lampc

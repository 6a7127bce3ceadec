#include "backend/common/stage_plan.h"

#include <algorithm>

#include "backend/common/gl_names.h"

namespace lampc {
namespace {

void hash_slots(Hasher& hasher, const std::array<Slots, language_count>& language_slots) {
    for (const Slots& slots : language_slots) {
        for (const auto& slot : {slots.main, slots.sampler, slots.atomic_buffer}) {
            hasher.add(slot.has_value());
            if (slot) hasher.add(slot->kind, slot->index, slot->space);
        }
    }
}

void hash_variables(Hasher& hasher, const std::vector<StageVariable>& variables) {
    hasher.add(variables.size());
    for (const StageVariable& variable : variables) {
        hasher.add(variable.id, variable.gl_name, variable.location.value_or(0), variable.component, variable.is_block,
                   variable.invariant, variable.name, variable.index, variable.per_patch, variable.is_active);
        add_to_hash(hasher, variable.type);
        for (const Interpolation& interpolation : variable.interpolation) hasher.add(interpolation);
    }
}

}  // namespace

Digest StagePlan::compute_digest() const {
    Hasher hasher;
    hasher.add(stage, clip_space.depth ? static_cast<int>(*clip_space.depth) : -1,
               clip_space.y ? static_cast<int>(*clip_space.y) : -1);
    hasher.add(resources.size(), texture_pairs.size());
    for (const ResourcePlan& resource : resources) {
        hasher.add(resource.variable, resource.kind, resource.gl_name, resource.instance_name, resource.use,
                   resource.webgpu.type);
        hash_slots(hasher, resource.slots);
        add_to_hash(hasher, resource.stage_layout);
        add_to_hash(hasher, resource.gl_layout);
    }
    for (const TexturePairPlan& pair : texture_pairs) {
        hasher.add(pair.texture, pair.sampler, pair.gl_name);
        hash_slots(hasher, pair.slots);
    }
    hash_variables(hasher, inputs);
    hash_variables(hasher, outputs);
    return hasher.get_digest();
}

StagePlan create_stage_plan(const LinkedProgram& program, const LinkedStage& stage, ClipSpace clip_space) {
    StagePlan plan{
        .stage = stage.get_stage(), .inputs = stage.inputs, .outputs = stage.outputs, .clip_space = clip_space};
    const StageInterface& interface = stage.compiled->interface;
    for (size_t i = 0; i < interface.resources.size(); ++i) {
        const LinkedResource& resource = program.resources[stage.resource_indices[i]];
        const TypeLayout& stage_layout = resource.is_loose ? resource.layout : interface.resources[i].resource.layout;
        plan.resources.push_back({interface.resources[i].variable, resource.kind, resource.slots,
                                  get_stage_gl_name(resource, resource.gl_name, stage.get_stage()),
                                  get_stage_gl_name(resource, resource.gl_instance_name, stage.get_stage()),
                                  stage_layout, resource.has_common_layout ? resource.layout : stage_layout,
                                  resource.use});
        if (const Slots& slots = resource.get_slots(Language::Wgsl); slots.main)
            plan.resources.back().webgpu = get_binding_layout(resource, slots);
    }
    for (const TexturePair& stage_pair : interface.texture_pairs) {
        TexturePair pair{stage.resource_indices[stage_pair.texture]};
        if (stage_pair.sampler) pair.sampler = stage.resource_indices[*stage_pair.sampler];
        const LinkedResource& combined = *std::ranges::find(program.resources, pair, &LinkedResource::pair);
        plan.texture_pairs.push_back({interface.resources[stage_pair.texture].variable,
                                      stage_pair.sampler ? interface.resources[*stage_pair.sampler].variable : 0,
                                      combined.gl_name, combined.slots});
    }
    return plan;
}

}  // namespace lampc

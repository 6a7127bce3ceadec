#include "codegen/pass_merging.h"

#include <algorithm>
#include <map>

namespace lampc {
namespace {

void merge_variables(std::vector<StageVariable>& merged_list, const std::vector<StageVariable>& pass_list) {
    for (const StageVariable& variable : pass_list) {
        const auto iterator = std::ranges::find(merged_list, variable.name, &StageVariable::name);
        if (iterator == merged_list.end()) merged_list.push_back(variable);
    }
}

void merge_resources(std::vector<LinkedResource>& merged_list, const std::vector<LinkedResource>& pass_list) {
    std::map<std::string, size_t> indices;
    for (size_t i = 0; i < merged_list.size(); ++i) indices[merged_list[i].label] = i;
    const size_t initial_count = merged_list.size();
    for (const LinkedResource& resource : pass_list) {
        const auto [iterator, is_new] = indices.try_emplace(resource.label, merged_list.size());
        LinkedResource& merged_resource = is_new ? merged_list.emplace_back(resource) : merged_list[iterator->second];
        merged_resource.image.shadow |= resource.image.shadow;
        merged_resource.stages.add(resource.stages);
        merged_resource.active_stages.add(resource.active_stages);
    }
    // A texture pair stores indices into its pass's resources, which differ from the merged indices.
    for (size_t i = initial_count; i < merged_list.size(); ++i) {
        std::optional<TexturePair>& pair = merged_list[i].pair;
        if (pair) pair->texture = indices.at(pass_list[pair->texture].label);
        if (pair && pair->sampler) pair->sampler = indices.at(pass_list[*pair->sampler].label);
    }
}

}  // namespace

BuiltProgram merge_passes(const BuiltProgram& program) {
    BuiltProgram result{program.name, program.root, program.axes, {}, program.targets};
    result.effects = program.effects;
    for (const BuiltEffect& effect : program.effects) {
        LinkedProgram& merged_variant = result.variants.emplace_back(LinkedProgram{effect.variant});
        if (!program.shaders.empty()) result.shaders.emplace_back();
        for (size_t index = effect.first_program; index < effect.first_program + effect.program_count; ++index) {
            const LinkedProgram& pass = program.variants[index];
            merge_resources(merged_variant.resources, pass.resources);
            for (size_t i = merged_variant.stages.size(); i < pass.stages.size(); ++i) {
                merged_variant.stages.push_back(pass.stages[i]);
                if (!program.shaders.empty()) result.shaders.back().push_back(program.shaders[index][i]);
            }
            merge_variables(merged_variant.stages.front().inputs, pass.stages.front().inputs);
            if (pass.stages.size() > 1)
                merge_variables(merged_variant.stages.back().outputs, pass.stages.back().outputs);
        }
    }
    return result;
}

}  // namespace lampc

#include <algorithm>

#include <fmt/format.h>

#include "program/linker.h"

namespace lampc {
namespace {

// Returns 0 if the declarations are different resources, and otherwise a score that is higher for a closer match.
int compute_match_score(const Resource& existing, const Resource& declared) {
    if (existing.stages.has(declared.site.stage) || existing.is_loose != declared.is_loose) return 0;
    const bool same_name = existing.name == declared.name;
    if (existing.kind == ResourceKind::PushConstants || declared.kind == ResourceKind::PushConstants)
        return existing.kind == declared.kind ? 1 : 0;
    if (existing.explicit_binding && declared.explicit_binding) {
        const bool same_binding = existing.explicit_binding == declared.explicit_binding &&
                                  existing.explicit_set.value_or(0) == declared.explicit_set.value_or(0);
        return same_binding && existing.kind == declared.kind ? (same_name ? 3 : 2) : 0;
    }
    return same_name && is_block(existing.kind) == is_block(declared.kind) ? 1 : 0;
}

std::string describe_type(const Resource& resource) {
    const std::string length = !resource.array_length        ? ""
                               : *resource.array_length == 0 ? "[]"
                                                             : fmt::format("[{}]", *resource.array_length);
    return (is_block(resource.kind) ? std::string(describe_kind(resource.kind)) : resource.get_type_name()) + length;
}

void merge_resource(LinkedResource& existing, const Resource& declared, const ProgramReporter& reporter) {
    // glslang sets the depth flag of a separate texture only in stages that use it in a depth comparison.
    ImageType image = declared.image;
    if (declared.kind == ResourceKind::Texture) image.shadow = existing.image.shadow |= image.shadow;
    if (existing.kind != declared.kind || existing.image != image || existing.array_length != declared.array_length) {
        const std::string subject = existing.name == declared.name
                                        ? fmt::format("'{}'", declared.name)
                                        : fmt::format("binding {}", declared.explicit_binding.value_or(0));
        const std::string other_type =
            describe_type(existing) == describe_type(declared) ? "has a different format" : describe_type(existing);
        reporter.report_mismatch(Code::BindingConflict, declared.site, existing.site,
                                 fmt::format("{} is {} here, but {}", subject, describe_type(declared), other_type));
    } else if (declared.is_loose) {
        merge_loose_uniforms(existing, declared, reporter);
    } else if (is_block(declared.kind)) {
        merge_block(existing, declared, reporter);
    }
    if (!existing.explicit_binding) existing.explicit_binding = declared.explicit_binding;
    if (!existing.explicit_set) existing.explicit_set = declared.explicit_set;
    if (existing.instance_name.empty()) existing.instance_name = declared.instance_name;
    existing.readable |= declared.readable;
    existing.writable |= declared.writable;
    existing.atomic |= declared.atomic;
    existing.use.add(declared.use);
    existing.stages.add(declared.stages);
    existing.active_stages.add(declared.active_stages);
}

size_t add_resource(LinkedProgram& program, const Resource& declared, Diagnostics& diagnostics) {
    auto& resources = program.resources;
    const auto best_match = std::ranges::max_element(
        resources, {}, [&](const Resource& existing) { return compute_match_score(existing, declared); });
    if (best_match != resources.end() && compute_match_score(*best_match, declared) > 0) {
        merge_resource(*best_match, declared, {program, diagnostics});
        return best_match - resources.begin();
    }
    resources.push_back({declared});
    return resources.size() - 1;
}

void add_texture_pair(LinkedProgram& program, const LinkedStage& stage, TexturePair pair) {
    pair.texture = stage.resource_indices[pair.texture];
    if (pair.sampler) pair.sampler = stage.resource_indices[*pair.sampler];
    auto existing = std::ranges::find(program.resources, pair, &LinkedResource::pair);
    if (existing == program.resources.end()) {
        const LinkedResource& texture = program.resources[pair.texture];
        const std::string sampler_name = pair.sampler ? program.resources[*pair.sampler].name : "unsampled";
        LinkedResource combined{{ResourceKind::TexturePair, texture.name + '_' + sampler_name}};
        combined.site = texture.site;
        combined.array_length = texture.array_length;
        combined.image = texture.image;
        combined.pair = pair;
        existing = program.resources.insert(program.resources.end(), std::move(combined));
    }
    existing->stages.add(stage.get_stage());
    existing->active_stages.add(stage.get_stage());
}

void add_spec_constant(LinkedProgram& program, const SpecConstant& constant, Diagnostics& diagnostics) {
    const auto existing = std::ranges::find(program.spec_constants, constant.id, &SpecConstant::id);
    if (existing == program.spec_constants.end()) {
        program.spec_constants.insert(
            std::ranges::upper_bound(program.spec_constants, constant.id, {}, &SpecConstant::id), constant);
    } else if (existing->name == constant.name && existing->scalar != constant.scalar) {
        ProgramReporter{program, diagnostics}.report_mismatch(
            Code::BindingConflict, constant.site, existing->site,
            fmt::format("specialization constant {} is {} here, but {}", constant.id, get_info(constant.scalar).name,
                        get_info(existing->scalar).name));
    } else if (existing->name != constant.name || existing->default_value != constant.default_value) {
        // Specialization constant IDs are scoped to a stage, so different constants may have the same ID.
        program.spec_constants.insert(existing + 1, constant);
    }
}

}  // namespace

void link_resources(LinkedProgram& program, Diagnostics& diagnostics) {
    for (LinkedStage& stage : program.stages) {
        const StageInterface& interface = stage.compiled->interface;
        for (const StageResource& stage_resource : interface.resources)
            stage.resource_indices.push_back(add_resource(program, stage_resource.resource, diagnostics));
        for (const SpecConstant& constant : interface.spec_constants) add_spec_constant(program, constant, diagnostics);
    }
    for (const LinkedStage& stage : program.stages) {
        for (const TexturePair& pair : stage.compiled->interface.texture_pairs) add_texture_pair(program, stage, pair);
    }
}

}  // namespace lampc

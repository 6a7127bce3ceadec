#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "program/linker.h"
#include "program/packing.h"
#include "program/range_allocator.h"
#include "program/slot_limits.h"
#include "support/name_generator.h"

namespace lampc {
namespace {

// One resource, merged across all variants that declare it.
struct MergedResource {
    LinkedResource resource;
    // The first variant that declares it.
    const LinkedProgram* program;
    std::vector<LinkedResource*> copies;
    const BindingPin* pin = nullptr;
};

std::vector<MergedResource> merge_variant_resources(std::span<LinkedProgram> variants) {
    std::vector<MergedResource> resources;
    std::map<std::tuple<std::string_view, ResourceKind, bool, std::optional<uint32_t>, std::optional<uint32_t>>, size_t>
        indices;
    for (LinkedProgram& program : variants) {
        for (LinkedResource& resource : program.resources) {
            const auto [entry, is_new] = indices.try_emplace(
                {resource.name, resource.kind, resource.is_loose, resource.explicit_set, resource.explicit_binding},
                resources.size());
            if (is_new) resources.push_back({resource, &program, {}});
            MergedResource& merged = resources[entry->second];
            merged.copies.push_back(&resource);
            if (resource.array_length == 0U ||
                (merged.resource.array_length != 0U && resource.array_length > merged.resource.array_length)) {
                merged.resource.array_length = resource.array_length;
            }
            merged.resource.writable |= resource.writable;
            merged.resource.atomic |= resource.atomic;
            merged.resource.use.add(resource.use);
            merged.resource.stages.add(resource.stages);
        }
    }
    return resources;
}

// Returns a suffix that distinguishes `resource` within `group`, the resources that have its name.
std::string make_label_suffix(const Resource& resource, const std::vector<LinkedResource*>& group) {
    const std::string& instance = resource.instance_name;
    if (!instance.empty() && std::ranges::count(group, instance, &Resource::instance_name) == 1) return instance;
    if (!resource.explicit_binding) return std::string(get_info(resource.site.stage).extension);
    const uint32_t set = resource.explicit_set.value_or(0);
    return fmt::format("{}binding{}", set != 0 ? fmt::format("set{}_", set) : "", *resource.explicit_binding);
}

void assign_labels(std::vector<MergedResource>& resources) {
    std::map<std::string, std::vector<LinkedResource*>> groups;
    NameGenerator labels([](std::string_view base, size_t count) { return std::string(base).append(count, 'x'); });
    for (MergedResource& merged : resources) {
        groups[merged.resource.name].push_back(&merged.resource);
        labels.reserve(merged.resource.name);
    }
    for (const auto& [name, group] : groups) {
        for (LinkedResource* resource : group)
            resource->label =
                group.size() == 1 ? name : labels.generate(name + '_' + make_label_suffix(*resource, group));
    }
}

void resolve_pins(std::vector<MergedResource>& resources, const Project& project, Diagnostics& diagnostics) {
    for (MergedResource& merged : resources) {
        const LinkedResource& resource = merged.resource;
        const auto pin = project.bindings.find(resource.name);
        if (pin == project.bindings.end()) continue;
        merged.pin = &pin->second;
        const uint32_t set = resource.explicit_set.value_or(resource.explicit_binding ? 0 : merged.pin->set);
        const uint32_t binding = resource.explicit_binding.value_or(merged.pin->binding);
        if (set == merged.pin->set && binding == merged.pin->binding) continue;
        ProgramReporter{*merged.program, diagnostics}
            .report(
                Code::BindingConflict, resource.site,
                "'{}' is at set {}, binding {} here, but 'bindings' in the project file assigns it set {}, binding {}",
                resource.name, set, binding, merged.pin->set, merged.pin->binding)
            .add_note(merged.pin->location, "assigned here");
    }
}

void assign_bindings(std::vector<MergedResource>& resources, const Project& project) {
    std::map<uint32_t, RangeAllocator> sets;
    // A pinned binding is reserved even in programs without its resource, so the host can bind it once for all.
    for (const auto& [name, pin] : project.bindings) sets[pin.set].reserve(pin.binding, 1);
    for (const bool is_explicit : {true, false}) {
        for (MergedResource& merged : resources) {
            LinkedResource& resource = merged.resource;
            if (!resource.has_descriptor() || is_explicit != (resource.explicit_binding || merged.pin != nullptr))
                continue;
            resource.set = resource.explicit_set.value_or(merged.pin != nullptr ? merged.pin->set : 0);
            resource.binding = resource.explicit_binding ? *resource.explicit_binding
                               : merged.pin != nullptr   ? merged.pin->binding
                                                         : sets[resource.set].allocate(1);
            sets[resource.set].reserve(resource.binding, 1);
        }
    }
}

// Vulkan allows descriptor aliasing. Returns true for the forms of it that are likely to be intentional.
bool can_share_descriptor(const Resource& a, const Resource& b) {
    if (a.active_stages.empty() || b.active_stages.empty()) return true;
    if (a.kind == b.kind) return a.kind == ResourceKind::StorageBlock || (a.array_length && b.array_length);
    return std::minmax(a.kind, b.kind) == std::minmax(ResourceKind::Texture, ResourceKind::Sampler);
}

void check_bindings(const LinkedProgram& program, Diagnostics& diagnostics) {
    std::multimap<std::pair<uint32_t, uint32_t>, const LinkedResource*> resources_by_binding;
    for (const LinkedResource& resource : program.resources) {
        if (!resource.has_descriptor()) continue;
        const auto [first, last] = resources_by_binding.equal_range({resource.set, resource.binding});
        const auto conflict = std::find_if(
            first, last, [&](const auto& entry) { return !can_share_descriptor(*entry.second, resource); });
        if (conflict != last) {
            const Resource& other = *conflict->second;
            const std::string_view reason =
                other.kind != resource.kind ? "; in Vulkan, all resource types share one binding range" : "";
            ProgramReporter{program, diagnostics}
                .report(Code::BindingConflict, resource.site, "'{}' and '{}' are both at set {}, binding {}{}",
                        resource.name, other.name, resource.set, resource.binding, reason)
                .add_note(program.resolve_site(other.site), fmt::format("'{}' is declared here", other.name));
        }
        resources_by_binding.emplace(std::pair(resource.set, resource.binding), &resource);
    }
}

// Returns the slots that `resource` needs in `language`, all with index 0.
Slots get_required_slots(const Resource& resource, Language language) {
    const bool targets_gl = is_gl(language);
    const bool targets_hlsl = language == Language::Hlsl;
    const auto make_slots = [](SlotKind kind) { return Slots{Slot{kind}}; };
    const SlotKind hlsl_view_kind = resource.writable ? SlotKind::Storage : SlotKind::Texture;
    switch (resource.kind) {
        case ResourceKind::UniformBlock:
        case ResourceKind::PushConstants: return make_slots(SlotKind::Buffer);
        case ResourceKind::StorageBlock:
            return make_slots(targets_gl ? SlotKind::Storage : targets_hlsl ? hlsl_view_kind : SlotKind::Buffer);
        case ResourceKind::SampledTexture:
            if (targets_gl || resource.image.dimension == spv::DimBuffer) return make_slots(SlotKind::Texture);
            return {Slot{SlotKind::Texture}, Slot{SlotKind::Sampler}};
        case ResourceKind::Texture: return targets_gl ? Slots{} : make_slots(SlotKind::Texture);
        case ResourceKind::Sampler: return targets_gl ? Slots{} : make_slots(SlotKind::Sampler);
        case ResourceKind::Image:
            if (language == Language::Msl && resource.atomic)
                return {Slot{SlotKind::Texture}, std::nullopt, Slot{SlotKind::Buffer}};
            return make_slots(targets_gl ? SlotKind::Image : targets_hlsl ? hlsl_view_kind : SlotKind::Texture);
        case ResourceKind::SubpassInput: return make_slots(SlotKind::Texture);
        case ResourceKind::AccelerationStructure:
            return targets_gl ? Slots{} : make_slots(targets_hlsl ? SlotKind::Texture : SlotKind::Buffer);
        case ResourceKind::TexturePair: break;
    }
    return targets_gl ? make_slots(SlotKind::Texture) : Slots{};
}

// WebGPU uniform buffers require std140 strides, so a block with other strides is bound as a storage buffer.
SlotKind get_webgpu_slot_kind(const MergedResource& merged) {
    const ResourceKind kind = merged.resource.kind;
    if (!is_block(kind))
        return kind == ResourceKind::Sampler ? SlotKind::Sampler
               : kind == ResourceKind::Image ? SlotKind::Image
                                             : SlotKind::Texture;
    const bool is_std140 = std::ranges::none_of(merged.copies, [](const LinkedResource* copy) {
        return find_packing_violation(copy->layout, Packing::Std140).has_value();
    });
    return kind != ResourceKind::StorageBlock && is_std140 ? SlotKind::Buffer : SlotKind::Storage;
}

// Groups and bindings equal Vulkan's. A slot without a unique Vulkan binding gets the lowest free one in its group.
void assign_webgpu_slots(std::vector<MergedResource>& resources, const Project& project) {
    std::map<uint32_t, RangeAllocator> groups;
    std::vector<Slot*> unassigned;
    for (MergedResource& merged : resources) {
        LinkedResource& resource = merged.resource;
        if (resource.pair || resource.kind == ResourceKind::AccelerationStructure) continue;
        Slots& slots = resource.slots[static_cast<size_t>(Language::Wgsl)];
        slots.main = {get_webgpu_slot_kind(merged), resource.binding, resource.set};
        if (resource.has_descriptor() && groups[resource.set].is_free(resource.binding, 1)) {
            groups[resource.set].reserve(resource.binding, 1);
        } else {
            unassigned.push_back(&*slots.main);
        }
        if (resource.kind == ResourceKind::SampledTexture && !resource.image.multisampled)
            unassigned.push_back(&slots.sampler.emplace(Slot{SlotKind::Sampler, 0, resource.set}));
    }
    for (const auto& [name, pin] : project.bindings) groups[pin.set].reserve(pin.binding, 1);
    for (Slot* slot : unassigned) slot->index = groups[slot->space].allocate(1);
}

// Maps sets and bindings to the slots of one language. An explicit binding is used as the slot index if that is free
// and in range, so that adding a resource does not move others. Other resources get the lowest free slots.
class SlotAllocator {
public:
    SlotAllocator(Language language, std::span<const LinkedProgram> variants)
        : language_(language),
          limits_(get_slot_limits(language, language == Language::Essl ? 100 : get_info(language).default_version)) {
        if (language != Language::Hlsl) return;
        for (const LinkedProgram& program : variants) {
            // Direct3D 11 numbers a pixel shader's UAVs after its render targets.
            for (const StageVariable& output : program.get_fragment_outputs()) {
                get_allocator(SlotKind::Storage)
                    .reserve(0, output.location.value_or(0) + output.type.count_locations());
            }
            if (program.stages.front().compiled->interface.reads_workgroup_count)
                get_allocator(SlotKind::Buffer).reserve(hlsl_workgroup_count_slot, 1);
        }
    }

    // Returns the first resource whose pinned slot is already in use, or null.
    const MergedResource* allocate_slots(std::vector<MergedResource>& resources, bool preserve_bindings) {
        std::vector<Request> requests;
        for (MergedResource& merged : resources) {
            Slots& slots = merged.resource.slots[static_cast<size_t>(language_)] =
                get_required_slots(merged.resource, language_);
            for (std::optional<Slot>* slot : {&slots.main, &slots.sampler, &slots.atomic_buffer}) {
                if (*slot) requests.push_back({&merged, &**slot});
            }
        }
        std::ranges::stable_sort(requests, {}, [](const Request& request) {
            const MergedResource& merged = *request.merged;
            return std::tuple(merged.pin == nullptr, !merged.resource.has_descriptor(), merged.resource.set,
                              merged.resource.binding);
        });
        std::erase_if(requests,
                      [&](const Request& request) { return assign_explicit_slot(request, preserve_bindings); });
        for (const Request& request : requests) {
            const uint32_t count = request.merged->resource.get_slot_count();
            request.slot->index = get_allocator(request.slot->kind).allocate(count);
            has_overflow |= uint64_t{request.slot->index} + count > limits_.get_slot_count(request.slot->kind);
        }
        return pin_conflict_;
    }

    bool has_overflow = false;

private:
    struct Request {
        const MergedResource* merged;
        Slot* slot;
    };

    RangeAllocator& get_allocator(SlotKind kind) { return allocators_[static_cast<size_t>(kind)]; }

    bool assign_explicit_slot(const Request& request, bool preserve_bindings) {
        const LinkedResource& resource = request.merged->resource;
        const BindingPin* pin = request.merged->pin;
        Slot& slot = *request.slot;
        if (resource.array_length == 0U && language_ == Language::Hlsl) {
            slot.space = ++space_count_;
            return true;
        }
        if (pin == nullptr && (!preserve_bindings || (!resource.explicit_binding && !resource.preferred_slot)))
            return false;
        slot.index = pin != nullptr ? pin->slot : resource.preferred_slot.value_or(resource.binding);
        if (!get_allocator(slot.kind).is_free(slot.index, resource.get_slot_count())) {
            if (pin != nullptr && pin_conflict_ == nullptr) pin_conflict_ = request.merged;
            return false;
        }
        if (pin == nullptr && uint64_t{slot.index} + resource.get_slot_count() > limits_.get_slot_count(slot.kind))
            return false;
        get_allocator(slot.kind).reserve(slot.index, resource.get_slot_count());
        return true;
    }

    Language language_;
    SlotLimits limits_;
    std::array<RangeAllocator, slot_kind_count> allocators_;
    uint32_t space_count_ = 0;
    const MergedResource* pin_conflict_ = nullptr;
};

}  // namespace

void assign_slots(std::span<LinkedProgram> variants, const Project& project, std::span<const Target> targets,
                  Diagnostics& diagnostics) {
    const auto is_built = [&](Language language) {
        return std::ranges::find(targets, language, &Target::language) != targets.end();
    };
    std::vector<MergedResource> resources = merge_variant_resources(variants);
    assign_labels(resources);
    resolve_pins(resources, project, diagnostics);
    assign_bindings(resources, project);
    if (is_built(Language::Wgsl)) assign_webgpu_slots(resources, project);
    for (const LanguageInfo& language : get_languages()) {
        if (language.language == Language::Spirv || language.language == Language::Wgsl || !is_built(language.language))
            continue;
        SlotAllocator allocator(language.language, variants);
        const MergedResource* pin_conflict = allocator.allocate_slots(resources, true);
        // Preserved bindings can fragment the range so that an array no longer fits.
        if (allocator.has_overflow) SlotAllocator(language.language, variants).allocate_slots(resources, false);
        if (pin_conflict == nullptr) continue;
        const auto& [resource, program, copies, pin] = *pin_conflict;
        ProgramReporter{*program, diagnostics}
            .report(Code::BindingConflict, resource.site, "'{}' is assigned slot {}, which is already in use on {}",
                    resource.name, pin->slot, language.name)
            .add_note(pin->location, "assigned here; 'slot' sets the index for targets without descriptor sets");
    }
    for (const MergedResource& merged : resources) {
        for (LinkedResource* copy : merged.copies) {
            copy->label = merged.resource.label;
            copy->set = merged.resource.set;
            copy->binding = merged.resource.binding;
            copy->slots = merged.resource.slots;
            copy->use = merged.resource.use;
        }
    }
    if (!is_built(Language::Spirv)) return;
    for (const LinkedProgram& program : variants) check_bindings(program, diagnostics);
}

}  // namespace lampc

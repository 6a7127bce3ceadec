#include "codegen/header_model.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "codegen/target_binding.h"
#include "program/light_buffer.h"

namespace lampc {
namespace {

// One resource's instance in each variant, or null for a variant that does not declare it.
using VariantResources = std::vector<const LinkedResource*>;

Digest compute_layout_digest(const LinkedResource* block) {
    if (block == nullptr) return {};
    Hasher hasher;
    add_to_hash(hasher, block->layout);
    for (const Member& member : block->layout.members)
        hasher.add(fmt::format("{}", fmt::join(member.default_value, " ")));
    return hasher.get_digest();
}

// Appends constants whose names are `base_name` and a suffix.
struct ConstantGroup {
    HeaderIdentifiers& names;
    std::vector<HeaderConstant>& constants;
    std::string base_name;

    void add_constant(std::string_view suffix, HeaderConstant::Value value) const {
        constants.push_back({names.make_name(base_name, suffix), std::move(value)});
    }
};

WebGpuLayout build_webgpu_layout(const BuiltProgram& program, HeaderIdentifiers& names) {
    WebGpuLayout result{.groups_name = names.make_name(names.get_prefix(), "wgsl_bind_groups"),
                        .attributes_name = names.make_name(names.get_prefix(), "wgsl_attributes")};
    const auto add_entry = [&](const Slot& slot, const BindingLayout& layout, StageSet stages) {
        result.groups.resize(std::max<size_t>(result.groups.size(), slot.space + 1));
        result.groups[slot.space]
            .try_emplace(slot.index, WebGpuLayout::Entry{{}, layout})
            .first->second.visibility.add(stages);
    };
    for (const LinkedProgram& variant : program.variants) {
        for (const LinkedResource& resource : variant.resources) {
            const Slots& slots = resource.get_slots(Language::Wgsl);
            if (!slots.main || resource.active_stages.empty()) continue;
            add_entry(*slots.main, get_binding_layout(resource, slots), resource.active_stages);
            if (slots.sampler) add_entry(*slots.sampler, get_sampler_layout(resource), resource.active_stages);
        }
        for (const StageVariable& input : variant.get_vertex_inputs()) {
            const std::vector<VertexAttribute> attributes = get_vertex_attributes(input);
            for (size_t i = 0; i < attributes.size(); ++i)
                result.attributes.try_emplace(attributes.size() == 1 ? input.name : fmt::format("{}_{}", input.name, i),
                                              attributes[i]);
        }
    }
    return result;
}

class HeaderModelBuilder {
public:
    explicit HeaderModelBuilder(const BuiltProgram& program)
        : program_(program), names_(program.name), records_(names_) {}

    HeaderModel build_model() {
        HeaderModel model{.name = program_.name, .guard = names_.make_include_guard(names_.get_prefix())};
        std::vector<VariantResources> resources;
        std::map<std::string_view, size_t> indices;
        for (size_t i = 0; i < program_.variants.size(); ++i) {
            for (const LinkedResource& resource : program_.variants[i].resources) {
                const auto [iterator, is_new] = indices.try_emplace(resource.label, resources.size());
                if (is_new) resources.emplace_back(program_.variants.size());
                resources[iterator->second][i] = &resource;
            }
        }
        for (const VariantResources& resource : resources) model.sections.push_back(build_resource_section(resource));
        model.sections.push_back(build_variable_section("Vertex inputs", "in", &LinkedProgram::get_vertex_inputs));
        model.sections.push_back(
            build_variable_section("Fragment outputs", "out", &LinkedProgram::get_fragment_outputs));
        model.sections.push_back(build_spec_constant_section());
        model.sections.push_back(build_target_section());
        std::ranges::move(build_effect_sections(program_.effects, names_), std::back_inserter(model.sections));
        std::erase_if(model.sections,
                      [](const HeaderSection& section) { return section.blocks.empty() && section.constants.empty(); });
        if (!program_.axes.empty()) model.variants = build_variants();
        if (has_target(Language::Wgsl)) model.webgpu = build_webgpu_layout(program_, names_);
        model.identifiers = names_.list_names();
        return model;
    }

private:
    // Adds a constant if all `values` are equal, and otherwise a lookup function indexed by variant.
    void add_for_variants(HeaderSection& section, const std::string& base_name, const std::string& suffix,
                          std::vector<uint32_t> values) {
        if (std::ranges::min(values) == std::ranges::max(values)) {
            ConstantGroup{names_, section.constants, base_name}.add_constant(suffix, values.front());
        } else {
            section.tables.push_back({names_.make_name(base_name, suffix + "_in"), std::move(values)});
        }
    }

    std::string make_base_name(std::string_view name) const { return fmt::format("{}_{}", names_.get_prefix(), name); }

    HeaderSection build_resource_section(const VariantResources& instances) {
        const LinkedResource& resource =
            **std::ranges::find_if(instances, [](const LinkedResource* candidate) { return candidate != nullptr; });
        const std::string base_name = make_base_name(resource.label);
        HeaderSection section{
            fmt::format("{}: {}", resource.name,
                        is_block(resource.kind) ? describe_kind(resource.kind) : resource.get_type_name())};
        if (is_block(resource.kind)) add_layouts(resource.label, instances, section);
        if (resource.array_length) {
            std::vector<uint32_t> counts;
            for (const LinkedResource* instance : instances)
                counts.push_back(instance != nullptr ? instance->array_length.value_or(1) : 0);
            add_for_variants(section, base_name, "count", std::move(counts));
        }
        for (const TargetVersion& target : program_.targets)
            add_slots(instances, resource, target,
                      {names_, section.constants, base_name + '_' + target.target.get_name()});
        if (const auto& settings = resource.sampler_settings) {
            const ConstantGroup group{names_, section.constants, base_name};
            for (const auto& [key, text] : format_sampler_settings(*settings, program_.root))
                group.add_constant(key, text);
            group.add_constant("max_anisotropy", static_cast<int64_t>(settings->max_anisotropy));
        }
        return section;
    }

    static void add_slots(const VariantResources& instances, const LinkedResource& resource,
                          const TargetVersion& target, const ConstantGroup& group) {
        if (target.target.language == Language::Spirv) {
            if (!resource.has_descriptor()) return;
            group.add_constant("set", resource.set);
            group.add_constant("binding", resource.binding);
            return;
        }
        if (target.target.language == Language::Wgsl) {
            const Slots& slots = resource.get_slots(Language::Wgsl);
            if (slots.main) group.add_constant("group", slots.main->space);
            if (slots.main) group.add_constant("binding", slots.main->index);
            if (slots.sampler) group.add_constant("sampler_binding", slots.sampler->index);
            return;
        }
        // Variants have the same slots, but their GL block declarations can differ.
        std::set<std::string> emitted_suffixes;
        const auto add_once = [&](const std::string& suffix, const auto& value) {
            if (emitted_suffixes.insert(suffix).second) group.add_constant(suffix, value);
        };
        for (const LinkedResource* instance : instances) {
            if (instance == nullptr) continue;
            const TargetBinding binding = compute_target_binding(*instance, target);
            const Slots& slots = binding.slots;
            if (slots.main) add_once("slot", slots.main->index);
            if (slots.main && slots.main->space != 0) add_once("space", slots.main->space);
            if (slots.sampler) add_once("sampler_slot", slots.sampler->index);
            if (slots.sampler && slots.sampler->space != 0) add_once("sampler_space", slots.sampler->space);
            if (slots.atomic_buffer) add_once("atomic_buffer_slot", slots.atomic_buffer->index);
            const std::string suffix = binding.plain_uniforms ? "uniform" : "name";
            for (const auto& [stage, name] : binding.gl_names)
                add_once(stage ? fmt::format("{}_{}", get_info(*stage).key, suffix) : suffix, name);
        }
    }

    // Returns the indices of the axes that affect a block's layout or default values.
    std::vector<size_t> find_layout_axes(const std::vector<Digest>& layouts) const {
        // The digest is zero for a variant without the block.
        const Digest largest = *std::ranges::max_element(layouts);
        if (std::ranges::all_of(layouts, [&](const Digest& layout) { return layout == largest || layout == Digest{}; }))
            return {};
        std::vector<size_t> axes;
        size_t stride = layouts.size();
        for (size_t axis = 0; axis < program_.axes.size(); ++axis) {
            stride /= program_.axes[axis].values.size();
            bool affects_layout = false;
            for (size_t i = 0; i < layouts.size(); ++i)
                affects_layout |=
                    program_.variants[i].variant.value_indices[axis] > 0 && layouts[i] != layouts[i - stride];
            if (affects_layout) axes.push_back(axis);
        }
        return axes;
    }

    void add_layouts(const std::string& label, const VariantResources& instances, HeaderSection& section) {
        std::vector<Digest> layouts;
        std::ranges::transform(instances, std::back_inserter(layouts), compute_layout_digest);
        const std::vector<size_t> axes = find_layout_axes(layouts);
        std::set<std::string> emitted_names;
        std::map<Digest, size_t> indices;
        VariantTable sizes;
        for (size_t i = 0; i < instances.size(); ++i) {
            sizes.values.push_back(instances[i] != nullptr ? instances[i]->get_block_size() : 0);
            std::string name = label;
            for (const size_t axis : axes) {
                const std::string& value = program_.axes[axis].values[program_.variants[i].variant.value_indices[axis]];
                name += fmt::format("_{}_{}", program_.axes[axis].name.value, format_variant_value(value));
            }
            if (instances[i] == nullptr || !emitted_names.insert(name).second) continue;
            const auto [iterator, is_new] = indices.try_emplace(layouts[i], section.blocks.size());
            name = names_.make_name(names_.get_prefix(), name);
            if (is_new) {
                section.blocks.push_back(build_block(name, *instances[i]));
            } else {
                section.blocks[iterator->second].aliases.push_back(name);
            }
        }
        if (program_.axes.empty()) return;
        sizes.function = names_.make_name(make_base_name(label), "size_in");
        section.tables.push_back(std::move(sizes));
    }

    HeaderBlock build_block(const std::string& name, const LinkedResource& resource) {
        HeaderBlock block{name};
        records_.add_block(name, resource.layout, resource.get_block_size(), block.records);
        const ConstantGroup group{names_, block.constants, name};
        group.add_constant("size", resource.get_block_size());
        for (const Member& member : resource.layout.members) {
            group.add_constant(member.name + "_offset", member.offset);
            if (!member.type.is_array()) continue;
            const Dimension& dimension = member.type.dimensions.front();
            if (dimension.count != 0) group.add_constant(member.name + "_count", dimension.count);
            group.add_constant(member.name + "_stride", dimension.stride);
        }
        if (const auto capacity = get_light_capacity(resource)) {
            block.add_light_function = names_.make_name(name, "add");
            block.light_capacity = *capacity;
        }
        if (resource.kind != ResourceKind::StorageBlock) {
            block.defaults_function = names_.make_name(name, "defaults");
            block.defaults = collect_default_scalars(resource.layout);
        }
        return block;
    }

    bool has_target(Language language) const {
        return std::ranges::any_of(program_.targets,
                                   [&](const TargetVersion& target) { return target.target.language == language; });
    }

    HeaderSection build_variable_section(std::string title, const std::string& direction,
                                         std::span<const StageVariable> (LinkedProgram::*get_variables)() const) {
        HeaderSection section{std::move(title)};
        std::set<std::string_view> emitted_names;
        for (const LinkedProgram& variant : program_.variants) {
            for (const StageVariable& variable : (variant.*get_variables)()) {
                if (!emitted_names.insert(variable.name).second) continue;
                const ConstantGroup group{names_, section.constants, make_base_name(direction + '_' + variable.name)};
                group.add_constant("location", variable.location.value_or(0));
                if (direction != "in") continue;
                if (has_target(Language::Glsl) || has_target(Language::Essl))
                    group.add_constant("gl_name", variable.gl_name);
                if (!has_target(Language::Hlsl)) continue;
                group.add_constant("hlsl_semantic", std::string(hlsl_attribute_semantic));
                group.add_constant("hlsl_semantic_index", variable.location.value_or(0));
            }
        }
        return section;
    }

    bool has_common_default(const SpecConstant& constant) const {
        const auto has_same_default = [&](const SpecConstant& other) {
            return other.name != constant.name || other.id != constant.id ||
                   other.default_value == constant.default_value;
        };
        return std::ranges::all_of(program_.variants, [&](const LinkedProgram& variant) {
            return std::ranges::all_of(variant.spec_constants, has_same_default);
        });
    }

    HeaderSection build_spec_constant_section() {
        HeaderSection section{"Specialization constants"};
        std::set<std::pair<uint32_t, std::string_view>> emitted_keys;
        for (const LinkedProgram& variant : program_.variants) {
            for (const SpecConstant& constant : variant.spec_constants) {
                if (!emitted_keys.emplace(constant.id, constant.name).second) continue;
                const std::string name = constant.name.empty() ? fmt::format("constant{}", constant.id) : constant.name;
                const ConstantGroup group{names_, section.constants, make_base_name(name)};
                group.add_constant("constant_id", constant.id);
                if (!has_common_default(constant)) continue;
                if (get_info(constant.scalar).is_float) {
                    group.add_constant("default", constant.default_value);
                } else {
                    group.add_constant("default", static_cast<int64_t>(constant.default_value));
                }
            }
        }
        return section;
    }

    HeaderSection build_target_section() {
        HeaderSection section{"Targets and entry points"};
        const LinkedProgram& first = program_.variants.front();
        for (size_t i = 0; i < program_.targets.size(); ++i) {
            const TargetVersion& target = program_.targets[i];
            const ConstantGroup group{names_, section.constants, make_base_name(target.target.get_name())};
            group.add_constant("version", target.version);
            for (size_t stage = 0; stage < first.stages.size(); ++stage) {
                group.add_constant(fmt::format("{}_entry", get_info(first.stages[stage].get_stage()).key),
                                   program_.shaders[0][stage][i]->entry_point);
            }
            for (const ReservedSlot& slot : reserved_slots) {
                if (is_slot_used(slot, i)) group.add_constant(slot.key, slot.index);
            }
            if (target.target.language == Language::Msl && !first.get_vertex_inputs().empty())
                group.add_constant("first_vertex_buffer_slot", msl_first_vertex_buffer_slot);
        }
        if (first.find_stage(Stage::Compute) != nullptr) add_workgroup_size(section);
        const ConstantGroup group{names_, section.constants, names_.get_prefix()};
        if (!program_.axes.empty()) group.add_constant("variant_count", static_cast<int64_t>(program_.variants.size()));
        return section;
    }

    bool is_slot_used(const ReservedSlot& slot, size_t target_index) const {
        for (const auto& stages : program_.shaders) {
            for (size_t i = 0; i < std::min(stages.size(), program_.variants.front().stages.size()); ++i) {
                if (stages[i][target_index].get()->*slot.is_used) return true;
            }
        }
        return false;
    }

    void add_workgroup_size(HeaderSection& section) {
        for (size_t axis = 0; axis < 3; ++axis) {
            std::vector<uint32_t> sizes;
            for (const LinkedProgram& variant : program_.variants)
                sizes.push_back(variant.stages.front().compiled->interface.workgroup_size[axis]);
            add_for_variants(section, names_.get_prefix(), fmt::format("workgroup_size_{}", "xyz"[axis]),
                             std::move(sizes));
        }
    }

    HeaderVariants build_variants() {
        HeaderVariants result{.axes = program_.axes,
                              .index_function = names_.make_name(names_.get_prefix(), "variant"),
                              .name_function = names_.make_name(names_.get_prefix(), "variant_name")};
        for (const LinkedProgram& variant : program_.variants) result.names.push_back(variant.variant.name);
        return result;
    }

    const BuiltProgram& program_;
    HeaderIdentifiers names_;
    RecordBuilder records_;
};

}  // namespace

HeaderModel build_header_model(const BuiltProgram& program) { return HeaderModelBuilder(program).build_model(); }

}  // namespace lampc

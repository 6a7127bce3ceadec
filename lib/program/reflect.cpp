#include "program/reflect.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <spirv_cross.hpp>

#include "ir/opcodes.h"
#include "ir/pass_manager.h"
#include "program/spirv_types.h"
#include "support/limits.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;
using Storage = Declarations::Storage;

constexpr std::string_view loose_block_name = "Uniforms";

class Reflector {
public:
    Reflector(Stage stage, const Declarations& declarations, spirv::Module& module, CompiledStage& compiled)
        : stage_(stage),
          declarations_(declarations),
          module_(module),
          interface_(compiled.interface),
          diagnostics_(compiled.diagnostics),
          types_(module_, stage) {}

    void reflect_module() {
        interface_.stage = stage_;
        const spirv::DefUse def_use(module_);
        mark_used_variables(def_use);
        for (const Instruction& global : module_.get_globals()) {
            if (global.op == spv::OpVariable) read_variable(global);
            if (global.op >= spv::OpSpecConstantTrue && global.op <= spv::OpSpecConstant) read_spec_constant(global);
        }
        // glslang orders variables by first use, but slots are assigned in declaration order.
        std::ranges::stable_sort(interface_.resources, {},
                                 [](const StageResource& entry) { return entry.resource.site.token; });
        for (auto* variables : {&interface_.inputs, &interface_.outputs})
            std::ranges::stable_sort(*variables, {}, [](const StageVariable& variable) { return variable.site.token; });
        std::map<Id, ResourceUse> uses = collect_resource_uses(def_use);
        for (StageResource& declared : interface_.resources) declared.resource.use = uses[declared.variable];
        read_workgroup_size();
        spirv::PassManager(module_).run("extract_defaults", [&](spirv::Module&) { extract_defaults(); });
        collect_texture_pairs();
    }

private:
    void mark_used_variables(const spirv::DefUse& def_use) {
        is_used_.resize(module_.get_id_bound());
        is_atomic_.resize(module_.get_id_bound());
        for (const Instruction& instruction : module_.get_instructions()) {
            for (const Id pointer : get_pointer_operands(instruction)) {
                if (pointer < is_used_.size()) is_used_[pointer] = true;
            }
            if (instruction.op == spv::OpImageTexelPointer) is_atomic_[def_use.get_root(instruction[0])] = true;
        }
    }

    const Declaration* find_variable_declaration(const std::string& name) const {
        const auto entry = declarations_.variables.find(name);
        return entry != declarations_.variables.end() ? &entry->second : nullptr;
    }

    const Declaration* find_block_declaration(Storage storage, const std::string& name) const {
        const auto entry = declarations_.blocks.find({storage, name});
        return entry != declarations_.blocks.end() ? &entry->second : nullptr;
    }

    Site get_site(const Declaration* declaration) const {
        return {stage_, declaration != nullptr ? declaration->token : no_index};
    }

    TypeLayout read_type(Id id, const Declaration* declaration) {
        try {
            return types_.read_type(id, declaration);
        } catch (const TypeTooLargeError&) {
            diagnostics_.push_back({Code::Limit, get_site(declaration).token,
                                    fmt::format("this type exceeds the limit of {} MiB or {} members",
                                                limits::block_bytes >> 20, limits::block_members)});
            return {};
        }
    }

    void read_variable(const Instruction& variable) {
        switch (variable[0]) {
            case spv::StorageClassInput:
            case spv::StorageClassOutput: read_stage_variable(variable); break;
            case spv::StorageClassUniform:
            case spv::StorageClassUniformConstant:
            case spv::StorageClassStorageBuffer:
            case spv::StorageClassPushConstant: read_resource(variable); break;
            default: read_non_interface_variable(variable);
        }
    }

    void read_non_interface_variable(const Instruction& variable) {
        const Declaration* declaration = find_variable_declaration(module_.get_name(variable.id));
        module_.get_mutable_global(variable.id).line = get_site(declaration).token;
        if (variable[0] != spv::StorageClassWorkgroup || !is_used_[variable.id]) return;
        interface_.shared_bytes += read_type(module_.get_pointee_type(variable.type), declaration).get_unpadded_size();
        interface_.shared_site = get_site(declaration);
    }

    Interpolation read_interpolation(Id variable, Id block, std::optional<uint32_t> member) const {
        const auto has_decoration = [&](spv::Decoration decoration) {
            return module_.find_decoration(variable, decoration) ||
                   (member && module_.find_member_decoration(block, *member, decoration));
        };
        return {has_decoration(spv::DecorationFlat), has_decoration(spv::DecorationNoPerspective),
                has_decoration(spv::DecorationCentroid), has_decoration(spv::DecorationSample)};
    }

    void read_stage_variable(const Instruction& instruction) {
        const Id id = instruction.id;
        const Id type = module_.get_pointee_type(instruction.type);
        const Id base = module_.strip_array_types(type);
        const bool is_input = instruction[0] == spv::StorageClassInput;
        if (const auto builtin = module_.find_decoration(id, spv::DecorationBuiltIn)) {
            if (builtin == spv::BuiltInNumWorkgroups && is_used_[id]) interface_.reads_workgroup_count = true;
            return;
        }
        if (module_.find_member_decoration(base, 0, spv::DecorationBuiltIn)) return;

        StageVariable variable{.id = id,
                               .is_block = module_.find_decoration(base, spv::DecorationBlock).has_value(),
                               .is_active = is_used_[id]};
        variable.name = module_.get_name(variable.is_block ? base : id);
        const Declaration* declaration =
            variable.is_block ? find_block_declaration(is_input ? Storage::In : Storage::Out, variable.name)
                              : find_variable_declaration(variable.name);
        variable.site = get_site(declaration);
        variable.type = read_type(type, declaration);
        variable.location = module_.find_decoration(id, spv::DecorationLocation);
        if (!variable.location) variable.location = module_.find_member_decoration(base, 0, spv::DecorationLocation);
        variable.invariant = module_.find_decoration(id, spv::DecorationInvariant).has_value();
        variable.component = module_.find_decoration(id, spv::DecorationComponent).value_or(0);
        variable.index = module_.find_decoration(id, spv::DecorationIndex).value_or(0);
        variable.per_patch = module_.find_decoration(id, spv::DecorationPatch) ||
                             module_.find_member_decoration(base, 0, spv::DecorationPatch);
        const bool per_vertex = stage_ == Stage::TessControl || (is_input && is_intermediate_stage(stage_)) ||
                                module_.find_decoration(id, spv::DecorationPerVertexKHR);
        if (per_vertex && !variable.per_patch && variable.type.is_array())
            variable.type = variable.type.get_element_type();
        if (!variable.is_block) variable.interpolation.push_back(read_interpolation(id, base, std::nullopt));
        for (uint32_t i = 0; variable.is_block && i < variable.type.members.size(); ++i)
            variable.interpolation.push_back(read_interpolation(id, base, i));
        module_.get_mutable_global(id).line = variable.site.token;
        (is_input ? interface_.inputs : interface_.outputs).push_back(std::move(variable));
    }

    void read_resource(const Instruction& variable) {
        const Id type = module_.get_pointee_type(variable.type);
        const Instruction& base = module_[module_.strip_array_types(type)];
        Resource resource{.name = module_.get_name(variable.id), .atomic = is_atomic_[variable.id]};
        const Declaration* declaration = find_variable_declaration(resource.name);
        if (base.op == spv::OpTypeStruct && variable[0] != spv::StorageClassUniformConstant) {
            declaration = read_block(variable, base, resource);
        } else if (!read_opaque_type(variable.id, base, resource)) {
            diagnostics_.push_back(
                {Code::ShaderError, get_site(declaration).token,
                 "a sampler in a nested struct or an image in any struct must be a separate uniform"});
        }
        if (type != base.id) {
            resource.array_length = 1;
            for (const Dimension& dimension : read_type(type, nullptr).dimensions)
                *resource.array_length *= dimension.count;
        }
        if (!resource.is_loose) resource.site = get_site(declaration);
        if (declaration != nullptr && declaration->has_explicit_set)
            resource.explicit_set = module_.find_decoration(variable.id, spv::DecorationDescriptorSet);
        if (declaration != nullptr && declaration->has_explicit_binding)
            resource.explicit_binding = module_.find_decoration(variable.id, spv::DecorationBinding);
        resource.stages.add(stage_);
        if (is_used_[variable.id]) resource.active_stages.add(stage_);
        module_.get_mutable_global(variable.id).line = resource.site.token;
        interface_.resources.push_back({variable.id, std::move(resource)});
    }

    const Declaration* read_block(const Instruction& variable, const Instruction& block, Resource& resource) {
        const bool is_storage = variable[0] == spv::StorageClassStorageBuffer ||
                                module_.find_decoration(block.id, spv::DecorationBufferBlock);
        resource.kind = is_storage                                     ? ResourceKind::StorageBlock
                        : variable[0] == spv::StorageClassPushConstant ? ResourceKind::PushConstants
                                                                       : ResourceKind::UniformBlock;
        resource.instance_name = std::exchange(resource.name, module_.get_name(block.id));
        if (resource.name == loose_block_marker) {
            read_loose_block(block, resource);
            return nullptr;
        }
        const Declaration* declaration =
            find_block_declaration(is_storage ? Storage::Buffer : Storage::Uniform, resource.name);
        resource.layout = read_type(block.id, declaration);
        const auto is_missing_on_any_member = [&](spv::Decoration decoration) {
            for (uint32_t i = 0; i < block.operands.size(); ++i) {
                if (!module_.find_member_decoration(block.id, i, decoration))
                    return !module_.find_decoration(variable.id, decoration);
            }
            return false;
        };
        resource.writable = is_storage && is_missing_on_any_member(spv::DecorationNonWritable);
        resource.readable = is_missing_on_any_member(spv::DecorationNonReadable);
        return declaration;
    }

    void read_loose_block(const Instruction& block, Resource& resource) {
        std::vector<Declaration> members;
        for (uint32_t i = 0; i < block.operands.size(); ++i) {
            const Declaration* member = find_variable_declaration(module_.get_member_name(block.id, i));
            members.push_back(member != nullptr ? *member : Declaration{});
        }
        const Declaration block_declaration{.token = members.front().token, .members = &members};
        resource.is_loose = true;
        resource.site = get_site(&block_declaration);
        resource.layout = read_type(block.id, &block_declaration);
        resource.layout.struct_name = resource.name = loose_block_name;
        module_.set_name(block.id, loose_block_name);
    }

    bool read_opaque_type(Id variable, const Instruction& type, Resource& resource) const {
        if (type.op == spv::OpTypeSampler || type.op == spv::OpTypeAccelerationStructureKHR) {
            resource.kind = type.op == spv::OpTypeSampler ? ResourceKind::Sampler : ResourceKind::AccelerationStructure;
            return true;
        }
        const Instruction& image = type.op == spv::OpTypeSampledImage ? module_[type[0]] : type;
        if (image.op != spv::OpTypeImage) return false;
        resource.image = {static_cast<spv::Dim>(image[1]),
                          get_scalar_kind(module_[image[0]]),
                          image[3] != 0,
                          image[4] != 0,
                          image[2] == 1,
                          static_cast<spv::ImageFormat>(image[6])};
        if (resource.image.dimension == spv::DimSubpassData) {
            resource.kind = ResourceKind::SubpassInput;
            resource.attachment_index =
                module_.find_decoration(variable, spv::DecorationInputAttachmentIndex).value_or(0);
        } else if (is_storage_image(image)) {
            resource.kind = ResourceKind::Image;
            resource.writable = !module_.find_decoration(variable, spv::DecorationNonWritable);
            resource.readable = !module_.find_decoration(variable, spv::DecorationNonReadable);
        } else {
            resource.kind = type.op == spv::OpTypeSampledImage ? ResourceKind::SampledTexture : ResourceKind::Texture;
        }
        return true;
    }

    void read_spec_constant(const Instruction& constant) {
        const auto id = module_.find_decoration(constant.id, spv::DecorationSpecId);
        if (!id) return;
        const std::string name = module_.get_name(constant.id);
        SpecConstant spec_constant{*id, name, get_scalar_kind(module_[constant.type]),
                                   types_.read_constant(constant.id).value_or(std::vector{0.0})[0],
                                   get_site(find_variable_declaration(name))};
        // The workgroup size may duplicate a named constant as an unnamed one.
        const auto existing = std::ranges::find(interface_.spec_constants, *id, &SpecConstant::id);
        if (existing == interface_.spec_constants.end()) {
            interface_.spec_constants.push_back(std::move(spec_constant));
        } else if (existing->name.empty()) {
            *existing = std::move(spec_constant);
        }
    }

    void read_workgroup_size() {
        for (const Instruction& mode : module_.preamble) {
            for (size_t axis = 0; axis < 3; ++axis) {
                if (mode.op == spv::OpExecutionMode && mode[1] == spv::ExecutionModeLocalSize) {
                    interface_.workgroup_size[axis] = mode[2 + axis];
                } else if (mode.op == spv::OpExecutionModeId && mode[1] == spv::ExecutionModeLocalSizeId) {
                    interface_.workgroup_size[axis] = module_.get_constant_int(mode[2 + axis]).value_or(1);
                }
            }
        }
    }

    void extract_defaults() {
        const auto block = std::ranges::find_if(interface_.resources,
                                                [](const StageResource& entry) { return entry.resource.is_loose; });
        if (block == interface_.resources.end()) return;
        std::map<std::string, Id> initializers;
        for (const Instruction& name : module_.names) {
            if (name.op == spv::OpName && name.get_string(1).starts_with(default_value_prefix))
                initializers[name.get_string(1).substr(default_value_prefix.size())] = name[0];
        }
        for (Member& member : block->resource.layout.members) {
            if (initializers.contains(member.name)) extract_default(initializers[member.name], member);
        }
    }

    void extract_default(Id variable, Member& member) {
        Id value = module_[variable].operands.size() > 1 ? module_[variable][1] : 0;
        module_.erase_instructions([&](const Instruction& instruction) {
            const bool is_initializer = instruction.op == spv::OpStore && instruction[0] == variable;
            if (is_initializer) value = instruction[1];
            return is_initializer;
        });
        module_.remove_global(variable);
        if (auto scalars = types_.read_constant(value)) {
            member.default_value = std::move(*scalars);
        } else {
            diagnostics_.push_back({Code::ShaderError, member.site.token,
                                    fmt::format("the initializer of uniform '{}' must be a constant", member.name)});
        }
    }

    void collect_texture_pairs() {
        const auto& resources = interface_.resources;
        if (std::ranges::none_of(
                resources, [](const StageResource& entry) { return entry.resource.kind == ResourceKind::Texture; }))
            return;
        const auto find_resource_index = [&](Id variable) -> std::optional<size_t> {
            const auto entry = std::ranges::find(resources, variable, &StageResource::variable);
            if (entry == resources.end()) return std::nullopt;
            return entry - resources.begin();
        };
        try {
            spirv_cross::Compiler compiler(module_.assemble());
            compiler.build_dummy_sampler_for_combined_images();
            compiler.build_combined_image_samplers();
            for (const auto& pair : compiler.get_combined_image_samplers()) {
                if (const auto texture = find_resource_index(pair.image_id))
                    interface_.texture_pairs.push_back({*texture, find_resource_index(pair.sampler_id)});
            }
        } catch (const spirv_cross::CompilerError&) {
            // Only GL needs the pairs, and its back end reports the same error.
            interface_.texture_pairs.clear();
        }
    }

    Stage stage_;
    const Declarations& declarations_;
    spirv::Module& module_;
    StageInterface& interface_;
    std::vector<StageDiagnostic>& diagnostics_;
    TypeReader types_;
    // Indexed by id.
    std::vector<bool> is_used_;
    std::vector<bool> is_atomic_;
};

}  // namespace

void reflect_stage(Stage stage, const Declarations& declarations, spirv::Module& module, CompiledStage& compiled) {
    Reflector(stage, declarations, module, compiled).reflect_module();
}

}  // namespace lampc

// The HLSL back end. A constant buffer accepts explicit offsets for its direct members, but packs nested structs by
// Direct3D's rules, so those get padding members. Direct3D matches varyings by register, so the pixel shader's input
// declares every vertex output.

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <spirv_hlsl.hpp>

#include "backend/common/identifiers.h"
#include "backend/common/passes.h"
#include "backend/common/spirv_cross.h"
#include "backend/hlsl/passes.h"
#include "program/linked_module.h"
#include "program/packing.h"
#include "program/replace_struct_members.h"
#include "program/slot_limits.h"
#include "program/spirv_types.h"
#include "support/name_generator.h"

namespace lampc {
namespace {

using spirv::Id;

bool is_constant_buffer(ResourceKind kind) {
    return kind == ResourceKind::UniformBlock || kind == ResourceKind::PushConstants;
}

void check_hlsl(const LinkedProgram& program, Target target, uint32_t /*version*/, Diagnostics& diagnostics) {
    for (const LinkedResource& resource : program.resources) {
        if (!is_constant_buffer(resource.kind) || resource.active_stages.empty()) continue;
        constexpr uint32_t max_constant_buffer_size = 65536;
        if (resource.get_block_size() > max_constant_buffer_size) {
            program.add_diagnostic(
                Code::TargetLimit, resource.site,
                fmt::format("'{}' is {} bytes, but a constant buffer on {} is limited to {} bytes", resource.name,
                            resource.get_block_size(), target.get_name(), max_constant_buffer_size),
                diagnostics);
        }
        if (const auto mismatch = find_packing_violation(resource.layout, Packing::ConstantBuffer)) {
            program.add_diagnostic(Code::TargetLayout, mismatch->site,
                                   fmt::format("{} cannot lay out '{}': {}; use vec4, or declare the block std140",
                                               target.get_name(), resource.name, mismatch->description),
                                   diagnostics);
        }
    }
}

// `has_explicit_offsets` is true for the cbuffer itself, whose members have packoffset.
void pad_struct(spirv::CopyOnWriteModule& module, std::set<Id>& visited, Id structure, const TypeLayout& type,
                bool has_explicit_offsets, uint32_t min_size = 0) {
    if (!visited.insert(structure).second) return;
    for (size_t i = 0; i < type.members.size(); ++i) {
        if (!type.members[i].type.is_struct()) continue;
        const TypeLayout element = type.members[i].type.strip_arrays();
        const Id member_struct = module->strip_array_types((*module)[structure][i]);
        // Direct3D packs the next member into a struct's last register, but SPIRV-Cross assumes that register is full.
        pad_struct(module, visited, member_struct, element, false, round_up(element.get_size(), 16));
        // SPIRV-Cross treats structs with the same name as one type, even if their matrix layouts differ.
        if (element.has_row_major()) module.get_mutable().set_name(member_struct, element.struct_name + "_by_rows");
    }
    const TypeLayout padded_type =
        insert_padding(type, has_explicit_offsets ? Packing::Std140 : Packing::ConstantBuffer, min_size);
    if (!is_same_type(type, padded_type, NameMatching::Compare))
        replace_struct_members(module.get_mutable(), structure, padded_type, MatchBy::Offset);
}

void pad_constant_buffers(spirv::CopyOnWriteModule& module, const StagePlan& plan) {
    std::set<Id> visited;
    for (const ResourcePlan& resource : plan.resources) {
        const spirv::Instruction* variable = module->find_global(resource.variable);
        if (!is_constant_buffer(resource.kind) || variable == nullptr) continue;
        const Id type = module->get_pointee_type(variable->type);
        const Id block = module->strip_array_types(type);
        pad_struct(module, visited, block, resource.stage_layout, type == block);
    }
}

void add_unused_inputs(spirv::CopyOnWriteModule& shared_module, const StagePlan& plan) {
    for (const StageVariable& input : plan.inputs) {
        if (input.id != 0) continue;
        spirv::Module& module = shared_module.get_mutable();
        const Id type = write_type(module, input.type, false);
        if (input.is_block) module.set_decoration(module.strip_array_types(type), spv::DecorationBlock);
        const Id variable = module.add_variable(spv::StorageClassInput, type);
        module.set_name(variable, fmt::format("unread_{}", input.location.value_or(0)));
        decorate_variable(module, variable, input);
        add_scalar_capabilities(module);
    }
}

void run_hlsl_passes(spirv::PassManager& passes, const StagePlan& plan, uint32_t /*version*/) {
    constexpr std::array unsupported_operations = {GLSLstd450Asinh, GLSLstd450Acosh, GLSLstd450Atanh};
    passes.run("promote_float16_operations", promote_float16_operations, unsupported_operations);
    passes.run("apply_polyfills", apply_polyfills, std::span<const spv::Op>(), unsupported_operations);
    passes.run("split_storage_arrays", split_storage_arrays, plan);
    run_fxc_passes(passes);
    passes.run("pad_constant_buffers", pad_constant_buffers, plan);
    passes.run("add_unused_inputs", add_unused_inputs, plan);
}

void bind_resource(spirv_cross::CompilerHLSL& compiler, const ResourcePlan& resource) {
    const Slots& slots = resource.get_slots(Language::Hlsl);
    if (!slots.main) return;
    const DescriptorKey key = assign_descriptor_key(compiler, resource);
    spirv_cross::HLSLResourceBinding binding{compiler.get_execution_model(), key.set, key.binding};
    binding.cbv = binding.uav = binding.srv = binding.sampler = {slots.main->space, slots.main->index};
    if (slots.sampler) binding.sampler = {slots.sampler->space, slots.sampler->index};
    compiler.add_hlsl_resource_binding(binding);
    // A resource that any stage or variant writes is a UAV in all of them.
    if (slots.main->kind != SlotKind::Storage) {
        compiler.unset_decoration(resource.variable, spv::DecorationCoherent);
        return;
    }
    compiler.set_hlsl_force_storage_buffer_as_uav(key.set, key.binding);
    compiler.unset_decoration(resource.variable, spv::DecorationNonWritable);
}

// The members of a cbuffer are globals named INSTANCE_MEMBER, which SPIRV-Cross does not check for collisions.
void disambiguate_cbuffer_members(spirv_cross::CompilerHLSL& compiler, const PrintContext& context) {
    NameGenerator used_names;
    for (const spirv::Instruction& name_instruction : context.module.names) {
        if (name_instruction.op == spv::OpName) used_names.reserve(compiler.get_name(name_instruction[0]));
    }
    for (const ResourcePlan& resource : context.plan.resources) {
        if (!is_constant_buffer(resource.kind)) continue;
        std::string instance = compiler.get_name(resource.variable);
        const auto get_global_name = [&](const Member& member) {
            return escape_identifier(Language::Hlsl, instance + '_' + escape_identifier(Language::Hlsl, member.name));
        };
        while (std::ranges::any_of(resource.stage_layout.members,
                                   [&](const Member& member) { return used_names.contains(get_global_name(member)); }))
            instance += 'x';
        compiler.set_name(resource.variable, instance);
        for (const Member& member : resource.stage_layout.members) used_names.reserve(get_global_name(member));
    }
}

bool has_non_square_matrix(const TypeLayout& type) {
    return (type.is_matrix() && type.rows != type.columns) ||
           std::ranges::any_of(type.members, [](const Member& member) { return has_non_square_matrix(member.type); });
}

// SPIRV-Cross prints 64-bit integer vectors with their GLSL type names.
void define_int64_vectors(spirv_cross::CompilerHLSL& compiler, const spirv::Module& module) {
    for (const spirv::Instruction& type : module.get_globals()) {
        if (type.op != spv::OpTypeVector || module[type[0]].op != spv::OpTypeInt || module[type[0]][0] != 64) continue;
        const bool is_signed = module[type[0]][1] != 0;
        compiler.add_header_line(fmt::format("typedef vector<{0}int64_t, {2}> {1}64vec{2};", is_signed ? "" : "u",
                                             is_signed ? 'i' : 'u', type[1]));
    }
}

Shader print_hlsl(const PrintContext& context) {
    spirv_cross::CompilerHLSL compiler(context.get_parsed_ir());
    auto options = compiler.get_hlsl_options();
    options.shader_model = context.version;
    // The feature check accepts only a point size of 1, which is the size that Direct3D rasterizes.
    options.point_size_compat = true;
    options.nonwritable_uav_texture_as_srv = true;
    options.flatten_matrix_vertex_input_semantics = true;
    options.enable_16bit_types = context.version >= 62;
    compiler.set_hlsl_options(options);
    rename_reserved_identifiers(compiler, context);
    disambiguate_cbuffer_members(compiler, context);
    define_int64_vectors(compiler, context.module);
    // Makes a matrix varying use one register for each GLSL column. Buffer members declare their layout explicitly.
    const std::vector<StageVariable>& varyings =
        context.plan.stage == Stage::Vertex ? context.plan.outputs : context.plan.inputs;
    if (std::ranges::any_of(varyings, [](const StageVariable& varying) { return has_non_square_matrix(varying.type); }))
        compiler.add_header_line("#pragma pack_matrix(row_major)");
    for (const ResourcePlan& resource : context.plan.resources) bind_resource(compiler, resource);

    const Id workgroup_count =
        context.plan.stage == Stage::Compute ? static_cast<Id>(compiler.remap_num_workgroups_builtin()) : 0;
    if (workgroup_count != 0) {
        ResourcePlan count_buffer{workgroup_count};
        count_buffer.slots[static_cast<size_t>(Language::Hlsl)].main =
            Slot{SlotKind::Buffer, hlsl_workgroup_count_slot};
        bind_resource(compiler, count_buffer);
    }
    Shader shader = run_spirv_cross(compiler, context);
    shader.needs_workgroup_count = workgroup_count != 0;
    return shader;
}

}  // namespace

extern const Backend hlsl_backend = {.check = check_hlsl, .run_passes = run_hlsl_passes, .print = print_hlsl};

}  // namespace lampc

// The MSL back end. SPIRV-Cross pads and packs structs to preserve any layout and matches varyings by location, so it
// needs little configuration besides the slots.

#include <array>

#include <fmt/format.h>
#include <spirv_msl.hpp>

#include "backend/common/passes.h"
#include "backend/common/spirv_cross.h"
#include "program/slot_limits.h"
#include "support/name_generator.h"

namespace lampc {
namespace {

// SPIRV-Cross compares structs with the same name member by member, and recurses forever if a buffer reference forms a
// cycle.
void make_struct_names_unique(spirv::CopyOnWriteModule& module) {
    if (!module->has_capability(spv::CapabilityPhysicalStorageBufferAddresses)) return;
    NameGenerator used_names;
    for (const spirv::Instruction& type : module.get_mutable().get_globals()) {
        if (type.op != spv::OpTypeStruct) continue;
        const std::string name = module->get_name(type.id);
        if (!used_names.reserve(name)) module.get_mutable().set_name(type.id, fmt::format("{}_{}", name, type.id));
    }
}

void run_msl_passes(spirv::PassManager& passes, const StagePlan& /*plan*/, uint32_t /*version*/) {
    // SPIRV-Cross prints these as functions that accept only 32-bit floats.
    constexpr std::array float32_only_operations = {GLSLstd450Sinh, GLSLstd450Cosh, GLSLstd450Tanh, GLSLstd450Atan2,
                                                    GLSLstd450MatrixInverse};
    passes.run("promote_float16_operations", promote_float16_operations, float32_only_operations);
    passes.run("make_struct_names_unique", make_struct_names_unique);
}

void bind_resource(spirv_cross::CompilerMSL& compiler, const ResourcePlan& resource) {
    const Slots& slots = resource.get_slots(Language::Msl);
    if (!slots.main) return;
    const DescriptorKey key = assign_descriptor_key(compiler, resource);
    spirv_cross::MSLResourceBinding binding;
    binding.stage = compiler.get_execution_model();
    binding.desc_set = key.set;
    binding.binding = key.binding;
    binding.msl_buffer = slots.atomic_buffer.value_or(*slots.main).index;
    binding.msl_texture = slots.main->index;
    binding.msl_sampler = slots.sampler.value_or(*slots.main).index;
    compiler.add_msl_resource_binding(binding);
}

Shader print_msl(const PrintContext& context) {
    spirv_cross::CompilerMSL compiler(context.get_parsed_ir());
    auto options = compiler.get_msl_options();
    options.set_msl_version(context.version / 10, context.version % 10);
    options.texture_buffer_native = context.version >= 21;
    options.multiview = context.module.has_capability(spv::CapabilityMultiView);
    options.view_mask_buffer_index = msl_view_mask_slot;
    options.buffer_size_buffer_index = msl_buffer_sizes_slot;
    compiler.set_msl_options(options);
    rename_reserved_identifiers(compiler, context);
    for (const ResourcePlan& resource : context.plan.resources) bind_resource(compiler, resource);

    Shader shader = run_spirv_cross(compiler, context);
    shader.entry_point = compiler.get_cleansed_entry_point_name("main", compiler.get_execution_model());
    shader.needs_buffer_sizes = compiler.needs_buffer_size_buffer();
    shader.needs_view_mask = compiler.needs_view_mask_buffer();
    return shader;
}

}  // namespace

extern const Backend msl_backend = {.run_passes = run_msl_passes, .print = print_msl};

}  // namespace lampc

#include <algorithm>

#include "backend/common/features.h"
#include "ir/analysis/def_use.h"
#include "ir/analysis/uniformity.h"
#include "ir/opcodes.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;

// Whether FXC assumes that each invocation may read a different value from the global `variable`.
bool is_varying_global(const spirv::Module& module, const Instruction& variable) {
    const Id type = module.strip_array_types(module.get_pointee_type(variable.type));
    switch (variable[0]) {
        case spv::StorageClassInput: {
            const uint32_t builtin = module.find_decoration(variable.id, spv::DecorationBuiltIn).value_or(0);
            return builtin != spv::BuiltInWorkgroupId && builtin != spv::BuiltInNumWorkgroups;
        }
        case spv::StorageClassUniform:
        case spv::StorageClassStorageBuffer:
            return (variable[0] == spv::StorageClassStorageBuffer ||
                    module.find_decoration(type, spv::DecorationBufferBlock)) &&
                   !module.find_member_decoration(type, 0, spv::DecorationNonWritable);
        case spv::StorageClassUniformConstant:
            return is_storage_image(module[type]) && !module.find_decoration(variable.id, spv::DecorationNonWritable);
        default: return variable[0] == spv::StorageClassWorkgroup;
    }
}

// Whether `store`, which all invocations execute, writes a varying value to one shared address.
bool is_racing_write(const spirv::DefUse& def_use, const spirv::Uniformity& uniformity, const Instruction& store) {
    const spirv::AccessPath path = def_use.get_access_path(store[0]);
    const Instruction* variable = def_use.module.find_global(path.root);
    return variable != nullptr && (*variable)[0] != spv::StorageClassPrivate && uniformity.is_varying(store[1]) &&
           std::ranges::none_of(path.indices, [&](Id index) { return uniformity.is_varying(index); });
}

}  // namespace

FeatureUses find_thread_hazards(const spirv::Module& module) {
    const bool has_one_thread = std::ranges::any_of(module.preamble, [](const Instruction& mode) {
        return mode.op == spv::OpExecutionMode && mode[1] == spv::ExecutionModeLocalSize &&
               mode[2] * mode[3] * mode[4] == 1;
    });
    if (module.get_entry_point()[0] != spv::ExecutionModelGLCompute || has_one_thread) return {};

    const spirv::DefUse def_use(module);
    const spirv::Uniformity uniformity(def_use, spirv::UniformityRules::Fxc, [&](const Instruction& variable) {
        return is_varying_global(module, variable);
    });
    FeatureUses hazards;
    for (const spirv::Function& function : module.functions) {
        for (const spirv::BasicBlock& block : function.blocks) {
            for (const Instruction& instruction : block.instructions) {
                if (instruction.op == spv::OpControlBarrier && uniformity.is_divergent(block))
                    hazards.try_emplace(Feature::DivergentBarrier, instruction.line);
                if (instruction.op == spv::OpStore && !uniformity.is_divergent_on_entry(block) &&
                    is_racing_write(def_use, uniformity, instruction))
                    hazards.try_emplace(Feature::RacingWrite, instruction.line);
            }
        }
    }
    return hazards;
}

}  // namespace lampc

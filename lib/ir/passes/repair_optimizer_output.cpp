#include <cstdint>

#include "ir/passes/passes.h"

namespace lampc::spirv {
namespace {

// A variable that holds buffer references must declare whether they alias. Inlining, merging returns and scalar
// replacement create such variables without the decoration.
bool add_aliasing_decorations(Module& module) {
    bool is_modified = false;
    for (const Instruction& variable : module.get_instructions()) {
        if (variable.op != spv::OpVariable) continue;
        const Instruction& type = module[module.strip_array_types(module.get_pointee_type(variable.type))];
        if (type.op != spv::OpTypePointer || type[0] != spv::StorageClassPhysicalStorageBuffer ||
            module.find_decoration(variable.id, spv::DecorationAliasedPointer) ||
            module.find_decoration(variable.id, spv::DecorationRestrictPointer))
            continue;
        module.set_decoration(variable.id, spv::DecorationAliasedPointer);
        is_modified = true;
    }
    return is_modified;
}

// A literal narrower than 32 bits must be sign-extended if its type is signed, and zero-extended otherwise. Folding an
// OpBitcast keeps the high-order bits of the operand.
bool extend_narrow_constants(Module& module) {
    bool is_modified = false;
    for (const Instruction& constant : module.get_globals()) {
        if (constant.op != spv::OpConstant || module[constant.type][0] >= 32) continue;
        const Instruction& type = module[constant.type];
        const uint32_t high_bits = UINT32_MAX << type[0];
        const bool is_negative = type.op == spv::OpTypeInt && type[1] != 0 && (constant[0] >> (type[0] - 1) & 1) != 0;
        const uint32_t value = is_negative ? constant[0] | high_bits : constant[0] & ~high_bits;
        is_modified |= value != constant[0];
        module.get_mutable_global(constant.id).operands[0] = value;
    }
    return is_modified;
}

}  // namespace

bool may_need_repair(const Module& input) {
    return input.has_capability(spv::CapabilityPhysicalStorageBufferAddresses) ||
           input.has_capability(spv::CapabilityInt16) || input.has_capability(spv::CapabilityInt8);
}

bool repair_optimizer_output(Module& module) {
    const bool has_new_decorations = add_aliasing_decorations(module);
    return extend_narrow_constants(module) || has_new_decorations;
}

}  // namespace lampc::spirv

#include <map>
#include <utility>

#include "backend/hlsl/passes.h"
#include "ir/analysis/def_use.h"
#include "ir/analysis/value_ranges.h"
#include "ir/opcodes.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;

// An index that may be out of range, or a divisor that may be 0.
struct UnsafeOperand {
    size_t operand;
    // The indexed array, matrix or vector type, or 0 for a divisor.
    Id indexed_type;
};

class UnsafeOperandFinder {
public:
    explicit UnsafeOperandFinder(const spirv::Module& module) : module_(module), def_use_(module), ranges_(def_use_) {}

    // The result is indexed by the result id of the instruction.
    std::map<Id, std::vector<UnsafeOperand>> run() {
        for (const spirv::Function& function : module_.functions) {
            for (const spirv::BasicBlock& block : function.blocks) {
                block_ = &block;
                for (const Instruction& instruction : block.instructions) check_instruction(instruction);
            }
        }
        return std::move(unsafe_operands_);
    }

private:
    void check_instruction(const Instruction& instruction) {
        if (is_access_chain(instruction)) check_chain(instruction);
        if (instruction.op == spv::OpVectorExtractDynamic) check_index(instruction, 1, def_use_[instruction[0]].type);
        if (instruction.op < spv::OpUDiv || instruction.op > spv::OpSMod || instruction.op == spv::OpFDiv) return;
        const spirv::ValueRange divisor = ranges_.get_range(instruction[1], *block_);
        if (!divisor.is_within(1, INT32_MAX) && !divisor.is_within(INT32_MIN, -1)) add_operand(instruction, {1, 0});
    }

    void add_operand(const Instruction& instruction, UnsafeOperand unsafe_operand) {
        if (get_bit_width(get_scalar_type(module_, def_use_[instruction[unsafe_operand.operand]].type)) == 32)
            unsafe_operands_[instruction.id].push_back(unsafe_operand);
    }

    void check_index(const Instruction& instruction, size_t operand, Id type) {
        const Instruction& composite = module_[type];
        if (composite.op == spv::OpTypeStruct || composite.op == spv::OpTypeRuntimeArray) return;
        const int64_t length =
            composite.op == spv::OpTypeArray ? module_.get_constant_int(composite[1]).value_or(1) : composite[1];
        if (!ranges_.get_range(instruction[operand], *block_).is_within(0, length - 1))
            add_operand(instruction, {operand, type});
    }

    void check_chain(const Instruction& chain) {
        const Instruction& pointer = module_[def_use_[chain[0]].type];
        Id type = pointer[1];
        for (size_t i = 1; i < chain.operands.size(); ++i) {
            // FXC does not check an index into an array of resources, and a clamp would drop its `nonuniformEXT`.
            if (i > 1 || !spirv::is_resource_storage(pointer[0])) check_index(chain, i, type);
            type = get_element_type(module_, type, module_.get_constant_int(chain[i]).value_or(0));
        }
    }

    const spirv::Module& module_;
    spirv::DefUse def_use_;
    spirv::ValueRanges ranges_;
    const spirv::BasicBlock* block_ = nullptr;
    std::map<Id, std::vector<UnsafeOperand>> unsafe_operands_;
};

Id emit_clamped_index(spirv::Builder& builder, Id index, Id indexed_type) {
    const spirv::Module& module = builder.module;
    const Instruction composite = module[indexed_type];
    const Id type = builder.get_type(index);
    const bool is_array = composite.op == spv::OpTypeArray;
    const Id last = is_array && module[composite[1]].op != spv::OpConstant
                        ? builder.emit(spv::OpISub, type, {composite[1], builder.splat_int(type, 1)})
                        : builder.splat_int(type, (is_array ? module[composite[1]][0] : composite[1]) - 1);
    return builder.emit_glsl(GLSLstd450UMin, type, {index, last});
}

Id emit_nonzero_divisor(spirv::Builder& builder, Id divisor) {
    const Id type = builder.get_type(divisor);
    const Id zero = builder.splat_int(type, 0);
    const Id is_zero =
        builder.emit(spv::OpIEqual, builder.get_type_with_shape(type, builder.get_bool_type()), {divisor, zero});
    return builder.emit(spv::OpSelect, type, {is_zero, builder.splat_int(type, 1), divisor});
}

}  // namespace

void clamp_constant_indices(spirv::CopyOnWriteModule& module) {
    const std::map<Id, std::vector<UnsafeOperand>> unsafe_operands = UnsafeOperandFinder(*module).run();
    if (unsafe_operands.empty()) return;
    spirv::Builder builder(module.get_mutable());
    builder.rewrite([&](const Instruction& instruction) {
        const auto entry = unsafe_operands.find(instruction.id);
        if (entry == unsafe_operands.end()) return false;
        spirv::Words operands = instruction.operands;
        for (const auto& [operand, indexed_type] : entry->second) {
            Id& value = operands[operand];
            value = indexed_type != 0 ? emit_clamped_index(builder, value, indexed_type)
                                      : emit_nonzero_divisor(builder, value);
        }
        builder.set_result_id(builder.emit(instruction.op, instruction.type, std::move(operands)), instruction.id);
        return true;
    });
}

}  // namespace lampc

#include <algorithm>
#include <utility>

#include "ir/builder.h"
#include "ir/opcodes.h"
#include "ir/passes/passes.h"

namespace lampc::spirv {
namespace {

Id convert_to_bool(Builder& builder, Id integers) {
    const Id type = builder.get_type(integers);
    const Id zero = builder.splat_int(type, 0);
    return builder.emit(spv::OpINotEqual, builder.get_type_with_shape(type, builder.get_bool_type()), {integers, zero});
}

// Returns `value` unchanged if the types differ in more than layout, which the validator then reports.
Id convert_value(Builder& builder, Id value, Id type) {
    const Module& module = builder.module;
    const Id source_type = builder.get_type(value);
    if (source_type == type) return value;
    const Instruction target = module[type];
    if (target.op == spv::OpTypeStruct || target.op == spv::OpTypeArray) {
        const Instruction& source = module[source_type];
        if (source.op != target.op || source.operands.size() != target.operands.size()) return value;
        Words elements(target.op == spv::OpTypeStruct ? target.operands.size()
                                                      : module.get_constant_int(target[1]).value_or(0));
        for (uint32_t i = 0; i < elements.size(); ++i)
            elements[i] = convert_value(builder, builder.emit_extract(value, i), get_element_type(module, type, i));
        return builder.emit(spv::OpCompositeConstruct, type, std::move(elements));
    }
    const spv::Op source_scalar = get_scalar_type(module, source_type).op;
    const spv::Op target_scalar = get_scalar_type(module, type).op;
    if (source_scalar == spv::OpTypeInt && target_scalar == spv::OpTypeBool) return convert_to_bool(builder, value);
    if (source_scalar != spv::OpTypeBool || target_scalar != spv::OpTypeInt) return value;
    return builder.emit(spv::OpSelect, type, {value, builder.splat_int(type, 1), builder.splat_int(type, 0)});
}

// For a block's bool in a constructor argument, glslang emits an OpCompositeExtract of the integer without a result
// type, so its words decode one position early. It then emits an OpCompositeConstruct of the bool.
void fix_scalar_constructors(Module& module) {
    for (Instruction& instruction : module.get_instructions()) {
        if (instruction.op == spv::OpCompositeExtract && module.find_global(instruction.type) == nullptr) {
            instruction = {spv::OpCopyObject,
                           module.intern_global(spv::OpTypeInt, 0, {32, 0}),
                           instruction.type,
                           {instruction.id},
                           instruction.line};
        } else if (instruction.op == spv::OpCompositeConstruct && module[instruction.type].op == spv::OpTypeBool) {
            instruction.op = spv::OpCopyObject;
        }
    }
}

bool is_bool(const Module& module, Id type) { return get_scalar_type(module, type).op == spv::OpTypeBool; }

bool contains_bool(const Module& module, Id type) {
    const Instruction& scalar = get_scalar_type(module, type);
    if (scalar.op != spv::OpTypeStruct) return scalar.op == spv::OpTypeBool;
    return std::ranges::any_of(scalar.operands, [&](Id member) { return contains_bool(module, member); });
}

Id get_condition_type(Builder& builder, Id type) {
    return is_bool(builder.module, type) ? type : builder.get_type_with_shape(type, builder.get_bool_type());
}

// Returns 0 for an operand that glslang always emits with the correct type.
Id get_expected_type(Builder& builder, const Instruction& instruction, size_t operand) {
    const Module& module = builder.module;
    const Id type = instruction.type;
    const auto get_operand_type = [&](size_t index) { return builder.get_type(instruction[index]); };
    switch (instruction.op) {
        case spv::OpStore: return operand == 1 ? module.get_pointee_type(get_operand_type(0)) : 0;
        case spv::OpSelect: return operand > 0 ? type : get_condition_type(builder, get_operand_type(0));
        case spv::OpCopyLogical:
            return contains_bool(module, type) != contains_bool(module, get_operand_type(0)) ? type : 0;
        case spv::OpIEqual:
        case spv::OpINotEqual: return is_bool(module, get_operand_type(1)) ? type : 0;
        case spv::OpCopyObject:
        case spv::OpLogicalEqual:
        case spv::OpLogicalNotEqual: return type;
        case spv::OpCompositeConstruct:
            if (module[type].op != spv::OpTypeVector || !is_bool(module, type)) return 0;
            return get_condition_type(builder, get_operand_type(operand));
        default: return 0;
    }
}

void convert_operands(Builder& builder, const Instruction& instruction) {
    Words operands = instruction.operands;
    for (size_t i = 0; i < operands.size(); ++i) {
        if (const Id type = get_expected_type(builder, instruction, i); type != 0)
            operands[i] = convert_value(builder, operands[i], type);
    }
    if (instruction.op == spv::OpStore) return builder.emit(spv::OpStore, std::move(operands));
    const spv::Op op = instruction.op == spv::OpCopyLogical ? spv::OpCopyObject
                       : instruction.op == spv::OpIEqual    ? spv::OpLogicalEqual
                       : instruction.op == spv::OpINotEqual ? spv::OpLogicalNotEqual
                                                            : instruction.op;
    builder.set_result_id(builder.emit(op, instruction.type, std::move(operands)), instruction.id);
}

}  // namespace

void convert_layout_copies(Module& module) {
    fix_scalar_constructors(module);
    Builder builder(module);
    const auto has_type_mismatch = [&](const Instruction& instruction) {
        for (size_t i = 0; i < instruction.operands.size(); ++i) {
            const Id type = get_expected_type(builder, instruction, i);
            if (type != 0 && type != builder.get_type(instruction[i])) return true;
        }
        return false;
    };
    if (std::ranges::none_of(module.get_instructions(), has_type_mismatch)) return;
    builder.rewrite([&](const Instruction& instruction) {
        const bool has_mismatch = has_type_mismatch(instruction);
        if (has_mismatch) convert_operands(builder, instruction);
        return has_mismatch;
    });
}

}  // namespace lampc::spirv

#include <algorithm>
#include <limits>

#include "backend/common/passes.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::Builder;
using spirv::Id;
using spirv::Instruction;
using spirv::Words;

// A floating-point value whose operators emit instructions.
struct FloatValue {
    Builder* builder;
    Id id;

    Id get_type() const { return builder->get_type(id); }
    FloatValue wrap_id(Id other) const { return {builder, other}; }
    FloatValue make_constant(float value) const { return wrap_id(builder->splat_float(get_type(), value)); }
    FloatValue emit_binary(spv::Op op, FloatValue other) const {
        return wrap_id(builder->emit(op, get_type(), {id, other.id}));
    }
    FloatValue emit_call(GLSLstd450 function) const { return wrap_id(builder->emit_glsl(function, get_type(), {id})); }
    FloatValue emit_call(GLSLstd450 function, FloatValue other) const {
        return wrap_id(builder->emit_glsl(function, get_type(), {id, other.id}));
    }
    FloatValue operator[](uint32_t index) const { return wrap_id(builder->emit_extract(id, index)); }

    FloatValue operator-() const { return wrap_id(builder->emit(spv::OpFNegate, get_type(), {id})); }
    FloatValue operator+(FloatValue other) const { return emit_binary(spv::OpFAdd, other); }
    FloatValue operator-(FloatValue other) const { return emit_binary(spv::OpFSub, other); }
    FloatValue operator/(FloatValue other) const { return emit_binary(spv::OpFDiv, other); }
    FloatValue operator*(FloatValue other) const {
        return emit_binary(get_type() == other.get_type() ? spv::OpFMul : spv::OpVectorTimesScalar, other);
    }
    FloatValue operator+(float value) const { return *this + make_constant(value); }
    FloatValue operator-(float value) const { return *this - make_constant(value); }
    FloatValue operator*(float value) const { return *this * make_constant(value); }
};

// C++ does not specify the evaluation order of operands. Operands that emit instructions are assigned to variables
// first, so that the output does not depend on the host compiler.
FloatValue emit_trunc(FloatValue x) {
    const FloatValue sign = x.emit_call(GLSLstd450FSign);
    return sign * x.emit_call(GLSLstd450FAbs).emit_call(GLSLstd450Floor);
}

FloatValue emit_round_even(FloatValue x) {
    const FloatValue nearest = (x + 0.5F).emit_call(GLSLstd450Floor);
    const FloatValue half = x.make_constant(0.5F);
    const FloatValue is_tie = half.emit_call(GLSLstd450Step, nearest - x);
    const FloatValue is_odd = (nearest * 0.5F).emit_call(GLSLstd450Fract) * 2;
    return nearest - is_tie * is_odd;
}

FloatValue emit_hyperbolic(GLSLstd450 function, FloatValue x) {
    if (function == GLSLstd450Tanh) {
        // Computed from exp(-2|x|), which cannot overflow.
        const FloatValue decay = (x.emit_call(GLSLstd450FAbs) * -2).emit_call(GLSLstd450Exp);
        const FloatValue numerator = -decay + 1;
        const FloatValue ratio = numerator / (decay + 1);
        return ratio * x.emit_call(GLSLstd450FSign);
    }
    const FloatValue exp_x = x.emit_call(GLSLstd450Exp);
    const FloatValue exp_negative_x = (-x).emit_call(GLSLstd450Exp);
    return (function == GLSLstd450Sinh ? exp_x - exp_negative_x : exp_x + exp_negative_x) * 0.5F;
}

FloatValue emit_inverse_hyperbolic(GLSLstd450 function, FloatValue x) {
    if (function == GLSLstd450Atanh) {
        const FloatValue numerator = x + 1;
        return (numerator / (-x + 1)).emit_call(GLSLstd450Log) * 0.5F;
    }
    if (function == GLSLstd450Acosh) return (x + (x * x - 1).emit_call(GLSLstd450Sqrt)).emit_call(GLSLstd450Log);
    const FloatValue root = (x * x + 1).emit_call(GLSLstd450Sqrt);
    const FloatValue magnitude = (root + x.emit_call(GLSLstd450FAbs)).emit_call(GLSLstd450Log);
    return magnitude * x.emit_call(GLSLstd450FSign);
}

Words omit_index(Words indices, uint32_t index) {
    std::erase(indices, index);
    return indices;
}

// Emits the determinant of the submatrix of `columns` and `rows`, by cofactor expansion along the first column.
FloatValue emit_minor(const std::vector<std::vector<FloatValue>>& elements, const Words& columns, const Words& rows) {
    if (columns.size() == 1) return elements[columns[0]][rows[0]];
    std::optional<FloatValue> sum;
    for (size_t i = 0; i < rows.size(); ++i) {
        const FloatValue term = elements[columns[0]][rows[i]] *
                                emit_minor(elements, {columns.begin() + 1, columns.end()}, omit_index(rows, rows[i]));
        sum = !sum ? term : i % 2 == 0 ? *sum + term : *sum - term;
    }
    return *sum;
}

Id emit_determinant_or_inverse(GLSLstd450 function, FloatValue matrix) {
    Builder& builder = *matrix.builder;
    const Id column_type = builder.module[matrix.get_type()][0];
    Words indices;
    std::vector<std::vector<FloatValue>> elements(builder.get_component_count(column_type));
    for (uint32_t column = 0; column < elements.size(); ++column) {
        indices.push_back(column);
        const FloatValue vector = matrix[column];
        for (uint32_t row = 0; row < elements.size(); ++row) elements[column].push_back(vector[row]);
    }
    const FloatValue determinant = emit_minor(elements, indices, indices);
    if (function == GLSLstd450Determinant) return determinant.id;

    const FloatValue scale = determinant.make_constant(1) / determinant;
    Words columns;
    for (const uint32_t column : indices) {
        Words cofactors;
        for (const uint32_t row : indices) {
            const FloatValue minor = emit_minor(elements, omit_index(indices, row), omit_index(indices, column));
            cofactors.push_back(((row + column) % 2 == 0 ? minor : -minor).id);
        }
        columns.push_back((matrix.wrap_id(builder.emit(spv::OpCompositeConstruct, column_type, cofactors)) * scale).id);
    }
    return builder.emit(spv::OpCompositeConstruct, matrix.get_type(), columns);
}

// The conversion loses nothing, because GLSL ES 1.00 guarantees no more integer range than a float represents.
Id emit_via_float(Builder& builder, const Instruction& instruction, GLSLstd450 float_function) {
    const Id float_type = builder.get_type_with_shape(instruction.type, builder.get_float_type());
    Words operands;
    for (size_t i = 2; i < instruction.operands.size(); ++i)
        operands.push_back(builder.emit(spv::OpConvertSToF, float_type, {instruction[i]}));
    return builder.emit(spv::OpConvertFToS, instruction.type,
                        {builder.emit_glsl(float_function, float_type, operands)});
}

Id emit_extended_polyfill(Builder& builder, const Instruction& instruction) {
    const auto function = static_cast<GLSLstd450>(instruction[1]);
    const FloatValue x{&builder, instruction[2]};
    switch (function) {
        case GLSLstd450SAbs: return emit_via_float(builder, instruction, GLSLstd450FAbs);
        case GLSLstd450SSign: return emit_via_float(builder, instruction, GLSLstd450FSign);
        case GLSLstd450SMin: return emit_via_float(builder, instruction, GLSLstd450FMin);
        case GLSLstd450SMax: return emit_via_float(builder, instruction, GLSLstd450FMax);
        case GLSLstd450SClamp: return emit_via_float(builder, instruction, GLSLstd450FClamp);
        case GLSLstd450Fma: return (x * x.wrap_id(instruction[3]) + x.wrap_id(instruction[4])).id;
        case GLSLstd450Trunc: return emit_trunc(x).id;
        case GLSLstd450Round:
        case GLSLstd450RoundEven: return emit_round_even(x).id;
        case GLSLstd450Sinh:
        case GLSLstd450Cosh:
        case GLSLstd450Tanh: return emit_hyperbolic(function, x).id;
        case GLSLstd450Asinh:
        case GLSLstd450Acosh:
        case GLSLstd450Atanh: return emit_inverse_hyperbolic(function, x).id;
        case GLSLstd450Determinant:
        case GLSLstd450MatrixInverse: return emit_determinant_or_inverse(function, x);
        default: break;
    }
    const FloatValue integer_part = emit_trunc(x);
    const FloatValue fraction = x - integer_part;
    if (function == GLSLstd450ModfStruct)
        return builder.emit(spv::OpCompositeConstruct, instruction.type, {fraction.id, integer_part.id});
    builder.emit(spv::OpStore, {instruction[3], integer_part.id});
    return fraction.id;
}

Id emit_polyfill(Builder& builder, const Instruction& instruction) {
    if (instruction.op == spv::OpExtInst) return emit_extended_polyfill(builder, instruction);
    const FloatValue x{&builder, instruction[0]};
    const Id type = instruction.type;
    if (instruction.op == spv::OpIsNan) return builder.emit(spv::OpFUnordNotEqual, type, {x.id, x.id});
    if (instruction.op == spv::OpIsInf) {
        return builder.emit(spv::OpFOrdGreaterThan, type,
                            {x.emit_call(GLSLstd450FAbs).id, x.make_constant(std::numeric_limits<float>::max()).id});
    }
    if (instruction.op == spv::OpOuterProduct) {
        Words columns;
        for (uint32_t i = 0; i < builder.module[type][1]; ++i) columns.push_back((x * x.wrap_id(instruction[1])[i]).id);
        return builder.emit(spv::OpCompositeConstruct, type, columns);
    }
    const Id quotient = builder.emit(spv::OpSDiv, type, {instruction[0], instruction[1]});
    return builder.emit(spv::OpISub, type,
                        {instruction[0], builder.emit(spv::OpIMul, type, {quotient, instruction[1]})});
}

// Returns the type with the shape of `type` and 32-bit float components.
Id get_float32_type(Builder& builder, Id type) {
    const Instruction shape = builder.module[type];
    if (shape.op == spv::OpTypeFloat) return builder.get_float_type();
    return builder.module.intern_global(shape.op, 0, {get_float32_type(builder, shape[0]), shape[1]});
}

// OpFConvert does not accept a matrix, so one is converted by column.
Id emit_float_conversion(Builder& builder, Id type, Id value) {
    const Instruction shape = builder.module[type];
    if (shape.op != spv::OpTypeMatrix) return builder.emit(spv::OpFConvert, type, {value});
    Words columns;
    for (uint32_t i = 0; i < shape[1]; ++i)
        columns.push_back(builder.emit(spv::OpFConvert, shape[0], {builder.emit_extract(value, i)}));
    return builder.emit(spv::OpCompositeConstruct, type, std::move(columns));
}

// Replaces each instruction that `matches` with the value that `emit_replacement(builder, instruction)` returns.
void replace_values(spirv::CopyOnWriteModule& module, const auto& matches, const auto& emit_replacement) {
    if (std::ranges::none_of(module->get_instructions(), matches)) return;
    Builder builder(module.get_mutable());
    builder.rewrite([&](const Instruction& instruction) {
        if (!matches(instruction)) return false;
        builder.set_result_id(emit_replacement(builder, instruction), instruction.id);
        return true;
    });
}

Id emit_in_float32(Builder& builder, const Instruction& instruction) {
    const Id float32_type = get_float32_type(builder, instruction.type);
    Words operands;
    for (const Id operand : get_input_operands(instruction))
        operands.push_back(emit_float_conversion(builder, float32_type, operand));
    const Id result =
        builder.emit_glsl(get_glsl_operation(builder.module, instruction), float32_type, std::move(operands));
    return emit_float_conversion(builder, instruction.type, result);
}

}  // namespace

void promote_float16_operations(spirv::CopyOnWriteModule& module, std::span<const GLSLstd450> extended) {
    const auto is_float16_operation = [&](const Instruction& instruction) {
        return contains(extended, get_glsl_operation(*module, instruction)) &&
               get_bit_width(get_scalar_type(*module, instruction.type)) == 16;
    };
    if (module->has_capability(spv::CapabilityFloat16)) replace_values(module, is_float16_operation, emit_in_float32);
}

void narrow_shift_counts(spirv::CopyOnWriteModule& module) {
    if (!module->has_capability(spv::CapabilityInt64)) return;
    Builder builder(module.get_mutable());
    builder.rewrite([&](const Instruction& shift) {
        if (shift.op < spv::OpShiftRightLogical || shift.op > spv::OpShiftLeftLogical ||
            get_bit_width(get_scalar_type(builder.module, builder.get_type(shift[1]))) != 64)
            return false;
        const Id type =
            builder.get_type_with_shape(shift.type, builder.module.intern_global(spv::OpTypeInt, 0, {32, 1}));
        const Id count = builder.emit(spv::OpSConvert, type, {shift[1]});
        builder.set_result_id(builder.emit(shift.op, shift.type, {shift[0], count}), shift.id);
        return true;
    });
}

void apply_polyfills(spirv::CopyOnWriteModule& module, std::span<const spv::Op> core,
                     std::span<const GLSLstd450> extended) {
    const auto needs_polyfill = [&](const Instruction& instruction) {
        return instruction.op == spv::OpExtInst ? contains(extended, get_glsl_operation(*module, instruction))
                                                : contains(core, instruction.op);
    };
    replace_values(module, needs_polyfill, emit_polyfill);
}

}  // namespace lampc

#include <bit>

#include <fmt/format.h>

#include "backend/common/features.h"
#include "backend/wgsl/writer.h"
#include "support/strings.h"

namespace lampc::wgsl {
namespace {

// `spelling` is an operator, a function, `T` for a conversion to the result type, or `+` and the name of a polyfill.
// `operand_kinds` has one letter per operand, and its last letter applies to all remaining operands:
//   .  unchanged   R  the result's scalar type   S  signed   U  unsigned   N  a shift count
//   D  the first operand's scalar type; if it is a divisor, never a constant 0
//   A  never a constant, because WGSL rejects some constant values that it accepts at run time
struct Operation {
    uint32_t code;
    std::string_view spelling;
    std::string_view operand_kinds = ".";
};

// clang-format off
constexpr Operation core_operations[] = {
    {spv::OpSNegate, "-", "S"},         {spv::OpFNegate, "-"},              {spv::OpNot, "~", "R"},     {spv::OpLogicalNot, "!"},
    {spv::OpIAdd, "+", "R"},            {spv::OpISub, "-", "R"},            {spv::OpIMul, "*", "R"},
    {spv::OpUDiv, "/", "UD"},           {spv::OpSDiv, "/", "SD"},           {spv::OpUMod, "%", "UD"},
    // GLSL leaves the result undefined for a negative operand. The other text targets also emit `%`.
    {spv::OpSMod, "%", "SD"},           {spv::OpSRem, "%", "SD"},
    {spv::OpFAdd, "+"},                 {spv::OpFSub, "-"},                 {spv::OpFMul, "*"},         {spv::OpFDiv, "/"},
    {spv::OpFRem, "%"},                 {spv::OpFMod, "+glsl_mod"},
    {spv::OpVectorTimesScalar, "*"},    {spv::OpMatrixTimesScalar, "*"},    {spv::OpVectorTimesMatrix, "*"},
    {spv::OpMatrixTimesVector, "*"},    {spv::OpMatrixTimesMatrix, "*"},    {spv::OpDot, "dot"},        {spv::OpTranspose, "transpose"},
    {spv::OpAny, "any"},                {spv::OpAll, "all"},                {spv::OpIsNan, "+is_nan"},  {spv::OpIsInf, "+is_inf"},
    {spv::OpLogicalEqual, "=="},        {spv::OpLogicalNotEqual, "!="},     {spv::OpLogicalOr, "||"},   {spv::OpLogicalAnd, "&&"},
    {spv::OpIEqual, "==", ".D"},        {spv::OpINotEqual, "!=", ".D"},
    {spv::OpUGreaterThan, ">", "U"},    {spv::OpUGreaterThanEqual, ">=", "U"}, {spv::OpULessThan, "<", "U"}, {spv::OpULessThanEqual, "<=", "U"},
    {spv::OpSGreaterThan, ">", "S"},    {spv::OpSGreaterThanEqual, ">=", "S"}, {spv::OpSLessThan, "<", "S"}, {spv::OpSLessThanEqual, "<=", "S"},
    {spv::OpFOrdEqual, "=="},           {spv::OpFOrdNotEqual, "!="},        {spv::OpFUnordNotEqual, "!="},
    {spv::OpFOrdGreaterThan, ">"},      {spv::OpFOrdGreaterThanEqual, ">="}, {spv::OpFOrdLessThan, "<"}, {spv::OpFOrdLessThanEqual, "<="},
    {spv::OpShiftRightLogical, ">>", "UN"}, {spv::OpShiftRightArithmetic, ">>", "SN"}, {spv::OpShiftLeftLogical, "<<", "RN"},
    {spv::OpBitwiseOr, "|", "R"},       {spv::OpBitwiseXor, "^", "R"},      {spv::OpBitwiseAnd, "&", "R"},
    {spv::OpBitFieldInsert, "insertBits", "RRA"}, {spv::OpBitFieldSExtract, "extractBits", "SA"}, {spv::OpBitFieldUExtract, "extractBits", "UA"},
    {spv::OpBitReverse, "reverseBits"}, {spv::OpBitCount, "countOneBits", "R"},
    {spv::OpConvertFToU, "T"},          {spv::OpConvertFToS, "T"},          {spv::OpConvertSToF, "T", "S"}, {spv::OpConvertUToF, "T", "U"},
    {spv::OpQuantizeToF16, "quantizeToF16"},
    {spv::OpDPdx, "dpdx"},              {spv::OpDPdy, "dpdy"},              {spv::OpFwidth, "fwidth"},
    {spv::OpDPdxFine, "dpdxFine"},      {spv::OpDPdyFine, "dpdyFine"},      {spv::OpFwidthFine, "fwidthFine"},
    {spv::OpDPdxCoarse, "dpdxCoarse"},  {spv::OpDPdyCoarse, "dpdyCoarse"},  {spv::OpFwidthCoarse, "fwidthCoarse"},
};

constexpr Operation extended_operations[] = {
    {GLSLstd450Round, "round"},         {GLSLstd450RoundEven, "round"},     {GLSLstd450Trunc, "trunc"},
    {GLSLstd450FAbs, "abs"},            {GLSLstd450SAbs, "abs", "S"},       {GLSLstd450FSign, "sign"},  {GLSLstd450SSign, "sign", "S"},
    {GLSLstd450Floor, "floor"},         {GLSLstd450Ceil, "ceil"},           {GLSLstd450Fract, "fract"},
    {GLSLstd450Radians, "radians"},     {GLSLstd450Degrees, "degrees"},
    {GLSLstd450Sin, "sin"},             {GLSLstd450Cos, "cos"},             {GLSLstd450Tan, "tan"},
    {GLSLstd450Asin, "asin"},           {GLSLstd450Acos, "acos"},           {GLSLstd450Atan, "atan"},   {GLSLstd450Atan2, "atan2"},
    {GLSLstd450Sinh, "sinh"},           {GLSLstd450Cosh, "cosh"},           {GLSLstd450Tanh, "tanh"},
    {GLSLstd450Asinh, "asinh"},         {GLSLstd450Acosh, "acosh"},         {GLSLstd450Atanh, "atanh"},
    {GLSLstd450Pow, "pow"},             {GLSLstd450Exp, "exp"},             {GLSLstd450Log, "log"},
    {GLSLstd450Exp2, "exp2"},           {GLSLstd450Log2, "log2"},           {GLSLstd450Sqrt, "sqrt"},   {GLSLstd450InverseSqrt, "inverseSqrt"},
    {GLSLstd450Determinant, "determinant"}, {GLSLstd450MatrixInverse, "+inverse"},
    {GLSLstd450FMin, "min"},            {GLSLstd450UMin, "min", "U"},       {GLSLstd450SMin, "min", "S"}, {GLSLstd450NMin, "min"},
    {GLSLstd450FMax, "max"},            {GLSLstd450UMax, "max", "U"},       {GLSLstd450SMax, "max", "S"}, {GLSLstd450NMax, "max"},
    {GLSLstd450FClamp, "clamp"},        {GLSLstd450UClamp, "clamp", "U"},   {GLSLstd450SClamp, "clamp", "S"}, {GLSLstd450NClamp, "clamp"},
    {GLSLstd450FMix, "mix"},            {GLSLstd450Step, "step"},           {GLSLstd450SmoothStep, "smoothstep"},
    {GLSLstd450Fma, "fma"},             {GLSLstd450Ldexp, "ldexp", ".A"},
    {GLSLstd450PackSnorm4x8, "pack4x8snorm"},     {GLSLstd450PackUnorm4x8, "pack4x8unorm"},     {GLSLstd450PackSnorm2x16, "pack2x16snorm"},
    {GLSLstd450PackUnorm2x16, "pack2x16unorm"},   {GLSLstd450PackHalf2x16, "pack2x16float"},    {GLSLstd450UnpackSnorm2x16, "unpack2x16snorm"},
    {GLSLstd450UnpackUnorm2x16, "unpack2x16unorm"}, {GLSLstd450UnpackHalf2x16, "unpack2x16float"},
    {GLSLstd450UnpackSnorm4x8, "unpack4x8snorm"}, {GLSLstd450UnpackUnorm4x8, "unpack4x8unorm"},
    {GLSLstd450Length, "length"},       {GLSLstd450Distance, "distance"},   {GLSLstd450Cross, "cross"}, {GLSLstd450Normalize, "normalize"},
    {GLSLstd450FaceForward, "faceForward"}, {GLSLstd450Reflect, "reflect"}, {GLSLstd450Refract, "refract"},
    {GLSLstd450FindILsb, "firstTrailingBit", "R"}, {GLSLstd450FindSMsb, "firstLeadingBit", "S"}, {GLSLstd450FindUMsb, "firstLeadingBit", "U"},
};
// clang-format on

const Operation* find_operation(std::span<const Operation> table, uint32_t code) {
    const auto entry = std::ranges::find(table, code, &Operation::code);
    return entry != table.end() ? &*entry : nullptr;
}

// The components of an OpConstant or OpConstantComposite. Empty for any other instruction.
std::vector<double> get_constant_components(const ModuleIndex& index, Id id) {
    const Instruction& constant = index[id];
    std::vector<double> numbers;
    for (size_t i = 0; constant.op == spv::OpConstantComposite && i < constant.operands.size(); ++i)
        std::ranges::copy(get_constant_components(index, constant[i]), std::back_inserter(numbers));
    if (constant.op != spv::OpConstant) return numbers;
    const Instruction& type = index[constant.type];
    if (type.op == spv::OpTypeFloat) return {std::bit_cast<float>(constant[0])};
    return {type[1] != 0 ? static_cast<double>(std::bit_cast<int32_t>(constant[0])) : constant[0]};
}

bool is_constant_where(const ModuleIndex& index, Id id, const std::function<bool(double)>& predicate) {
    const std::vector<double> numbers = get_constant_components(index, id);
    return !numbers.empty() && std::ranges::all_of(numbers, predicate);
}

bool is_increasing(const ModuleIndex& index, Id low, Id high) {
    const std::vector<double> lows = get_constant_components(index, low);
    return !lows.empty() && std::ranges::equal(lows, get_constant_components(index, high), std::less());
}

}  // namespace

Expression Writer::convert_scalar_type(const Expression& value, std::string_view scalar) {
    if (types_.get_scalar_name(value.type) == scalar) return value;
    // WGSL converts a literal by value, not by bit pattern.
    const bool is_literal = value.is_constant && is_digit(value.text[0]) && value.text.size() < 10 &&
                            index_.get_component_count(value.type) == 1 && value.precedence == Precedence::Primary;
    if (is_literal)
        return make_literal(scalar == "u32" ? value.text + 'u' : value.text.substr(0, value.text.size() - 1),
                            value.type);
    return make_call(format_vector_name(scalar, index_.get_component_count(value.type)), value.type,
                     {value.is_constant && function_ != 0 ? bind_to_let(value) : value});
}

Expression Writer::emit_table_operation(const Instruction& instruction, std::string_view spelling,
                                        std::string_view kinds, std::span<const Id> operands) {
    const std::string_view result_scalar = types_.get_scalar_name(instruction.type);
    const std::string_view operand_scalar = kinds[0] == 'S'   ? "i32"
                                            : kinds[0] == 'U' ? "u32"
                                            : kinds[0] == 'R' ? result_scalar
                                                              : types_.get_scalar_name(index_[operands[0]].type);
    const bool has_bounds = spelling == "clamp" || spelling == "smoothstep";
    const size_t low_index = spelling == "clamp" ? 1 : 0;
    std::vector<Expression> arguments;
    for (size_t i = 0; i < operands.size(); ++i) {
        const char kind = kinds[std::min(i, kinds.size() - 1)];
        const bool is_bit_count = kind == 'N' || (kind == 'A' && spelling != "ldexp");
        Expression value = kind == '.' ? use_value(operands[i])
                                       : convert_scalar_type(use_value(operands[i]), is_bit_count  ? "u32"
                                                                                     : kind == 'A' ? "i32"
                                                                                                   : operand_scalar);
        const bool needs_runtime_value =
            kind == 'A' ||
            (kind == 'N' &&
             !is_constant_where(index_, operands[i], [](double count) { return count >= 0 && count < 32; })) ||
            (kind == 'D' && (spelling == "/" || spelling == "%") &&
             !is_constant_where(index_, operands[i], [](double divisor) { return divisor != 0; })) ||
            (has_bounds && i == low_index + 1 && arguments[low_index].is_constant &&
             !is_increasing(index_, operands[low_index], operands[i]));
        arguments.push_back(needs_runtime_value && value.is_constant ? bind_to_let(std::move(value))
                                                                     : std::move(value));
    }
    // glslang has already folded constants, so a remaining constant expression may overflow or be infinite.
    const bool is_all_constant = std::ranges::all_of(arguments, &Expression::is_constant);
    if (is_all_constant && result_scalar != "bool") arguments[0] = bind_to_let(arguments[0]);
    // An unsuffixed literal would be shifted as a 64-bit abstract integer.
    if (arguments[0].is_constant && kinds.ends_with('N') && operand_scalar == "i32")
        arguments[0] = make_call(format_vector_name(operand_scalar, index_.get_component_count(instruction.type)),
                                 arguments[0].type, {arguments[0]});
    has_derivatives_ |= spelling.starts_with("dpd") || spelling.starts_with("fwidth");

    Expression result;
    if (spelling == "T") return make_call(types_.get_name(instruction.type), instruction.type, arguments);
    if (spelling.size() > 2 && spelling[0] == '+') {
        result = make_call(polyfills_.get_or_define(spelling.substr(1), types_.get_name(arguments[0].type),
                                                    index_.get_component_count(arguments[0].type)),
                           instruction.type, arguments);
    } else if (is_letter(spelling[0])) {
        result = make_call(spelling, instruction.type, arguments);
    } else {
        const bool is_vector_logic =
            index_.get_component_count(instruction.type) > 1 && (spelling == "&&" || spelling == "||");
        result = arguments.size() == 1 ? make_unary(spelling, arguments[0])
                                       : make_binary(arguments[0], is_vector_logic ? spelling.substr(1) : spelling,
                                                     arguments[1], instruction.type);
    }
    result.type = instruction.type;
    const bool changes_sign =
        (kinds[0] == 'S' || kinds[0] == 'U') && result_scalar != "bool" && result_scalar != operand_scalar;
    return changes_sign ? make_call(types_.get_name(instruction.type), instruction.type, {result}) : result;
}

Expression Writer::emit_shuffle(const Instruction& instruction) {
    const uint32_t first_length = index_.get_component_count(index_[instruction[0]].type);
    const std::span<const uint32_t> components = std::span(instruction.operands).subspan(2);
    if (instruction[0] == instruction[1]) {
        std::string swizzle = ".";
        for (const uint32_t component : components) swizzle += "xyzw"[component % first_length];
        return make_postfix(use_value(instruction[0]), swizzle, instruction.type);
    }
    const Expression vectors[] = {use_repeatable(instruction[0]), use_repeatable(instruction[1])};
    std::vector<Expression> elements;
    for (const uint32_t component : components) {
        // UINT32_MAX selects an undefined component.
        const uint32_t source = component == UINT32_MAX ? 0 : component;
        elements.push_back(source < first_length ? get_element(vectors[0], source)
                                                 : get_element(vectors[1], source - first_length));
    }
    return emit_composite(instruction.type, std::move(elements));
}

Expression Writer::emit_constructor(const Instruction& instruction) {
    const std::vector<ConstructorArgument> arguments = get_constructor_arguments(index_, instruction);
    std::vector<Expression> elements;
    for (const ConstructorArgument& argument : arguments)
        elements.push_back(argument.swizzle.empty()
                               ? use_value(argument.value)
                               : make_postfix(use_value(argument.value), '.' + argument.swizzle, instruction.type));
    const bool is_identity = elements.size() == 1 && elements[0].type == instruction.type;
    return is_identity ? elements[0] : emit_composite(instruction.type, std::move(elements));
}

Expression Writer::emit_select(const Instruction& instruction) {
    const Expression condition = use_value(instruction[0]);
    const Expression true_value = use_value(instruction[1]);
    const Expression false_value = use_value(instruction[2]);
    if (index_[instruction.type].op <= spv::OpTypeVector) {
        const auto is_constant_equal = [&](Id id, double value) {
            return is_constant_where(index_, id, [&](double number) { return number == value; });
        };
        if (is_constant_equal(instruction[1], 1) && is_constant_equal(instruction[2], 0) &&
            index_.get_component_count(condition.type) == index_.get_component_count(instruction.type))
            return make_call(types_.get_name(instruction.type), instruction.type, {condition});
        return make_call("select", instruction.type, {false_value, true_value, condition});
    }
    Expression variable = make_local_variable(instruction.id, instruction.type, true);
    add_line(fmt::format("var {} = {};", variable.text, false_value.text));
    add_line(fmt::format("if {} {{ {} = {}; }}", condition.text, variable.text, true_value.text));
    variable.reads_memory = false;
    return variable;
}

Expression Writer::emit_wide_arithmetic(const Instruction& instruction) {
    const Expression a = bind_to_let(use_value(instruction[0]));
    const Expression b = use_repeatable(instruction[1]);
    const std::string type = types_.get_name(a.type);
    const bool is_multiply = instruction.op == spv::OpUMulExtended || instruction.op == spv::OpSMulExtended;
    const bool is_add = instruction.op == spv::OpIAddCarry;
    const Expression low = make_binary(a, is_multiply ? "*" : is_add ? "+" : "-", b, a.type);
    if (!is_multiply) {
        const Expression carry = is_add ? make_binary(low, "<", a, 0) : make_binary(a, "<", b, 0);
        return emit_composite(instruction.type, {low, make_call(type, a.type, {carry})});
    }
    const std::string& high_product =
        polyfills_.get_or_define("high_product", type, index_.get_component_count(a.type));
    return emit_composite(instruction.type, {low, make_call(high_product, a.type, {a, b})});
}

Expression Writer::emit_modf_or_frexp(const Instruction& instruction) {
    const bool is_modf = instruction[1] == GLSLstd450Modf || instruction[1] == GLSLstd450ModfStruct;
    Expression value = use_value(instruction[2]);
    if (value.is_constant) value = bind_to_let(std::move(value));
    const Expression elements = bind_to_let(make_call(is_modf ? "modf" : "frexp", 0, {value}), "parts");
    Expression fraction = make_postfix(elements, ".fract", value.type);
    const bool is_stored = instruction.operands.size() > 3;
    const Expression second =
        make_postfix(elements, is_modf ? ".whole" : ".exp",
                     is_stored ? index_.get_pointee_type(instruction[3]) : index_[instruction.type][1]);
    if (!is_stored) return emit_composite(instruction.type, {fraction, second});
    emit_assignment(emit_reference(instruction[3]), second);
    return fraction;
}

Expression Writer::emit_extended(const Instruction& instruction) {
    const GLSLstd450 function = get_glsl_operation(index_.module, instruction);
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct || function == GLSLstd450Frexp ||
        function == GLSLstd450FrexpStruct)
        return emit_modf_or_frexp(instruction);
    const Operation* entry = find_operation(extended_operations, function);
    if (entry == nullptr) throw BackendError(describe_instruction(instruction));
    const std::span<const Id> operands = std::span(instruction.operands).subspan(2);
    const bool needs_vectors = function >= GLSLstd450Normalize && function <= GLSLstd450Refract &&
                               index_.get_component_count(instruction.type) == 1;
    if (!needs_vectors) return emit_table_operation(instruction, entry->spelling, entry->operand_kinds, operands);
    std::vector<Expression> arguments;
    for (const Id operand : operands) {
        const Expression value = bind_to_let(use_value(operand));
        arguments.push_back(function == GLSLstd450Refract && arguments.size() == 2
                                ? value
                                : make_call("vec2f", 0, {value, make_literal("0.0")}));
    }
    return make_postfix(make_call(entry->spelling, 0, arguments), ".x", instruction.type);
}

Expression Writer::emit_operation(const Instruction& instruction) {
    const Id type = instruction.type;
    if (const Operation* entry = find_operation(core_operations, instruction.op))
        return emit_table_operation(instruction, entry->spelling, entry->operand_kinds, instruction.operands);
    if (instruction.op == spv::OpImageFetch || instruction.op == spv::OpImageRead)
        return emit_texel_access(instruction);
    if (find_image_mask_index(instruction.op)) return emit_sample(instruction);
    if (instruction.op >= spv::OpImageQuerySizeLod && instruction.op <= spv::OpImageQuerySamples &&
        instruction.op != spv::OpImageQueryLod)
        return emit_image_query(instruction);
    if (instruction.op >= spv::OpIAddCarry && instruction.op <= spv::OpSMulExtended)
        return emit_wide_arithmetic(instruction);
    switch (instruction.op) {
        case spv::OpLoad: return emit_load(emit_reference(instruction[0]));
        case spv::OpUndef: return emit_constant(instruction);
        case spv::OpExtInst: return emit_extended(instruction);
        case spv::OpSelect: return emit_select(instruction);
        case spv::OpVectorShuffle: return emit_shuffle(instruction);
        case spv::OpCompositeConstruct: return emit_constructor(instruction);
        case spv::OpVectorExtractDynamic: return emit_index(use_value(instruction[0]), instruction[1]);
        case spv::OpCopyLogical: return emit_logical_copy(use_value(instruction[0]), type, {});
        case spv::OpCopyObject:
        case spv::OpImage: return use_value(instruction[0]);
        case spv::OpSampledImage: {
            Expression texture = use_value(instruction[0]);
            const Expression sampler = use_value(instruction[1]);
            const bool is_shadow = index_[index_[type][0]][2] == 1;
            if (sampler.resource->webgpu.type == "comparison" && !is_shadow)
                throw BackendError(std::string(get_name(Feature::MixedSampler)));
            texture.sampler = sampler.text;
            return texture;
        }
        case spv::OpArrayLength:
            return make_call("arrayLength", type,
                             {make_unary("&", get_element(emit_reference(instruction[0]), instruction[1]))});
        case spv::OpBitcast: {
            const Expression value = use_value(instruction[0]);
            const bool has_float = types_.get_scalar_name(type) == "f32" || types_.get_scalar_name(value.type) == "f32";
            Expression cast = has_float ? make_call(fmt::format("bitcast<{}>", types_.get_name(type)), type,
                                                    {value.is_constant ? bind_to_let(value) : value})
                                        : convert_scalar_type(value, types_.get_scalar_name(type));
            cast.type = type;
            return cast;
        }
        case spv::OpCompositeExtract: {
            Expression value = use_value(instruction[0]);
            for (const uint32_t index : std::span(instruction.operands).subspan(1)) value = get_element(value, index);
            return emit_load(std::move(value));
        }
        case spv::OpCompositeInsert:
        case spv::OpVectorInsertDynamic: return emit_insert(instruction);
        case spv::OpOuterProduct: {
            const Expression column = bind_to_let(use_value(instruction[0]));
            const Expression row = use_repeatable(instruction[1]);
            std::vector<Expression> columns;
            for (uint32_t i = 0; i < index_[type][1]; ++i)
                columns.push_back(make_binary(column, "*", get_element(row, i), column.type));
            return emit_composite(type, std::move(columns));
        }
        default: throw BackendError(describe_instruction(instruction));
    }
}

Expression Writer::emit_insert(const Instruction& instruction) {
    const bool is_dynamic = instruction.op == spv::OpVectorInsertDynamic;
    Expression copy = make_local_variable(instruction.id, instruction.type, true);
    add_line(fmt::format("var {} = {};", copy.text, use_value(instruction[is_dynamic ? 0 : 1]).text));
    Expression target = copy;
    for (const uint32_t index : std::span(instruction.operands).subspan(2))
        target = is_dynamic ? emit_index(target, index) : get_element(target, index);
    emit_assignment(target, use_value(instruction[is_dynamic ? 1 : 0]));
    copy.reads_memory = false;
    return copy;
}

}  // namespace lampc::wgsl

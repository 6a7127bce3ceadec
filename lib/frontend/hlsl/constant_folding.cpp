#include "frontend/hlsl/constant_folding.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "frontend/hlsl/intrinsics.h"

namespace lampc::fx {
namespace {

using Kind = Expression::Kind;

Value convert_value(const Value& value, const Type& from, const Type& to) {
    Value result(to.get_leaf_count());
    const bool by_rows = from.is_matrix() && to.is_matrix();
    for (size_t i = 0; i < result.size(); ++i)
        result[i] = value[value.size() == 1 ? 0 : by_rows ? i / to.columns * from.columns + i % to.columns : i];
    return result;
}

double fold_integer_operation(std::string_view op, int64_t a, int64_t b) {
    constexpr int64_t shift_mask = 31;
    if (op == "*") return static_cast<uint32_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
    if (op == "<<") return static_cast<uint32_t>(a) << (b & shift_mask);
    return static_cast<double>(op == ">>" ? a >> (b & shift_mask) : op == "&" ? a & b : op == "|" ? a | b : a ^ b);
}

double fold_binary_operation(const BinaryOperator& op, double a, double b, BaseType base) {
    const std::string_view text = op.text;
    if (op.kind == OperatorKind::Logical) return text == "&&" ? a * b : a + b;
    if (op.kind == OperatorKind::Comparison) {
        const bool is_true =
            a == b ? text.ends_with('=') && text != "!=" : text == "!=" || text[0] == (a < b ? '<' : '>');
        return is_true ? 1 : 0;
    }
    if (op.kind != OperatorKind::Arithmetic || (text == "*" && !is_float(base)))
        return fold_integer_operation(text, static_cast<int64_t>(a), static_cast<int64_t>(b));
    return text == "+" ? a + b : text == "-" ? a - b : text == "*" ? a * b : text == "/" ? a / b : std::fmod(a, b);
}

Value fold_mul(const Expression& call, const Value& a, const Value& b) {
    const Type& left = call.operands[0]->type;
    const size_t inner_size = left.columns;
    const size_t columns = b.size() / inner_size;
    Value result(left.rows * columns);
    for (size_t i = 0; i < result.size(); ++i) {
        for (size_t k = 0; k < inner_size; ++k)
            result[i] += a[i / columns * inner_size + k] * b[k * columns + i % columns];
    }
    return result;
}

std::optional<Value> fold_call(const Expression& call, const std::vector<ValuePointer>& operands) {
    if (call.intrinsic == nullptr) return std::nullopt;
    std::vector<Value> arguments;
    std::ranges::transform(operands, std::back_inserter(arguments), [](const ValuePointer& value) { return *value; });
    if (call.intrinsic->name == "mul") return fold_mul(call, arguments[0], arguments[1]);
    if (call.intrinsic->fold_vectors != nullptr) return call.intrinsic->fold_vectors(arguments);
    const bool transposes = call.intrinsic->result == 't';
    if (call.intrinsic->fold == nullptr && !transposes) return std::nullopt;
    Value result(arguments[0].size());
    for (size_t i = 0; i < result.size(); ++i) {
        result[i] = transposes ? arguments[0][i % call.type.columns * call.type.rows + i / call.type.columns]
                               : call.intrinsic->fold(arguments[0][i], arguments[1 % arguments.size()][i],
                                                      arguments[2 % arguments.size()][i]);
    }
    return result;
}

std::optional<Value> extract_element(const Expression& access, const Value& aggregate, double index) {
    const Type& type = access.operands[0]->type;
    if (index < 0 || index >= static_cast<double>(type.get_element_count())) return std::nullopt;
    const auto first = aggregate.begin() + static_cast<ptrdiff_t>(type.get_leaf_offset(static_cast<size_t>(index)));
    return Value(first, first + static_cast<ptrdiff_t>(access.type.get_leaf_count()));
}

std::optional<Value> fold_operation(const Expression& e, const std::vector<ValuePointer>& operands) {
    Value result;
    const auto map_scalars = [&](const auto& compute_scalar) {
        for (size_t i = 0; i < e.type.get_leaf_count(); ++i) result.push_back(compute_scalar(i));
        return result;
    };
    switch (e.kind) {
        case Kind::Prefix:
            return map_scalars([&](size_t i) {
                const double a = (*operands[0])[i];
                return e.text == "-" ? -a : e.text == "!" ? 1 - a : e.text == "~" ? -a - 1 : a;
            });
        case Kind::Binary:
            return map_scalars([&](size_t i) {
                return fold_binary_operation(*find_operator(e.text), (*operands[0])[i], (*operands[1])[i], e.type.base);
            });
        case Kind::Conditional:
            return map_scalars(
                [&](size_t i) { return (*operands[(*operands[0])[i % operands[0]->size()] != 0 ? 1 : 2])[i]; });
        case Kind::Swizzle: return map_scalars([&](size_t i) { return (*operands[0])[e.indices[i]]; });
        case Kind::Comma: return *operands[1];
        case Kind::Call: return fold_call(e, operands);
        case Kind::Member: return extract_element(e, *operands[0], e.indices[0]);
        case Kind::Index: return extract_element(e, *operands[0], operands[1]->front());
        case Kind::Convert: return convert_value(*operands[0], e.operands[0]->type, e.type);
        case Kind::Construct:
            for (const ValuePointer& operand : operands) result.insert(result.end(), operand->begin(), operand->end());
            return result;
        default: return std::nullopt;
    }
}

ValuePointer evaluate_operation(const Expression& expression,
                                const std::function<ValuePointer(const Expression&)>& get_operand_value,
                                ResourceBudget& steps) {
    if (!expression.type.has_numbers() || expression.has_side_effects || expression.operands.empty()) return nullptr;
    std::vector<ValuePointer> operands;
    for (const Expression* operand : expression.operands) {
        if (!operands.emplace_back(get_operand_value(*operand))) return nullptr;
    }
    steps.consume(estimate_steps(expression.type.get_leaf_count()), expression.token);
    std::optional<Value> result = fold_operation(expression, operands);
    if (!result) return nullptr;
    for (size_t i = 0; i < result->size(); ++i)
        (*result)[i] = narrow_to_type((*result)[i], expression.type.get_leaf_base(i));
    if (std::ranges::any_of(*result, [](double number) { return std::isnan(number); })) return nullptr;
    return std::make_shared<const Value>(std::move(*result));
}

}  // namespace

double narrow_to_type(double number, BaseType base) {
    if (!(std::abs(number) <= (is_float(base) || base == BaseType::Bool ? std::numeric_limits<float>::max() : 0x1p62)))
        return std::numeric_limits<double>::quiet_NaN();
    if (base == BaseType::Bool) return number != 0 ? 1 : 0;
    if (is_float(base)) return static_cast<float>(number);
    const auto bits = static_cast<uint32_t>(static_cast<int64_t>(number));
    return base == BaseType::Int ? static_cast<double>(static_cast<int32_t>(bits)) : bits;
}

ValuePointer fold_constant(const Expression& expression, ResourceBudget& steps) {
    return evaluate_operation(expression, &Expression::value, steps);
}

ValuePointer evaluate_constant(const Expression& expression, const VariableLookup& get_variable_value,
                               ResourceBudget& steps) {
    steps.consume(1, expression.token);
    if (expression.value) return expression.value;
    if (expression.variable != nullptr) return get_variable_value(*expression.variable);
    return evaluate_operation(
        expression, [&](const Expression& operand) { return evaluate_constant(operand, get_variable_value, steps); },
        steps);
}

ValuePointer evaluate_with_defaults(const Expression& expression, ResourceBudget& steps) {
    return evaluate_constant(expression, &Variable::value, steps);
}

}  // namespace lampc::fx

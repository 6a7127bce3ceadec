#include <cmath>

#include "frontend/hlsl/checker.h"
#include "frontend/hlsl/constant_folding.h"
#include "frontend/hlsl/literals.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

using Kind = Expression::Kind;

// `xyz` or `rgb`.
std::optional<std::vector<uint32_t>> parse_vector_swizzle(std::string_view letters) {
    for (const std::string_view set : {"xyzw", "rgba"}) {
        if (letters.find_first_not_of(set) != std::string_view::npos) continue;
        std::vector<uint32_t> indices;
        std::ranges::transform(letters, std::back_inserter(indices), [&](char letter) { return set.find(letter); });
        return indices;
    }
    return std::nullopt;
}

// `_m00_m11` or `_11_22`.
std::optional<std::vector<uint32_t>> parse_matrix_swizzle(std::string_view name, const Type& matrix) {
    std::vector<uint32_t> indices;
    for (std::string_view element : split_string(name, "_")) {
        const char first_digit = element.starts_with('m') ? '0' : '1';
        element.remove_prefix(first_digit == '0' ? 1 : 0);
        if (!name.starts_with('_') || element.size() != 2) return std::nullopt;
        const auto row = static_cast<uint32_t>(element[0] - first_digit);
        const auto column = static_cast<uint32_t>(element[1] - first_digit);
        if (row >= matrix.rows || column >= matrix.columns) return std::nullopt;
        indices.push_back(row * matrix.columns + column);
    }
    return indices;
}

}  // namespace

std::string_view get_quotes_hint(const Expression& actual, const Type& expected) {
    return actual.kind == Kind::String && expected.has_numbers() ? "; remove the quotes" : "";
}

const Type& Checker::check_expression(Expression*& expression) {
    Expression& e = *expression;
    // Declarators that share a type name share its length expressions.
    if (std::exchange(e.is_checked, true)) return e.type;
    bool is_valid = true;
    for (Expression*& operand : e.operands) is_valid &= !check_expression(operand).is_error();
    if (is_valid) e.type = infer_type(e);
    if (!e.type.is_error()) finalize_expression(e);
    return e.type;
}

void Checker::finalize_expression(Expression& e) {
    e.is_checked = true;
    for (const Expression* operand : e.operands) {
        e.has_side_effects |= operand->has_side_effects;
        e.has_calls |= operand->has_calls;
    }
    if (!e.value) e.value = fold_constant(e, reporter_.steps);
}

Type Checker::infer_type(Expression& e) {
    switch (e.kind) {
        case Kind::Literal: return check_literal(e);
        case Kind::String: return {BaseType::String};
        case Kind::Name: return check_name(e);
        case Kind::Prefix:
        case Kind::Postfix: return check_unary(e);
        case Kind::Binary: return check_binary(e);
        case Kind::Assign: return check_assignment(e);
        case Kind::Conditional: return check_conditional(e);
        case Kind::Comma: return e.operands[1]->type;
        case Kind::Call: return check_call(e);
        case Kind::Method: return check_method_call(e, e.text);
        case Kind::Member: return check_member(e);
        case Kind::Index: return check_index(e);
        case Kind::Convert: return check_cast(e);
        case Kind::Construct: return check_constructor(e);
        case Kind::Compile: return check_compile(e);
        default: return report_error(e.token, "an initializer list can only initialize a variable");
    }
}

void Checker::insert_conversion(Expression*& e, const Type& to) {
    if (e->type == to) return;
    e = &syntax_.expressions.emplace_back(Expression{Kind::Convert, e->token, {}, {e}});
    e->type = to;
    finalize_expression(*e);
}

bool Checker::convert_implicitly(Expression*& e, const Type& to, std::string_view context) {
    if (e->type.is_error() || to.is_error()) return false;
    const std::optional<Conversion> conversion = find_implicit_conversion(e->type, to);
    if (!conversion) {
        report_error(e->token, "cannot convert {} to {}{}{}", e->type, to, context, get_quotes_hint(*e, to));
        return false;
    }
    if (conversion->truncates)
        reporter_.report(Code::Truncation, e->token, "{} is truncated to {}{}", e->type, to, context);
    insert_conversion(e, to);
    return true;
}

Type Checker::check_literal(Expression& e) {
    const auto number =
        is_letter(e.text[0]) ? Number{e.text == "true" ? 1.0 : 0.0, BaseType::Bool} : parse_number(e.text);
    if (!number) return report_error(e.token, "'{}' is not a valid number", e.text);
    if (std::isinf(number->value)) return report_error(e.token, "{} is out of range for float", e.text);
    e.value = std::make_shared<const Value>(1, number->value);
    return {number->base};
}

Type Checker::check_name(Expression& e) {
    e.variable = find_variable(e.text);
    if (e.variable != nullptr) {
        if (e.variable->storage != Variable::Storage::Parameter) e.value = e.variable->value;
        return e.variable->type;
    }
    if (e.text == "TRUE" || e.text == "FALSE") {
        e.value = std::make_shared<const Value>(1, e.text == "TRUE" ? 1 : 0);
        return {BaseType::Bool};
    }
    if (functions_.contains(e.text)) return report_error(e.token, "'{}' is a function; call it with (...)", e.text);
    return report_undeclared(e.token, "", [&] {
        NameList candidates = {"true", "false"};
        for (const Scope& scope : scopes_) {
            for (const auto& [other, variable] : scope.variables) candidates.push_back(other);
        }
        return candidates;
    });
}

bool Checker::require_writable(Expression& target) {
    const auto reject_target = [&](std::string_view message) {
        report_error(target.token, "{}", message);
        return false;
    };
    // A cast that only truncates a vector is a swizzle of its first components.
    if (target.kind == Kind::Convert && target.type.is_scalar_or_vector() &&
        target.operands[0]->type.is_scalar_or_vector() && target.type.base == target.operands[0]->type.base &&
        target.type.columns <= target.operands[0]->type.columns) {
        target.text = std::string_view("xyzw").substr(0, target.type.columns);
        check_swizzle(target);
    }
    if (target.kind == Kind::Swizzle &&
        std::set(target.indices.begin(), target.indices.end()).size() != target.indices.size())
        return reject_target(fmt::format("'{}' repeats a component, so it cannot be assigned", target.text));
    if (target.kind == Kind::Swizzle || target.kind == Kind::Member || target.kind == Kind::Index)
        return require_writable(*target.operands[0]);
    if (target.variable == nullptr)
        return reject_target("only a variable, or an element or member of one, can be assigned");

    if (target.variable->qualifiers.is_const)
        return reject_target(fmt::format("'{}' is const, so it cannot be assigned", target.text));
    if (!target.type.has_numbers() && target.variable->storage == Variable::Storage::Parameter)
        return reject_target(fmt::format("a shader cannot assign to '{}', which the host sets", target.text));
    // Direct3D 9 allows a shader to assign to a private copy of a parameter.
    target.variable->is_written = true;
    return true;
}

Type Checker::check_unary(Expression& e) {
    Expression*& operand = e.operands[0];
    const Type operand_type = operand->type;
    const bool is_increment = e.text.size() == 2;
    if (!operand_type.is_numeric() || (e.text == "~" && is_float(operand_type.base)) ||
        (is_increment && (operand_type.base == BaseType::Bool || operand_type.is_matrix())))
        return report_error(e.token, "'{}' does not accept {}", e.text, operand_type);
    e.has_side_effects = is_increment;
    if (is_increment) return require_writable(*operand) ? operand_type : Type();
    insert_conversion(
        operand, operand_type.with_base(e.text == "!" ? BaseType::Bool : std::max(operand_type.base, BaseType::Int)));
    return operand->type;
}

// Returns the type to which both operands are converted.
std::optional<Type> Checker::infer_operand_type(const Expression& e, std::string_view op) {
    const Type& a = e.operands[0]->type;
    const Type& b = e.operands[1]->type;
    const OperatorKind kind = find_operator(op)->kind;
    const bool needs_integers = kind == OperatorKind::Bitwise || kind == OperatorKind::Shift;
    std::optional<Type> common = a.is_numeric() && b.is_numeric() ? find_common_type(a, b) : std::nullopt;
    if (!common || (needs_integers && is_float(common->base))) {
        const bool suggests_mul = op == "*" && (a.is_matrix() || b.is_matrix());
        report_error(e.token, "'{}' does not accept the operands {} and {}{}", e.text, a, b,
                     suggests_mul ? "; the matrix product is mul(a, b)" : "");
        return std::nullopt;
    }
    common->base = kind == OperatorKind::Logical
                       ? BaseType::Bool
                       : std::max(kind == OperatorKind::Shift ? a.base : common->base, BaseType::Int);
    return common;
}

Type Checker::check_binary(Expression& e) {
    const std::optional<Type> common = infer_operand_type(e, e.text);
    if (!common) return {};
    for (Expression*& operand : e.operands) convert_implicitly(operand, *common);
    return find_operator(e.text)->kind == OperatorKind::Comparison ? common->with_base(BaseType::Bool) : *common;
}

Type Checker::check_assignment(Expression& e) {
    Type target = e.operands[0]->type;
    e.has_side_effects = true;
    const BinaryOperator* op = find_compound_operator(e.text);
    // `float4(a, b) = x` distributes the components of x to a and b.
    const bool is_destructuring =
        e.operands[0]->kind == Kind::Construct && op == nullptr && target.is_scalar_or_vector();
    for (Expression* destination : is_destructuring ? e.operands[0]->operands : std::vector{e.operands[0]}) {
        if (!require_writable(*destination)) return {};
    }
    if (op == nullptr) return convert_implicitly(e.operands[1], target) ? target : Type();

    std::optional<Type> common = infer_operand_type(e, op->text);
    if (!common) return {};
    if (!find_implicit_conversion(*common, target) || (common->get_leaf_count() < target.get_leaf_count()))
        return report_error(e.token, "cannot convert {} to {}", *common, target);
    // Only the components that are stored are computed.
    convert_implicitly(e.operands[1], target.with_base(common->base));
    return target;
}

Type Checker::check_conditional(Expression& e) {
    const Type& condition = e.operands[0]->type;
    const Type& a = e.operands[1]->type;
    const Type& b = e.operands[2]->type;
    std::optional<Type> result = a.is_numeric() && b.is_numeric() ? find_common_type(a, b)
                                 : a == b && a.has_numbers()      ? std::optional(a)
                                                                  : std::nullopt;
    if (!result) return report_error(e.token, "'?:' has incompatible operands {} and {}", a, b);
    if (!condition.is_single_value())
        result = condition.is_numeric() && result->is_numeric()
                     ? find_common_type(*result, condition.with_base(BaseType::Bool))
                     : std::nullopt;
    if (!result)
        return report_error(e.token, "the '?:' condition {} is incompatible with the operands {} and {}", condition, a,
                            b);
    convert_implicitly(e.operands[0],
                       condition.is_single_value() ? Type{BaseType::Bool} : result->with_base(BaseType::Bool));
    convert_implicitly(e.operands[1], *result);
    convert_implicitly(e.operands[2], *result);
    return *result;
}

Type Checker::check_member(Expression& e) {
    const Type& object_type = e.operands[0]->type;
    if (object_type.is_numeric()) return check_swizzle(e);
    static const std::map<std::string_view, uint32_t> no_fields;
    const auto& field_indices = object_type.is(BaseType::Struct) ? object_type.structure->field_indices : no_fields;
    if (const auto entry = field_indices.find(e.text); entry != field_indices.end()) {
        e.indices = {entry->second};
        return object_type.get_element_type(entry->second);
    }
    if (syntax_.skipped_names.contains(e.text)) return {};
    const std::string hint = suggest_name(e.text, [&] {
        NameList candidates;
        for (const auto& [name, entry] : field_indices) candidates.push_back(name);
        return candidates;
    });
    return report_error(e.token, "{} has no member '{}'{}", object_type, e.text, hint);
}

Type Checker::check_swizzle(Expression& e) {
    const Type& object_type = e.operands[0]->type;
    const auto indices =
        object_type.is_matrix() ? parse_matrix_swizzle(e.text, object_type) : parse_vector_swizzle(e.text);
    if (!indices || indices->empty() || indices->size() > 4 ||
        std::ranges::max(*indices) >= object_type.get_leaf_count())
        return report_error(e.token, "{} has no component '{}'", object_type, e.text);
    e.kind = Kind::Swizzle;
    e.indices = *indices;
    // Nested swizzles are merged into one.
    if (const Expression& inner = *e.operands[0]; inner.kind == Kind::Swizzle) {
        for (uint32_t& component : e.indices) component = inner.indices[component];
        e.operands = inner.operands;
    }
    return Type::make_vector(object_type.base, e.indices.size());
}

Type Checker::check_index(Expression& e) {
    Type object_type = e.operands[0]->type;
    if (object_type.is(BaseType::Texture)) return check_method_call(e, "[]");
    if (object_type.is(BaseType::Struct) || (object_type.get_element_count() == 0 && !object_type.is_single_value()))
        return report_error(e.token, "{} cannot be indexed", object_type);
    if (!convert_implicitly(e.operands[1], {BaseType::Int}, " for an index")) return {};
    const auto& index_value = e.operands[1]->value;
    const size_t count = std::max<size_t>(object_type.get_element_count(), 1);
    if (index_value && (index_value->front() < 0 || index_value->front() >= static_cast<double>(count)))
        return report_error(e.operands[1]->token, "index {} is out of range for {}", index_value->front(), object_type);
    if (object_type.get_element_count() > 0) return object_type.get_element_type(0);
    e = {Kind::Swizzle, e.token, "x", {e.operands[0]}};
    e.indices = {0};
    return object_type;
}

Type Checker::check_cast(Expression& e) {
    Type to = resolve_type(e.type_name);
    const Type& from = e.operands[0]->type;
    if (to.is_error() || (to.get_leaf_count() > 0 && can_cast(from, to))) return to;
    return report_error(e.token, "cannot cast {} to {}", from, to);
}

Type Checker::check_constructor(Expression& e) {
    Type type = resolve_type(e.type_name);
    if (type.is_error()) return {};
    if (!type.is_numeric()) return report_error(e.token, "{} has no constructor; use an initializer list", type);
    size_t value_count = 0;
    for (const Expression* operand : e.operands) {
        if (!operand->type.has_numbers())
            return report_error(operand->token, "{} cannot be constructed from {}{}", type, operand->type,
                                get_quotes_hint(*operand, type));
        value_count += operand->type.get_leaf_count();
    }
    if (value_count == type.get_leaf_count()) return type;
    std::string hint = get_decimal_comma_hint(e.operands, value_count - type.get_leaf_count());
    if (value_count == 1) {
        hint = fmt::format("; the cast ({})x replicates one value", type);
    } else if (hint.empty() && value_count <= 4 && value_count > 0 && type.is_scalar_or_vector()) {
        hint = fmt::format("; did you mean '{}'?", Type::make_vector(type.base, value_count));
    }
    return report_error(e.token, "too {} arguments: {} expects {}, not {}{}",
                        value_count > type.get_leaf_count() ? "many" : "few", type,
                        format_count(type.get_leaf_count(), "value"), value_count, hint);
}

}  // namespace lampc::fx

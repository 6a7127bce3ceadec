
#include "frontend/hlsl/glsl_writer.h"

namespace lampc::fx {
namespace {

using Kind = Expression::Kind;
using Storage = Variable::Storage;

// HLSL evaluates all operands of `&&`, `||` and `?:`, whereas GLSL short-circuits.
bool can_short_circuit(const Expression& e) { return !e.has_side_effects && !e.has_calls; }

bool is_scalar_splat(const Expression& e) { return e.kind == Kind::Convert && e.operands[0]->type.is_single_value(); }

}  // namespace

GlslExpression GlslWriter::emit_expression(const Expression& e) {
    // A constant aggregate is referenced by name instead of being expanded at each use, except that a static
    // initializer cannot refer to a local.
    const bool is_named_aggregate = e.variable != nullptr && !e.type.is_scalar_or_vector() &&
                                    !(is_writing_static_ && e.variable->storage == Storage::Local);
    GlslExpression result =
        e.value && !is_named_aggregate ? builder_.make_literal(e.type, *e.value) : emit_operation(e);
    if (!e.value && (e.kind == Kind::Call || e.kind == Kind::Method || e.kind == Kind::Index))
        result.text.insert(0, make_origin_marker(e.token));
    // Counts the node's own text, plus a fraction for copying its operands' text, which matters only in long chains.
    constexpr size_t copy_cost_divisor = 256;
    builder_.count_bytes(e.text.size() + 2 + result.text.size() / copy_cost_divisor);
    return result;
}

void GlslWriter::record_field_uses(const Type& type) {
    if (type.structure == nullptr || !fully_used_structs_.insert(type.structure).second) return;
    for (const Variable* field : scope_.definitions.at(type.structure)->fields) {
        used_variables_.add(field);
        record_field_uses(field->type);
    }
}

// Copying an entire struct records no field use: accesses through the copy refer to the same field declarations.
void GlslWriter::record_access(const Expression& e) {
    const auto get_accessed_variable = [&](const Expression& access) {
        return access.kind == Kind::Member
                   ? scope_.definitions.at(access.operands[0]->type.structure)->fields[access.indices[0]]
                   : access.variable;
    };
    if (e.kind == Kind::Member) used_variables_.add(get_accessed_variable(e));
    if (e.kind == Kind::Index && e.operands[1]->value)
        used_variables_.narrow_to_element(get_accessed_variable(*e.operands[0]),
                                          static_cast<size_t>(e.operands[1]->value->front()));
    if (e.kind != Kind::Convert && e.kind != Kind::Construct) return;
    for (const Expression* operand : e.operands) record_field_uses(operand->type);
}

GlslExpression GlslWriter::emit_operation(const Expression& e) {
    if (!e.type.has_numbers() && !e.type.is(BaseType::Void) && e.kind != Kind::Assign) {
        reporter_.report_error(e.token, "a shader expression cannot have the type {}", e.type);
        return {"0", {BaseType::Int}};
    }
    switch (e.kind) {
        case Kind::Name: return emit_variable(e);
        case Kind::Prefix:
        case Kind::Postfix: return emit_unary(e);
        case Kind::Binary: return emit_binary(e);
        case Kind::Assign: return emit_assignment(e);
        case Kind::Conditional: return emit_conditional(e);
        case Kind::Call: return e.function != nullptr ? emit_user_call(e) : emit_intrinsic_call(e);
        case Kind::Method: return emit_method_call(e);
        default: break;
    }
    GlslExpressions operands;
    for (const Expression* operand : e.operands) operands.push_back(emit_expression(*operand));
    record_access(e);
    switch (e.kind) {
        case Kind::Comma: return {fmt::format("({}, {})", operands[0].text, operands[1].text), e.type};
        case Kind::Member: return operands[0].get_element(e.indices[0]);
        case Kind::Swizzle: return builder_.make_swizzle(operands[0], e.indices);
        case Kind::Index:
            return {fmt::format("{}[{}]", operands[0].to_operand(), operands[1].text), e.type,
                    std::min(operands[0].cost, operands[1].cost)};
        case Kind::Convert: return builder_.make_conversion(operands[0], e.type);
        default: return builder_.make_constructor(e.type, std::move(operands));
    }
}

GlslExpression GlslWriter::emit_variable(const Expression& e) {
    const Variable& variable = *e.variable;
    used_variables_.add(&variable);
    if (variable.storage == Storage::Parameter && !variable.is_written)
        return {escape_name(variable.name), e.type, Cost::Variable};
    if (is_writing_static_ && (variable.storage == Storage::Local || variable.storage == Storage::Argument))
        reporter_.report_error(e.token, "a static variable cannot be initialized from the local variable '{}'", e.text);
    const auto [entry, is_new] = variable_names_.try_emplace(&variable);
    if (is_new) {
        entry->second = names_.generate(variable.name);
        pending_statics_.push_back(&variable);
    }
    return {entry->second, e.type, Cost::Variable};
}

GlslExpression GlslWriter::emit_unary(const Expression& e) {
    GlslExpression operand = e.has_side_effects && e.text.size() == 2 ? emit_output_argument(*e.operands[0])
                                                                      : emit_expression(*e.operands[0]);
    if (e.kind == Kind::Postfix) return {operand.to_operand() + std::string(e.text), e.type};
    if (e.text == "+") return operand;
    if (e.text.size() == 2)
        return {std::string(e.text) + operand.to_operand(), e.type, Cost::Computed, lowest_precedence};
    return builder_.expand_formula(e.text == "!" && e.type.columns > 1 ? "not($0)" : fmt::format("{}$0", e.text),
                                   e.type, {operand});
}

GlslExpression GlslWriter::emit_binary(const Expression& e) {
    const BinaryOperator& op = *find_operator(e.text);
    GlslExpressions operands;
    bool can_keep_scalar = op.kind == OperatorKind::Arithmetic && e.type.shape == Shape::Vector;
    for (const Expression* operand : e.operands) {
        const bool keeps_scalar = can_keep_scalar && is_scalar_splat(*operand);
        operands.push_back(keeps_scalar
                               ? builder_.make_conversion(emit_expression(*operand->operands[0]), {e.type.base})
                               : emit_expression(*operand));
        can_keep_scalar &= !keeps_scalar;
    }
    if (op.kind != OperatorKind::Logical || can_short_circuit(*e.operands[1]))
        return builder_.make_binary(op, operands[0], operands[1], e.type);
    return builder_.evaluate_once(e.type, operands, [&](GlslExpressions values) {
        return builder_.make_binary(op, values[0], values[1], e.type);
    });
}

GlslExpression GlslWriter::emit_conditional(const Expression& e) {
    const GlslExpressions operands = {emit_expression(*e.operands[0]), emit_expression(*e.operands[1]),
                                      emit_expression(*e.operands[2])};
    const auto emit_select = [&](GlslExpressions values) {
        return builder_.make_select(values[0], values[1], values[2]);
    };
    if (e.type.is_numeric() && can_short_circuit(*e.operands[1]) && can_short_circuit(*e.operands[2]))
        return emit_select(operands);
    // glslang 12 miscompiles `?:` on a struct that holds an array.
    if (e.type.is_numeric()) return builder_.evaluate_once(e.type, operands, emit_select);
    return builder_.call_helper(e.type, operands, {}, [](GlslExpressions values) {
        return fmt::format("if ({}) return {}; return {};", values[0].text, values[1].text, values[2].text);
    });
}

GlslExpression GlslWriter::emit_destructuring(const Expression& e) {
    GlslExpressions arguments;
    for (const Expression* destination : e.operands[0]->operands)
        arguments.push_back(emit_output_argument(*destination));
    const std::vector<std::string_view> directions(arguments.size(), "out");
    arguments.push_back(emit_expression(*e.operands[1]));
    return builder_.call_helper(e.type, arguments, directions, [&](GlslExpressions values) {
        constexpr uint32_t components[] = {0, 1, 2, 3};
        std::string body;
        for (size_t i = 0, first = 0; i < directions.size(); first += values[i++].type.get_leaf_count()) {
            const GlslExpression slice = builder_.make_swizzle(
                values.back(), std::span(components).subspan(first, values[i].type.get_leaf_count()));
            body += builder_.emit_store(values[i], slice);
        }
        return fmt::format("{}return {};", body, values.back().text);
    });
}

GlslExpression GlslWriter::emit_assignment(const Expression& e) {
    const Expression& target = *e.operands[0];
    if (!e.type.has_numbers()) {
        const Handles handles = resolve_handles(*e.operands[1]);
        if (!std::ranges::all_of(handles, &Handle::is_constant))
            reporter_.report_error(e.token, "an assigned texture or sampler must have a constant index");
        if (const std::span<Handle> targets = find_assignable_handles(target); targets.size() == handles.size())
            std::ranges::copy(handles, targets.begin());
        return {"0", {BaseType::Int}};
    }
    if (target.kind == Kind::Construct) return emit_destructuring(e);
    const BinaryOperator* op = find_compound_operator(e.text);
    const bool is_matrix_swizzle =
        target.kind == Kind::Swizzle && target.operands[0]->type.is_matrix() && target.indices.size() > 1;
    const GlslExpression destination = emit_expression(is_matrix_swizzle ? *target.operands[0] : target);
    const GlslExpression value = emit_expression(*e.operands[1]);
    const bool is_native = op == nullptr || (e.type.is_scalar_or_vector() && op->text != "%" &&
                                             builder_.get_type_name(value.type) == builder_.get_type_name(e.type));
    if (is_native && !is_matrix_swizzle)
        return {fmt::format("{} {} {}", destination.text, e.text, value.text), e.type, Cost::Computed,
                lowest_precedence};

    constexpr std::string_view directions[] = {"inout"};
    return builder_.call_helper(e.type, {destination, value}, directions, [&](GlslExpressions values) {
        const GlslExpression old_value =
            is_matrix_swizzle ? builder_.make_swizzle(values[0], target.indices) : values[0];
        const GlslExpression new_value =
            op == nullptr
                ? values[1]
                : builder_.make_conversion(
                      builder_.make_binary(*op, builder_.make_conversion(old_value, value.type), values[1], value.type),
                      e.type);
        if (!is_matrix_swizzle) return fmt::format("return a0 = {};", new_value.text);
        std::string body = fmt::format("{} stored = {};", builder_.get_type_name(e.type), new_value.text);
        for (size_t i = 0; i < target.indices.size(); ++i)
            body += fmt::format(" {} = stored[{}];",
                                builder_.make_swizzle(values[0], std::span(target.indices).subspan(i, 1)).text, i);
        return body + " return stored;";
    });
}

}  // namespace lampc::fx

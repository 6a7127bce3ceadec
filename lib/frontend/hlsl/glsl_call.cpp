#include <cmath>

#include "frontend/hlsl/glsl_writer.h"
#include "frontend/hlsl/intrinsics.h"
#include "support/limits.h"

namespace lampc::fx {
namespace {

// Direct3D's compiler expands a constant integer exponent to multiplications, and effects rely on the resulting sign.
std::optional<int> find_integer_exponent(const Expression& call) {
    constexpr double max_exponent = 1024;
    const auto& value = call.operands[1]->value;
    if (!value || call.type.is_matrix() || std::ranges::min(*value) != std::ranges::max(*value)) return std::nullopt;
    const double exponent = value->front();
    if (exponent != std::trunc(exponent) || std::abs(exponent) > max_exponent) return std::nullopt;
    return static_cast<int>(exponent);
}

}  // namespace

void GlslWriter::require_pixel_stage(TokenIndex token) {
    if (stage_ == Stage::Fragment) return;
    reporter_.report_error(token, "a vertex shader cannot use '{}'", reporter_.get_text(token))
        .add_note(reporter_.resolve_location(shader_token_), "it is reachable from this shader");
}

std::string GlslWriter::instantiate_function(const Function& function, Handles handles, TokenIndex call_token) {
    if (function.definition == nullptr) {
        reporter_.report_error(call_token, "'{}' is declared, but has no body", function.result->name);
        return "missing";
    }
    enforce_limit(instances_.size() + 1, limits::shader_functions, shader_token_, "this shader", "functions");
    const auto [entry, is_new] = instances_.try_emplace({function.definition, std::move(handles)});
    if (is_new) {
        entry->second = names_.generate(function.result->name);
        pending_functions_.push_back(entry->first);
    }
    return entry->second;
}

GlslExpression GlslWriter::emit_output_argument(const Expression& argument) {
    if (argument.kind == Expression::Kind::Swizzle && argument.operands[0]->type.is_matrix() &&
        argument.indices.size() > 1)
        reporter_.report_error(argument.token,
                               "a matrix swizzle of several components can only be modified by an assignment");
    return emit_expression(argument);
}

// GLSL does not convert output arguments, so a helper function converts them.
GlslExpression GlslWriter::emit_converting_call(const std::string& function, const Type& result,
                                                GlslExpressions arguments, std::span<const Type> types,
                                                std::span<const std::string_view> directions) {
    const auto needs_conversion = [&](size_t i) {
        return builder_.get_type_name(arguments[i].type) != builder_.get_type_name(types[i]);
    };
    bool has_conversion = false;
    for (size_t i = 0; i < arguments.size(); ++i) has_conversion |= needs_conversion(i);
    if (!has_conversion) return {format_call(function, arguments), result};
    return builder_.call_helper(result, arguments, directions, [&](GlslExpressions values) {
        std::string prologue;
        std::string epilogue;
        for (size_t i = 0; i < values.size(); ++i) {
            if (!needs_conversion(i)) continue;
            const GlslExpression temporary{fmt::format("b{}", i), types[i], Cost::Variable};
            prologue += builder_.get_type_name(types[i]) + ' ';
            prologue +=
                builder_.emit_store(temporary, directions[i] == "out" ? builder_.make_zero(types[i]) : values[i]);
            epilogue += builder_.emit_store(values[i], temporary);
            values[i] = temporary;
        }
        if (result.is(BaseType::Void))
            return fmt::format("{}{}; {}", prologue, format_call(function, values), epilogue);
        return fmt::format("{}{} result = {}; {}return result;", prologue, builder_.get_type_name(result),
                           format_call(function, values), epilogue);
    });
}

GlslExpression GlslWriter::emit_user_call(const Expression& e) {
    Handles handles;
    GlslExpressions arguments;
    std::vector<Type> types;
    std::vector<std::string_view> directions;
    for (size_t i = 0; i < e.operands.size(); ++i) {
        const Variable& parameter = *e.function->parameters[i];
        if (parameter.type.has_handles()) {
            std::ranges::move(resolve_handles(*e.operands[i]), std::back_inserter(handles));
            continue;
        }
        arguments.push_back(parameter.qualifiers.is_out ? emit_output_argument(*e.operands[i])
                                                        : emit_expression(*e.operands[i]));
        types.push_back(parameter.type);
        directions.push_back(parameter.get_direction());
    }
    if (!std::ranges::all_of(handles, &Handle::is_constant))
        reporter_.report_error(e.token, "a texture or sampler argument must have a constant index");
    return emit_converting_call(instantiate_function(*e.function, std::move(handles), e.token), e.type,
                                std::move(arguments), types, directions);
}

GlslExpression GlslWriter::emit_output_intrinsic(const Expression& e) {
    const Type& type = e.operands[0]->type;
    if (type.is_matrix()) reporter_.report_error(e.token, "'{}' of a matrix is not supported", e.text);
    GlslExpressions arguments = {emit_expression(*e.operands[0])};
    for (size_t i = 1; i < e.operands.size(); ++i) arguments.push_back(emit_output_argument(*e.operands[i]));
    constexpr std::string_view directions[] = {"", "out", "out"};
    return builder_.call_helper(e.type, arguments, directions, [&](GlslExpressions values) {
        std::string prologue;
        std::string epilogue;
        for (size_t i = 1; i < values.size(); ++i) {
            const GlslExpression output{fmt::format("b{}", i), type, Cost::Variable};
            prologue += fmt::format("{} {}; ", builder_.get_type_name(type), output.text);
            epilogue += builder_.emit_store(values[i], output);
            values[i] = output;
        }
        const std::string operation = builder_.substitute_formula(e.intrinsic->glsl, e.type, values).text;
        if (e.type.is(BaseType::Void)) return fmt::format("{}{}; {}", prologue, operation, epilogue);
        return fmt::format("{}{} result = ({}); {}return result;", prologue, builder_.get_type_name(e.type), operation,
                           epilogue);
    });
}

GlslExpression GlslWriter::emit_integer_power(const GlslExpression& base, int exponent) {
    if (exponent < 0) return builder_.expand_formula("1.0 / $0", base.type, {emit_integer_power(base, -exponent)});
    if (exponent < 2) return exponent == 1 ? base : builder_.expand_formula("($0, $T(1.0))", base.type, {base});
    if (exponent % 2 == 0)
        return builder_.expand_formula("$0 * $0", base.type, {emit_integer_power(base, exponent / 2)});
    return builder_.evaluate_once(base.type, {base}, [&](GlslExpressions values) {
        return builder_.expand_formula("$0 * $1", base.type, {emit_integer_power(values[0], exponent - 1), values[0]});
    });
}

std::string GlslWriter::emit_clip(const GlslExpression& value) {
    const GlslExpression is_negative = builder_.make_binary(*find_operator("<"), value, builder_.make_zero(value.type),
                                                            value.type.with_base(BaseType::Bool));
    return fmt::format("if ({}) discard;", builder_.make_reduction("any", is_negative).text);
}

GlslExpression GlslWriter::emit_intrinsic_call(const Expression& e) {
    const Intrinsic& intrinsic = *e.intrinsic;
    const std::string_view name = intrinsic.name;
    if (intrinsic.needs_pixel_stage) require_pixel_stage(e.token);
    builder_.require_version(intrinsic.glsl_version);
    if (intrinsic.parameters.ends_with('O')) return emit_output_intrinsic(e);
    GlslExpressions arguments;
    for (const Expression* operand : e.operands)
        arguments.push_back(operand->type.has_handles() ? emit_combined_sampler(*operand, get_sampled_dim(intrinsic))
                                                        : emit_expression(*operand));

    if (name == "mul" || (name == "dot" && !is_float(e.type.base)))
        return builder_.make_mul(arguments[0], arguments[1], e.type);
    if (name == "noise")
        reporter_.report_error(e.token, "'noise' is available only in texture shaders, not in vertex or pixel shaders");
    if (name == "transpose") return builder_.make_transpose(arguments[0], e.type);
    if (name == "any" || name == "all") return builder_.make_reduction(name, arguments[0]);
    if (name == "clip")
        return builder_.call_helper(e.type, arguments, {},
                                    [&](GlslExpressions values) { return emit_clip(values[0]); });
    if (name == "abs" && e.type.base == BaseType::Uint) return arguments[0];
    if (const auto exponent = name == "pow" ? find_integer_exponent(e) : std::nullopt)
        return emit_integer_power(arguments[0], *exponent);
    if (intrinsic.element == ElementType::Unchanged) {
        const Type bits = arguments[0].type.with_base(BaseType::Uint);
        arguments[0] = is_float(arguments[0].type.base)
                           ? builder_.expand_formula("floatBitsToUint($0)", bits, arguments)
                           : builder_.make_conversion(arguments[0], bits);
    }
    const bool use_direct3d9 = is_direct3d9_ && !intrinsic.glsl_for_direct3d9.empty();
    return builder_.expand_formula(use_direct3d9 ? intrinsic.glsl_for_direct3d9 : intrinsic.glsl, e.type,
                                   std::move(arguments));
}

}  // namespace lampc::fx

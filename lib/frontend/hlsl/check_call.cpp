#include <fmt/ranges.h>

#include "frontend/hlsl/checker.h"
#include "frontend/hlsl/intrinsics.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

std::string format_argument_types(const Expression& call) {
    std::vector<std::string> types;
    for (const Expression* operand : call.operands) types.push_back(operand->type.get_name());
    return fmt::format("({})", fmt::join(types, ", "));
}

size_t count_required_parameters(const std::vector<Variable*>& parameters) {
    size_t count = parameters.size();
    while (count > 0 && parameters[count - 1]->initializer != nullptr) --count;
    return count;
}

std::optional<unsigned> compute_overload_cost(const Expression& call, const std::vector<Variable*>& parameters) {
    if (call.operands.size() > parameters.size() || call.operands.size() < count_required_parameters(parameters))
        return std::nullopt;
    unsigned cost = 0;
    for (size_t i = 0; i < call.operands.size(); ++i) {
        const std::optional<Conversion> conversion =
            find_implicit_conversion(call.operands[i]->type, parameters[i]->type);
        if (!conversion) return std::nullopt;
        cost += conversion->cost;
    }
    return cost;
}

// Returns the parameters that `compile` supplies. The others are stage inputs.
std::vector<Variable*> collect_uniform_parameters(const Function& function) {
    std::vector<Variable*> uniforms;
    std::ranges::copy_if(function.parameters, std::back_inserter(uniforms), &Variable::is_uniform_argument);
    return uniforms;
}

Type decode_signature_type(char code, const Type& common, const Type& texture) {
    const DimInfo& dim = get_dim_info(texture.dim);
    switch (code) {
        case 'S': return {BaseType::Sampler};
        case 'K': return {.base = BaseType::Sampler, .is_state = true, .is_comparison = true};
        case 'i': return {BaseType::Int};
        case 'j': return Type::make_vector(BaseType::Int, 4);
        case 'C': return Type::make_vector(BaseType::Float, dim.get_coordinate_count());
        case 'G': return Type::make_vector(BaseType::Float, dim.axis_count);
        case 'P': return Type::make_vector(BaseType::Int, dim.get_coordinate_count());
        case 'L': return Type::make_vector(BaseType::Int, dim.get_coordinate_count() + 1);
        case 'D': return Type::make_vector(BaseType::Int, dim.axis_count);
        case 's': return {common.base};
        case 'b': return {BaseType::Bool};
        case 'B': return common.with_base(BaseType::Bool);
        case 'I': return common.with_base(BaseType::Int);
        case 'U': return common.with_base(BaseType::Uint);
        case 'F': return common.with_base(BaseType::Float);
        case 't': return Type::make_matrix(common.base, common.columns, common.rows);
        case 'x': return Type::make_vector(texture.texel, texture.columns);
        case 'g': return Type::make_vector(texture.texel, 4);
        case 'v': return {BaseType::Void};
        default: return is_digit(code) ? Type::make_vector(BaseType::Float, code - '0') : common;
    }
}

bool is_method_available(const Intrinsic& method, const Type& texture) {
    const Dim dim = texture.dim;
    const DimInfo& dim_info = get_dim_info(dim);
    if (dim_info.is_cube && method.parameters.find_first_of("DLP") != std::string_view::npos) return false;
    if (method.parameters.starts_with('K') && (dim == Dim::D3 || texture.texel != BaseType::Float)) return false;
    if (method.name.starts_with(".Gather") && dim_info.axis_count != 2 && !dim_info.is_cube) return false;
    return method.parameters == "*" || method.parameters == "P" || (method.parameters == "Pi") == (dim == Dim::D2MS);
}

}  // namespace

Type Checker::report_argument_count(const Expression& e, const std::set<size_t>& counts, size_t actual_count) const {
    std::vector<std::string> numbers;
    for (const size_t count : counts) numbers.push_back(std::to_string(count));
    return report_error(e.token, "'{}' expects {} {}argument{}, not {}{}", e.text, format_list(numbers, "or"),
                        e.kind == Expression::Kind::Compile ? "uniform " : "",
                        numbers == std::vector<std::string>{"1"} ? "" : "s", actual_count,
                        get_decimal_comma_hint(e.operands, actual_count - *counts.rbegin()));
}

void Checker::check_output_argument(Expression& argument, const Type& type, bool is_read, std::string_view callee) {
    if (!require_writable(argument)) return;
    if (!type.has_numbers() && !type.is_error()) {
        report_error(argument.token, "a texture or sampler cannot be an output parameter");
    } else if (!find_implicit_conversion(type, argument.type) ||
               (is_read && !find_implicit_conversion(argument.type, type))) {
        report_error(argument.token, "'{}' has an output of type {}, which is incompatible with {}", callee, type,
                     argument.type);
    }
}

Type Checker::check_arguments(Expression& e, const std::vector<Variable*>& parameters) {
    reporter_.steps.consume(e.function->parameters.size(), e.token);
    if (e.operands.size() > parameters.size() || e.operands.size() < count_required_parameters(parameters))
        return report_argument_count(e, {count_required_parameters(parameters), parameters.size()}, e.operands.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Variable& parameter = *parameters[i];
        if (i == e.operands.size()) {
            e.operands.push_back(parameter.initializer);
        } else if (parameter.qualifiers.is_out) {
            check_output_argument(*e.operands[i], parameter.type, parameter.qualifiers.is_in, e.text);
        } else {
            convert_implicitly(e.operands[i], parameter.type, fmt::format(" for '{}' of '{}'", parameter.name, e.text));
        }
    }
    return e.function->result->type;
}

// A user function overrides an intrinsic only if the arguments match its parameter shapes.
Function* Checker::resolve_overload(const Expression& e, bool has_intrinsic) {
    const auto overloads = functions_.find(e.text);
    if (overloads == functions_.end()) return nullptr;
    if (overloads->second.size() == 1 && !has_intrinsic) return overloads->second.front();
    Function* best_overload = nullptr;
    unsigned min_cost = has_intrinsic ? reshaping_cost : UINT32_MAX;
    for (Function* function : overloads->second) {
        reporter_.steps.consume(1 + function->parameters.size(), e.token);
        const std::optional<unsigned> cost = compute_overload_cost(
            e, e.kind == Expression::Kind::Compile ? collect_uniform_parameters(*function) : function->parameters);
        if (!cost || *cost >= min_cost || (has_intrinsic && function == function_)) continue;
        min_cost = *cost;
        best_overload = function;
    }
    if (best_overload == nullptr && !has_intrinsic)
        report_error(e.token, "no overload of '{}' accepts {}", e.text, format_argument_types(e));
    return best_overload;
}

Type Checker::check_call(Expression& e) {
    const std::vector<const Intrinsic*> intrinsics = find_intrinsics(e.text);
    e.function = resolve_overload(e, !intrinsics.empty());
    if (e.function != nullptr) {
        e.has_calls = e.has_side_effects = true;
        if (function_ != nullptr) function_->calls.push_back(&e);
        return check_arguments(e, e.function->parameters);
    }
    std::set<size_t> counts;
    for (const Intrinsic* intrinsic : intrinsics) {
        const bool is_mul = intrinsic->parameters == "*";
        if (*counts.insert(is_mul ? 2 : intrinsic->parameters.size()).first != e.operands.size()) continue;
        e.intrinsic = intrinsic;
        return is_mul ? check_mul(e) : check_intrinsic_call(e, *intrinsic);
    }
    if (!counts.empty()) return report_argument_count(e, counts, e.operands.size());
    return report_undeclared_function(e);
}

Type Checker::check_compile(Expression& e) {
    e.function = resolve_overload(e, false);
    if (e.function == nullptr) return report_undeclared_function(e);
    return check_arguments(e, collect_uniform_parameters(*e.function)).is_error() ? Type() : Type{BaseType::Shader};
}

Type Checker::report_undeclared_function(const Expression& e) {
    // `resolve_overload` has already reported that no overload matches.
    if (functions_.contains(e.text)) return {};
    return report_undeclared(e.token, "the function ", [&] {
        NameList candidates;
        for (const auto& [name, overloads] : functions_) candidates.push_back(name);
        for (const Intrinsic& intrinsic : get_intrinsics()) {
            if (e.kind == Expression::Kind::Call && !intrinsic.name.starts_with('.'))
                candidates.push_back(intrinsic.name);
        }
        return candidates;
    });
}

Type Checker::check_method_call(Expression& e, std::string_view name) {
    const Type& texture = e.operands[0]->type;
    if (texture.is(BaseType::Texture) && texture.dim == Dim::Any)
        return report_error(e.token,
                            "a plain 'texture' has no methods; declare it as Texture2D, or sample it with tex2D");
    std::set<size_t> counts;
    std::vector<std::string_view> candidates;
    for (const Intrinsic& method : get_intrinsics()) {
        if (!texture.is(BaseType::Texture) || !method.name.starts_with('.') || !is_method_available(method, texture))
            continue;
        if (candidates.emplace_back(method.name.substr(1)) != name) continue;
        counts.insert(method.parameters.size());
        if (method.parameters != "*" && method.parameters.size() + 1 != e.operands.size()) continue;
        e.kind = Expression::Kind::Method;
        e.intrinsic = &method;
        return method.parameters == "*" ? check_get_dimensions(e) : check_intrinsic_call(e, method);
    }
    if (!counts.empty()) return report_argument_count(e, counts, e.operands.size() - 1);
    return report_error(e.token, "{} has no method '{}'{}", texture, name, format_suggestion(name, candidates));
}

// Returns the signature's type T, or void if no argument determines it.
Type Checker::infer_common_type(Expression& e, const Intrinsic& intrinsic) {
    std::optional<Type> common;
    for (size_t i = 0; e.kind == Expression::Kind::Call && i < e.operands.size(); ++i) {
        const char code = intrinsic.parameters[i];
        if (code != 'T' && code != 'V' && code != 'M') continue;
        Type actual = e.operands[i]->type;
        if (code == 'V' && actual.is_matrix() && actual.get_leaf_count() <= 4)
            actual = Type::make_vector(actual.base, actual.get_leaf_count());
        const bool needs_matrix = code == 'M' || intrinsic.result == 't';
        const bool is_compatible = actual.is_numeric() && (code != 'V' || !actual.is_matrix()) &&
                                   (!needs_matrix || actual.is_matrix()) &&
                                   (code != 'M' || (actual.rows == actual.columns && actual.rows > 1));
        common = !is_compatible ? std::nullopt : common ? find_common_type(*common, actual) : actual;
        if (!common || (intrinsic.element == ElementType::Integer && is_float(actual.base)))
            return report_error(e.token, "'{}' does not accept {}", e.text, format_argument_types(e));
    }
    if (!common) return {BaseType::Void};
    if (intrinsic.element == ElementType::Float && !is_float(common->base)) common->base = BaseType::Float;
    return common->with_base(std::max(common->base, BaseType::Int));
}

void Checker::check_texel_offset(const Expression& offset, const Intrinsic& method) {
    const int limit = method.name.starts_with(".Gather") ? 32 : 8;
    if (!offset.value || std::ranges::min(*offset.value) < -limit || std::ranges::max(*offset.value) >= limit)
        report_error(offset.token, "a texel offset must be a constant from {} to {}", -limit, limit - 1);
}

Type Checker::check_intrinsic_call(Expression& e, const Intrinsic& intrinsic) {
    const Type common = infer_common_type(e, intrinsic);
    if (common.is_error()) return {};
    const size_t first_argument = e.kind == Expression::Kind::Method ? 1 : 0;
    const Type texture = e.operands[0]->type;

    bool is_valid = true;
    for (size_t i = first_argument; i < e.operands.size(); ++i) {
        const char code = intrinsic.parameters[i - first_argument];
        const Type expected = decode_signature_type(code, common, texture);
        if (code == 'O') {
            check_output_argument(*e.operands[i], expected, false, e.text);
        } else {
            is_valid &= convert_implicitly(e.operands[i], expected,
                                           fmt::format(" for '{}'", intrinsic.name.substr(first_argument)));
        }
        if (code == 'D' && is_valid) check_texel_offset(*e.operands[i], intrinsic);
        e.has_side_effects |= code == 'O' || intrinsic.result == 'v';
        e.has_calls |= code == 'S' || code == 'K' || intrinsic.needs_pixel_stage;
    }
    return is_valid ? decode_signature_type(intrinsic.result, common, texture) : Type();
}

// A vector is a row on the left and a column on the right. The longer inner dimension is truncated.
Type Checker::check_mul(Expression& e) {
    const Type a = e.operands[0]->type;
    const Type b = e.operands[1]->type;
    if (!a.is_numeric() || !b.is_numeric())
        return report_error(e.token, "'mul' does not accept {}", format_argument_types(e));
    if (a.shape == Shape::Scalar || b.shape == Shape::Scalar) {
        e = {Expression::Kind::Binary, e.token, "*", e.operands};
        return check_binary(e);
    }
    const BaseType base = std::max({a.base, b.base, BaseType::Int});
    const size_t inner_size = std::min(a.columns, b.is_matrix() ? b.rows : b.columns);
    const Type vector = Type::make_vector(base, inner_size);
    convert_implicitly(e.operands[0], a.is_matrix() ? Type::make_matrix(base, a.rows, inner_size) : vector,
                       " for 'mul'");
    convert_implicitly(e.operands[1], b.is_matrix() ? Type::make_matrix(base, inner_size, b.columns) : vector,
                       " for 'mul'");
    if (a.is_matrix() && b.is_matrix()) return Type::make_matrix(base, a.rows, b.columns);
    return Type::make_vector(base, b.is_matrix() ? b.columns : a.rows);
}

// The arguments are the sizes, or else a mip level, its sizes and the level count.
Type Checker::check_get_dimensions(Expression& e) {
    const Dim dim = e.operands[0]->type.dim;
    const size_t size_count = get_dim_info(dim).get_coordinate_count() - (get_dim_info(dim).is_cube ? 1 : 0);
    const std::set<size_t> counts = dim == Dim::D2MS ? std::set{size_count + 1} : std::set{size_count, size_count + 2};
    const size_t actual_count = e.operands.size() - 1;
    if (!counts.contains(actual_count)) return report_argument_count(e, counts, actual_count);
    e.indices = {static_cast<uint32_t>(size_count)};
    e.has_side_effects = true;

    for (size_t i = 1; i <= actual_count; ++i) {
        if (i == 1 && actual_count == size_count + 2) {
            convert_implicitly(e.operands[i], {BaseType::Int});
        } else {
            check_output_argument(*e.operands[i], {BaseType::Int}, false, e.text);
        }
    }
    return {BaseType::Void};
}

}  // namespace lampc::fx

#include "frontend/hlsl/glsl_builder.h"

#include <array>
#include <cmath>

#include "support/strings.h"

namespace lampc::fx {
namespace {

constexpr uint32_t nested_array_version = 430;

bool is_native_matrix(const Type& type) {
    return type.shape == Shape::Matrix && is_float(type.base) && type.rows > 1 && type.columns > 1;
}

std::string format_vector_type(BaseType base, size_t length) {
    const size_t kind = is_float(base) ? 3 : static_cast<size_t>(base);
    if (length == 1) return std::array{"bool", "int", "uint", "float"}[kind];
    return fmt::format("{}vec{}", std::array{"b", "i", "u", ""}[kind], length);
}

GlslExpression make_scalar_literal(BaseType base, double number) {
    std::string text = base == BaseType::Bool ? fmt::to_string(number != 0)
                       : is_float(base)
                           ? fmt::to_string(static_cast<float>(number))
                           : fmt::format("{}{}", static_cast<int64_t>(number), base == BaseType::Uint ? "u" : "");
    if (is_float(base) && text.find_first_of(".e") == std::string::npos) text += ".0";
    if (base == BaseType::Int && number == INT32_MIN) text = "-2147483647 - 1";
    // The precedence adds parentheses that prevent `- -1` and `1.0.x`.
    return {text, {base}, Cost::Constant, std::signbit(number) ? lowest_precedence : prefix_precedence};
}

bool can_repeat(const GlslExpression& operand) { return operand.cost != Cost::Computed; }

}  // namespace

std::string make_origin_marker(TokenIndex token) { return fmt::format("\x01{}\x02", token); }

std::string format_call(std::string_view function, const GlslExpressions& arguments) {
    std::string text = std::string(function) + '(';
    for (const GlslExpression& argument : arguments)
        text.append(&argument == arguments.data() ? "" : ", ").append(argument.text);
    return text + ')';
}

GlslExpression GlslExpression::get_element(size_t index) const {
    if (type.get_element_count() == 0) return *this;
    const std::string access = type.is(BaseType::Struct)    ? '.' + escape_name(type.structure->fields[index].name)
                               : type.is_scalar_or_vector() ? fmt::format(".{}", "xyzw"[index])
                                                            : fmt::format("[{}]", index);
    return {to_operand() + access, type.get_element_type(index), cost};
}

std::string GlslBuilder::get_type_name(const Type& type) {
    std::vector<uint32_t> lengths = type.lengths;
    std::string name;
    if (type.base == BaseType::Struct) {
        name = scope_.struct_names.at(type.structure);
        if (declared_structs_.insert(type.structure).second) {
            std::string members;
            for (const Variable* field : scope_.definitions.at(type.structure)->fields)
                members += fmt::format("{}{} {}; ", make_origin_marker(field->token), get_type_name(field->type),
                                       escape_name(field->name));
            structs += fmt::format("struct {} {{ {}}};\n", name, members);
        }
    } else if (type.base == BaseType::Sampler || type.base == BaseType::Texture) {
        const std::string_view prefix = type.texel == BaseType::Int ? "i" : type.texel == BaseType::Uint ? "u" : "";
        name = fmt::format("{}{}{}", prefix, type.base == BaseType::Sampler ? "sampler" : "texture",
                           get_dim_info(type.dim).suffix);
        if (type.is_comparison) name += "Shadow";
        if (type.dim == Dim::CubeArray) require_version(400);
    } else if (is_native_matrix(type)) {
        name = fmt::format("mat{}x{}", type.rows, type.columns);
    } else {
        name = type.base == BaseType::Void ? "void" : format_vector_type(type.base, type.columns);
        if (type.shape == Shape::Matrix) lengths.push_back(type.rows);
    }
    if (lengths.size() > 1) require_version(nested_array_version);
    for (const uint32_t length : lengths) name += fmt::format("[{}]", length);
    return name;
}

GlslExpression GlslBuilder::build_from_elements(const Type& type,
                                                const std::function<GlslExpression(size_t)>& make_element_at) {
    GlslExpressions elements;
    for (size_t i = 0; i < type.get_element_count(); ++i)
        count_bytes(elements.emplace_back(make_element_at(i)).text.size() + 2);
    const bool is_constant =
        std::ranges::all_of(elements, [](const GlslExpression& element) { return element.cost == Cost::Constant; });
    return {format_call(get_type_name(type), elements), type, is_constant ? Cost::Constant : Cost::Computed};
}

GlslExpression GlslBuilder::make_literal(const Type& type, std::span<const double> value) {
    if (type.get_element_count() == 0) return make_scalar_literal(type.base, value[0]);
    if (type.is_scalar_or_vector() && std::ranges::count(value.first(type.columns), value[0]) == type.columns)
        return {format_call(get_type_name(type), {make_scalar_literal(type.base, value[0])}), type, Cost::Constant};
    return build_from_elements(
        type, [&](size_t i) { return make_literal(type.get_element_type(i), value.subspan(type.get_leaf_offset(i))); });
}

GlslExpression GlslBuilder::make_zero(const Type& type) { return make_literal(type, Value(type.get_leaf_count())); }

GlslExpression GlslBuilder::make_swizzle(const GlslExpression& composite, std::span<const uint32_t> indices) {
    const Type result = Type::make_vector(composite.type.base, indices.size());
    if (composite.type.shape == Shape::Scalar) return make_conversion(composite, result);
    const uint32_t columns = composite.type.columns;
    if (composite.type.is_matrix() && indices.size() == 1)
        return composite.get_element(indices[0] / columns).get_element(indices[0] % columns);
    if (composite.type.is_matrix()) {
        return evaluate_once(result, {composite}, [&](GlslExpressions values) {
            return build_from_elements(result,
                                       [&](size_t i) { return make_swizzle(values[0], indices.subspan(i, 1)); });
        });
    }
    std::string text = composite.to_operand() + '.';
    for (const uint32_t component : indices) text += "xyzw"[component];
    return {text, result, composite.cost};
}

GlslExpression GlslBuilder::make_conversion(GlslExpression value, const Type& to) {
    const Type from = value.type;
    if (from == to || (from.get_leaf_count() == to.get_leaf_count() && get_type_name(from) == get_type_name(to))) {
        value.type = to;
        return value;
    }
    const bool is_native = (from.is_scalar_or_vector() && to.is_scalar_or_vector()) ||
                           (from.is_matrix() && to.is_matrix() && is_native_matrix(from) && is_native_matrix(to));
    if (is_native) return {format_call(get_type_name(to), {value}), to, value.cost};
    if (from.is_matrix() && from.is_single_value()) return make_conversion(value.get_element(0), to);
    if (!from.is_single_value() && (!from.is_matrix() || !to.is_matrix())) return make_constructor(to, {value});
    return evaluate_once(to, {value}, [&](GlslExpressions values) {
        return build_from_elements(to, [&](size_t i) {
            return make_conversion(from.is_single_value() ? values[0] : values[0].get_element(i),
                                   to.get_element_type(i));
        });
    });
}

std::string GlslBuilder::emit_store(const GlslExpression& target, const GlslExpression& value) {
    return fmt::format("{} = {}; ", target.text, make_conversion(value, target.type).text);
}

GlslExpression GlslBuilder::make_constructor(const Type& type, GlslExpressions operands) {
    const auto is_scalar_or_vector = [](const GlslExpression& operand) { return operand.type.is_scalar_or_vector(); };
    size_t scalar_count = 0;
    for (const GlslExpression& operand : operands) scalar_count += operand.type.get_leaf_count();
    if (operands.size() == 1 && operands[0].type == type) return operands[0];
    if ((type.is_scalar_or_vector() || (type.is_matrix() && is_native_matrix(type))) &&
        scalar_count == type.get_leaf_count() && std::ranges::all_of(operands, is_scalar_or_vector))
        return {format_call(get_type_name(type), operands), type};

    // Distributes the operands to the elements of `type`, splitting any operand that does not fit in one element.
    const size_t group_count = type.is_scalar_or_vector() ? 1 : type.get_element_count();
    std::vector<GlslExpressions> groups(group_count);
    GlslExpressions pending(operands.rbegin(), operands.rend());
    for (size_t i = 0; i < group_count; ++i) {
        for (size_t capacity = (type.is_scalar_or_vector() ? type : type.get_element_type(i)).get_leaf_count();
             capacity > 0;) {
            GlslExpression operand = std::move(pending.back());
            pending.pop_back();
            if (operand.type.get_leaf_count() <= capacity &&
                (is_scalar_or_vector(operand) || !type.is_scalar_or_vector())) {
                capacity -= operand.type.get_leaf_count();
                groups[i].push_back(std::move(operand));
            } else if (!can_repeat(operand)) {
                return evaluate_once(type, std::move(operands),
                                     [&](GlslExpressions values) { return make_constructor(type, std::move(values)); });
            } else {
                for (size_t k = operand.type.get_element_count(); k-- > 0;)
                    count_bytes(pending.emplace_back(operand.get_element(k)).text.size());
            }
        }
    }
    if (type.is_scalar_or_vector()) return make_constructor(type, std::move(groups[0]));
    return build_from_elements(
        type, [&](size_t i) { return make_constructor(type.get_element_type(i), std::move(groups[i])); });
}

GlslExpression GlslBuilder::call_helper(const Type& result, const GlslExpressions& arguments,
                                        std::span<const std::string_view> directions,
                                        const std::function<std::string(GlslExpressions)>& emit_body) {
    GlslExpressions call_arguments;
    GlslExpressions body_arguments;
    GlslExpressions parameters;
    for (size_t i = 0; i < arguments.size(); ++i) {
        body_arguments.push_back(arguments[i]);
        if (arguments[i].cost == Cost::Constant) continue;
        body_arguments.back() = {fmt::format("a{}", i), arguments[i].type, Cost::Variable};
        call_arguments.push_back(arguments[i]);
        parameters.push_back({fmt::format("{} {} a{}", i < directions.size() ? directions[i] : "",
                                          get_type_name(arguments[i].type), i)});
    }
    const std::string definition =
        fmt::format("{} {{ {} }}\n", format_call("", parameters), emit_body(std::move(body_arguments)));
    const std::string result_name = get_type_name(result);
    const auto [entry, is_new] =
        helper_names_.try_emplace(result_name + definition, fmt::format("helper{}", helper_names_.size()));
    if (is_new) helpers += fmt::format("{}{} {}{}", make_origin_marker(origin), result_name, entry->second, definition);
    return {format_call(entry->second, call_arguments), result};
}

GlslExpression GlslBuilder::evaluate_once(const Type& result, GlslExpressions arguments,
                                          const std::function<GlslExpression(GlslExpressions)>& emit) {
    if (std::ranges::all_of(arguments, can_repeat)) return emit(std::move(arguments));
    return call_helper(result, arguments, {},
                       [&](GlslExpressions values) { return fmt::format("return {};", emit(std::move(values)).text); });
}

GlslExpression GlslBuilder::substitute_formula(std::string_view glsl, const Type& result, GlslExpressions arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
        const std::string placeholder = fmt::format("${}", i);
        if (can_repeat(arguments[i]) || glsl.find(placeholder) == glsl.rfind(placeholder)) continue;
        return evaluate_once(result, std::move(arguments), [&](GlslExpressions values) {
            return substitute_formula(glsl, result, std::move(values));
        });
    }
    GlslExpression expansion{"", result};
    size_t depth = 0;
    for (size_t offset = 0; offset < glsl.size(); ++offset) {
        const char c = glsl[offset];
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (depth == 0 && contains(std::string_view(" -!~"), c)) expansion.precedence = lowest_precedence;
        if (c != '$') {
            expansion.text += c;
        } else if (const char letter = glsl[++offset]; is_digit(letter)) {
            const bool is_call_argument = (expansion.text.ends_with('(') || expansion.text.ends_with(", ")) &&
                                          offset + 1 < glsl.size() &&
                                          contains(std::string_view(",)"), glsl[offset + 1]);
            expansion.text +=
                arguments[letter - '0'].to_operand(is_call_argument ? lowest_precedence : highest_precedence);
        } else {
            expansion.text += get_type_name(letter == 'R'   ? result
                                            : letter == 'T' ? arguments[0].type
                                                            : arguments[0].type.with_base(BaseType::Bool));
        }
    }
    return expansion;
}

GlslExpression GlslBuilder::expand_formula(std::string_view glsl, const Type& result, GlslExpressions arguments) {
    if (!result.is_matrix()) return substitute_formula(glsl, result, std::move(arguments));
    return apply_per_row(result, std::move(arguments), [&](GlslExpressions rows, const Type& row) {
        return substitute_formula(glsl, row, std::move(rows));
    });
}

GlslExpression GlslBuilder::apply_per_row(const Type& result, GlslExpressions arguments,
                                          const std::function<GlslExpression(GlslExpressions, const Type&)>& emit) {
    return evaluate_once(result, std::move(arguments), [&](const GlslExpressions& values) {
        return build_from_elements(result, [&](size_t i) {
            GlslExpressions rows = values;
            for (GlslExpression& row : rows) row = row.type.shape == result.shape ? row.get_element(i) : row;
            return emit(std::move(rows), result.get_element_type(i));
        });
    });
}

GlslExpression GlslBuilder::make_binary(const BinaryOperator& op, const GlslExpression& a, const GlslExpression& b,
                                        const Type& result) {
    const bool is_vector = result.shape == Shape::Vector;
    if (result.is_matrix() || (is_vector && op.kind == OperatorKind::Logical))
        return apply_per_row(result, {a, b}, [&](GlslExpressions rows, const Type& row) {
            return make_binary(op, rows[0], rows[1], row);
        });
    if (is_vector && op.kind == OperatorKind::Comparison) return {format_call(op.vector_function, {a, b}), result};
    // HLSL's remainder has the sign of the dividend. GLSL's is undefined or has the sign of the divisor.
    if (op.text == "%" && result.base != BaseType::Uint)
        return expand_formula(result.base == BaseType::Int ? "$0 - $1 * ($0 / $1)" : "$0 - $1 * trunc($0 / $1)", result,
                              {a, b});
    return {fmt::format("{} {} {}", a.to_operand(op.precedence), op.text, b.to_operand(op.precedence + 1)), result,
            Cost::Computed, op.precedence};
}

GlslExpression GlslBuilder::make_select(const GlslExpression& condition, const GlslExpression& a,
                                        const GlslExpression& b) {
    if (condition.type.shape == Shape::Scalar) return substitute_formula("$0 ? $1 : $2", a.type, {condition, a, b});
    return apply_per_row(a.type, {condition, a, b},
                         [&](GlslExpressions rows, const Type&) { return make_select(rows[0], rows[1], rows[2]); });
}

GlslExpression GlslBuilder::make_reduction(std::string_view function, const GlslExpression& value) {
    const Type& type = value.type;
    GlslExpression booleans = make_conversion(value, type.with_base(BaseType::Bool));
    if (type.shape == Shape::Scalar) return booleans;
    if (type.shape == Shape::Vector) return {format_call(function, {booleans}), {BaseType::Bool}};
    return evaluate_once({BaseType::Bool}, {value}, [&](GlslExpressions values) {
        GlslExpressions rows;
        for (size_t i = 0; i < type.rows; ++i) rows.push_back(make_reduction(function, values[0].get_element(i)));
        return make_reduction(function,
                              make_constructor(Type::make_vector(BaseType::Bool, type.rows), std::move(rows)));
    });
}

GlslExpression GlslBuilder::make_mul(const GlslExpression& a, const GlslExpression& b, const Type& result) {
    const auto is_native = [](const Type& type) {
        return is_native_matrix(type) || (type.shape == Shape::Vector && is_float(type.base));
    };
    if (is_native(a.type) && is_native(b.type))
        return substitute_formula(result.shape == Shape::Scalar ? "dot($0, $1)" : "$1 * $0", result, {a, b});
    const uint32_t inner_size = a.type.columns;
    const auto columns = static_cast<uint32_t>(b.type.get_leaf_count() / inner_size);
    return evaluate_once(result, {a, b}, [&](GlslExpressions values) {
        GlslExpressions sums(result.get_leaf_count(), {"", {result.base}, Cost::Computed, lowest_precedence});
        for (uint32_t i = 0; i < sums.size(); ++i) {
            for (uint32_t k = 0; k < inner_size; ++k) {
                sums[i].text +=
                    fmt::format("{}{} * {}", k > 0 ? " + " : "",
                                make_swizzle(values[0], std::array{i / columns * inner_size + k}).to_operand(),
                                make_swizzle(values[1], std::array{k * columns + i % columns}).to_operand());
            }
        }
        return make_constructor(result, std::move(sums));
    });
}

GlslExpression GlslBuilder::make_transpose(const GlslExpression& matrix, const Type& result) {
    if (is_native_matrix(result)) return {format_call("transpose", {matrix}), result};
    return evaluate_once(result, {matrix}, [&](GlslExpressions values) {
        GlslExpressions scalars;
        for (size_t i = 0; i < result.get_leaf_count(); ++i)
            scalars.push_back(values[0].get_element(i % result.columns).get_element(i / result.columns));
        return make_constructor(result, std::move(scalars));
    });
}

}  // namespace lampc::fx

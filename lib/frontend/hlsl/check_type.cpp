
#include "frontend/hlsl/checker.h"
#include "frontend/hlsl/constant_folding.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc::fx {

Type Checker::resolve_type_name(TokenIndex token) {
    const std::string_view name = reporter_.get_text(token);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto it = scope->types.find(name); it != scope->types.end()) return it->second;
    }
    if (const std::optional<Type> type = find_builtin_type(name)) return *type;
    if (name.ends_with("Buffer") || name.starts_with("RWTexture") || name.ends_with("Stream") ||
        name.ends_with("Patch") || name.ends_with("Shader"))
        return report_error(
            token, "'{}' is not supported; lampc supports vertex and pixel shaders of shader models 2 to 4", name);
    return report_undeclared(token, "the type ", [&] {
        NameList candidates = split_string(
            "float float2 float3 float4 float3x3 float4x4 int bool sampler sampler2D sampler3D samplerCUBE texture "
            "Texture2D TextureCube SamplerState",
            " ");
        for (const Scope& scope : scopes_) {
            for (const auto& [other, type] : scope.types) candidates.push_back(other);
        }
        return candidates;
    });
}

Type Checker::apply_type_arguments(Type type, const TypeName& name) {
    const Type element = resolve_type_name(name.arguments[0]);
    if (type.is_error() || element.is_error()) return {};
    if (type.base == BaseType::Texture && element.is_scalar_or_vector()) {
        type.texel = is_float(element.base) ? BaseType::Float : std::max(element.base, BaseType::Int);
        type.columns = element.columns;
        return type;
    }
    std::vector<size_t> sizes;
    for (const TokenIndex size : std::span(name.arguments).subspan(1))
        sizes.push_back(parse_unsigned(reporter_.get_text(size)).value_or(0));
    if (element.is_single_value() && std::ranges::all_of(sizes, [](size_t size) { return size >= 1 && size <= 4; })) {
        if (type.shape == Shape::Vector && sizes.size() == 1) return Type::make_vector(element.base, sizes[0]);
        if (type.shape == Shape::Matrix && sizes.size() == 2)
            return Type::make_matrix(element.base, sizes[0], sizes[1]);
    }
    return report_error(name.token, "'{}' does not accept these template arguments", reporter_.get_text(name.token));
}

uint32_t Checker::evaluate_array_length(Expression*& length) {
    if (length == nullptr || check_expression(length).is_error()) return 0;
    const auto get_const_value = [](const Variable& variable) {
        return variable.qualifiers.is_const ? variable.value : nullptr;
    };
    const auto value =
        length->type.is_single_value() ? evaluate_constant(*length, get_const_value, reporter_.steps) : nullptr;
    if (value && value->front() >= 1) return static_cast<uint32_t>(std::min<double>(value->front(), UINT32_MAX));
    report_error(length->token, "{}",
                 value ? "an array length must be at least 1"
                       : "an array length must be a constant; declare a global constant as 'static const'");
    return 0;
}

bool Checker::is_within_limits(const Type& type, TokenIndex token) {
    if (type.get_leaf_count() <= limits::effect_type_scalars && type.lengths.size() <= limits::effect_type_depth)
        return true;
    reporter_.report(Code::Limit, token, "this type exceeds the limit of {} scalars or {} dimensions",
                     limits::effect_type_scalars, limits::effect_type_depth);
    return false;
}

Type Checker::resolve_type(const TypeName& name) {
    if (name.definition != nullptr) define_struct(*name.definition);
    Type type = name.definition != nullptr ? Type{.base = BaseType::Struct, .structure = &name.definition->structure}
                                           : resolve_type_name(name.token);
    if (!name.arguments.empty()) type = apply_type_arguments(type, name);
    if (name.is_unsigned && type.base == BaseType::Int) type.base = BaseType::Uint;
    if (type.base == BaseType::Struct && type.structure->fields.empty()) return {};
    for (size_t i = name.lengths.size(); i-- > 0;) {
        Expression* length_expression = name.lengths[i];
        const uint32_t length = evaluate_array_length(length_expression);
        if (length == 0 && length_expression != nullptr) return {};
        if (type.is_unsized()) return report_error(name.token, "only the first length of an array may be omitted");
        type.lengths.insert(type.lengths.begin(), length);
        if (!is_within_limits(type, name.token)) return {};
    }
    return type;
}

// Before shader model 4, inputs are not rounded to their type. Effects that declare weights as `int4` rely on that.
Type Checker::resolve_with_semantic(const Variable& variable) {
    Type type = resolve_type(variable.type_name);
    const bool is_weight = variable.semantic != no_index && type.is_numeric() &&
                           to_lower_case(reporter_.get_text(variable.semantic)).starts_with("blendweight");
    return is_direct3d9_ && is_weight && !is_float(type.base) ? type.with_base(BaseType::Float) : type;
}

void Checker::define_struct(StructDefinition& definition) {
    if (std::exchange(definition.is_checked, true)) return;
    StructType structure{reporter_.get_text(definition.token)};
    bool is_valid = true;

    for (Variable* field : definition.fields) {
        Type& type = field->type = resolve_with_semantic(*field);
        const bool mixes_handles = !structure.fields.empty() && type.has_handles() != structure.has_handles;
        if (type.is_error()) {
            // The error is already reported.
        } else if (!structure.field_indices.emplace(field->name, structure.fields.size()).second) {
            type = report_error(field->token, "the struct already has a member '{}'", field->name);
        } else if (field->initializer != nullptr) {
            type = report_error(field->initializer->token, "an initializer on a struct member is not supported");
        } else if (type.get_leaf_count() == 0 || (!type.has_numbers() && !type.has_handles())) {
            type = report_error(field->token, "a struct member cannot have the type {}", type);
        } else if (mixes_handles) {
            type = report_error(field->token, "a struct that mixes numbers with textures or samplers is not supported");
        }
        is_valid &= !type.is_error();
        if (type.is_error()) continue;
        structure.fields.push_back({field->name, type, structure.leaf_count});
        structure.leaf_count += type.get_leaf_count();
        structure.has_handles = type.has_handles();
        if (type.structure != nullptr) structure.depth = std::max(structure.depth, type.structure->depth + 1);
    }
    if (structure.leaf_count > limits::effect_type_scalars || structure.depth > limits::effect_type_depth) {
        reporter_.report(Code::Limit, definition.token, "this struct exceeds the limit of {} scalars or {} levels",
                         limits::effect_type_scalars, limits::effect_type_depth);
        is_valid = false;
    }
    if (definition.fields.empty()) report_error(definition.token, "a struct must have at least one member");
    // An empty field list marks a struct whose error is already reported.
    if (!is_valid) structure.fields.clear();
    definition.structure = std::move(structure);
    const Type type{.base = BaseType::Struct, .structure = &definition.structure};
    if (definition.structure.name != "struct" && !scopes_.back().types.emplace(definition.structure.name, type).second)
        report_error(definition.token, "the type '{}' is already declared", definition.structure.name);
}

}  // namespace lampc::fx

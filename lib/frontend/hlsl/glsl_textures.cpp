
#include "frontend/hlsl/glsl_writer.h"
#include "frontend/hlsl/intrinsics.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

using Kind = Expression::Kind;

Type strip_array(Type type) {
    type.lengths.clear();
    return type;
}

std::string format_subscripts(const Type& array, size_t leaf) {
    std::string text;
    for (size_t i = array.lengths.size(); i-- > 0; leaf /= array.lengths[i])
        text.insert(0, fmt::format("[{}]", leaf % array.lengths[i]));
    return text;
}

// Returns the offset of the accessed element among the aggregate's handles, or nullopt for a dynamic index.
std::optional<size_t> find_first_leaf(const Expression& access) {
    const Type& aggregate_type = access.operands[0]->type;
    if (access.kind == Kind::Member) return aggregate_type.get_leaf_offset(access.indices[0]);
    const auto& index = access.operands[1]->value;
    return index ? std::optional(aggregate_type.get_leaf_offset(static_cast<size_t>(index->front()))) : std::nullopt;
}

}  // namespace

GlslWriter::Handles GlslWriter::make_element_handles(const Variable* parameter, const Type& type) {
    Handles elements;
    for (size_t i = 0; i < type.get_leaf_count(); ++i) elements.push_back({parameter, format_subscripts(type, i)});
    return elements;
}

// Returns one handle for each leaf of the expression. An unassigned handle has a null `parameter`.
GlslWriter::Handles GlslWriter::resolve_handles(const Expression& e) {
    const RecursionGuard depth_guard(reporter_.depth, e.token);
    builder_.count_bytes(handle_bytes * e.type.get_leaf_count());
    Handles result;
    if (const Variable* variable = e.variable) {
        if (const auto local = local_handles_.find(variable); local != local_handles_.end())
            return local->second.handles;
        if (variable->initializer != nullptr) return resolve_handles(*variable->initializer);
        const bool is_set = variable->storage == Variable::Storage::Parameter || !variable->states.empty();
        result = make_element_handles(is_set ? variable : nullptr, e.type);
    } else if (e.kind == Kind::Convert || e.kind == Kind::Construct) {
        for (const Expression* operand : e.operands)
            std::ranges::move(resolve_handles(*operand), std::back_inserter(result));
    } else if (e.kind == Kind::Member || e.kind == Kind::Index) {
        const Handles aggregate = resolve_handles(*e.operands[0]);
        const Variable* array = aggregate[0].parameter;
        if (const std::optional<size_t> first = find_first_leaf(e))
            return {aggregate.begin() + *first, aggregate.begin() + *first + e.type.get_leaf_count()};
        if (array != nullptr && array->type.lengths.size() == 1 && aggregate.size() == array->type.get_leaf_count() &&
            aggregate == make_element_handles(array, array->type) &&
            e.operands[0]->type.get_element_count() == aggregate.size()) {
            builder_.require_version(400);
            return {{array, fmt::format("[{}]", emit_expression(*e.operands[1]).text), false}};
        }
    }
    if (result.empty()) reporter_.report_error(e.token, "a texture or sampler cannot be selected at run time");
    result.resize(e.type.get_leaf_count());
    return result;
}

std::span<GlslWriter::Handle> GlslWriter::find_assignable_handles(const Expression& target) {
    if (const auto local = local_handles_.find(target.variable);
        local != local_handles_.end() && local->second.branch_depth == branch_depth_)
        return local->second.handles;
    if (const auto first = target.variable == nullptr ? find_first_leaf(target) : std::nullopt) {
        const std::span<Handle> aggregate = find_assignable_handles(*target.operands[0]);
        return aggregate.empty() ? aggregate : aggregate.subspan(*first, target.type.get_leaf_count());
    }
    reporter_.report_error(target.token, "a texture or sampler cannot be selected at run time");
    return {};
}

void GlslWriter::record_dimension(const Variable& parameter, Dim dim, TokenIndex token) {
    HandleUse& use = scope_.uses[&parameter];
    if (use.dim == Dim::Any) use = {dim, token, use.is_separate};
    if (use.dim == dim) return;
    reporter_
        .report_error(token, "'{}' is sampled as {} here, but as {} elsewhere", parameter.name,
                      get_dim_info(dim).suffix, get_dim_info(use.dim).suffix)
        .add_note(reporter_.resolve_location(use.first_use), "sampled here");
}

void GlslWriter::check_texture_dimension(const Variable& texture, Dim dim, TokenIndex token) {
    if (texture.type.dim == Dim::Any || texture.type.dim == dim) return;
    reporter_
        .report_error(token, "'{}' is a {}, but is sampled as {} here", texture.name, strip_array(texture.type),
                      get_dim_info(dim).suffix)
        .add_note(reporter_.resolve_location(texture.token), "declared here");
}

GlslExpression GlslWriter::emit_combined_sampler(const Expression& sampler, Dim dim) {
    const Handle handle = resolve_handles(sampler)[0];
    const Type type{.base = BaseType::Sampler, .dim = dim};
    if (handle.parameter == nullptr) {
        reporter_.report_error(sampler.token, "this variable has not been assigned a sampler parameter");
        return {"missing", type, Cost::Constant};
    }
    const Variable& parameter = *handle.parameter;
    record_dimension(parameter, dim, sampler.token);
    // Direct3D 9 has no 1D textures.
    const Dim declared_dim = parameter.type.dim == Dim::D1 ? Dim::D2 : parameter.type.dim;
    if (declared_dim != Dim::Any && declared_dim != dim) {
        reporter_
            .report(Code::ShaderWarning, sampler.token, "'{}' is declared as {}, but is sampled as {}", parameter.name,
                    strip_array(parameter.type), type)
            .add_note(reporter_.resolve_location(parameter.token), "declared here");
    }
    const std::string name = escape_name(parameter.name) + handle.index;
    if (!scope_.is_split_sampler(parameter)) return {name, type, handle.is_constant ? Cost::Constant : Cost::Variable};
    if (const Variable* texture = scope_.find_texture(parameter)) check_texture_dimension(*texture, dim, sampler.token);
    return {fmt::format("{}({}, {})", builder_.get_type_name(type), scope_.get_split_texture_name(parameter), name),
            type, Cost::Constant};
}

GlslExpression GlslWriter::emit_separate_handle(const Expression& e) {
    const Handle handle = resolve_handles(e)[0];
    if (handle.parameter == nullptr) {
        reporter_.report_error(e.token, "this variable has not been assigned a texture or sampler parameter");
        return {"missing", e.type, Cost::Constant};
    }
    scope_.uses[handle.parameter].is_separate = true;
    Type type = strip_array(handle.parameter->type);
    if (type.base == BaseType::Texture) {
        check_texture_dimension(*handle.parameter, e.type.dim, e.token);
        if (type.dim == Dim::Any) record_dimension(*handle.parameter, e.type.dim, e.token);
        type.dim = e.type.dim;
    }
    return {escape_name(handle.parameter->name) + handle.index, type,
            handle.is_constant ? Cost::Constant : Cost::Variable};
}

GlslExpression GlslWriter::emit_get_dimensions(const Expression& e) {
    const uint32_t size_count = e.indices[0];
    const bool has_level = e.operands.size() == size_count + 3;
    const bool is_multisampled = e.operands[0]->type.dim == Dim::D2MS;
    const size_t first_output = has_level ? 2 : 1;
    GlslExpressions arguments = {emit_separate_handle(*e.operands[0])};
    std::vector<std::string_view> directions(first_output);
    directions.resize(e.operands.size(), "out");
    for (size_t i = 1; i < e.operands.size(); ++i) arguments.push_back(emit_output_argument(*e.operands[i]));
    if (has_level || is_multisampled) builder_.require_version(has_level ? 430 : 450);
    return builder_.call_helper(e.type, arguments, directions, [&](GlslExpressions values) {
        const std::string level = is_multisampled ? "" : ", " + (has_level ? values[1].text : "0");
        const GlslExpression size{fmt::format("textureSize({}{})", values[0].text, level),
                                  Type::make_vector(BaseType::Int, size_count)};
        const GlslExpression count{format_call(is_multisampled ? "textureSamples" : "textureQueryLevels", {values[0]}),
                                   {BaseType::Int}};
        std::string body;
        for (size_t i = 0; first_output + i < values.size(); ++i)
            body += builder_.emit_store(values[first_output + i], i < size_count ? size.get_element(i) : count);
        return body;
    });
}

GlslExpression GlslWriter::emit_method_call(const Expression& e) {
    const Intrinsic& method = *e.intrinsic;
    if (method.parameters == "*") return emit_get_dimensions(e);
    if (method.needs_pixel_stage) require_pixel_stage(e.token);
    builder_.require_version(method.glsl_version);
    GlslExpressions arguments;
    for (const Expression* operand : e.operands)
        arguments.push_back(operand->type.has_handles() ? emit_separate_handle(*operand) : emit_expression(*operand));
    const Type texture = arguments[0].type;
    const bool is_comparison = method.parameters.starts_with('K');
    if (is_comparison || method.parameters.starts_with('S')) {
        const Type sampler{
            .base = BaseType::Sampler, .dim = texture.dim, .texel = texture.texel, .is_comparison = is_comparison};
        arguments[0].text = format_call(builder_.get_type_name(sampler), {arguments[0], arguments[1]});
    }

    const uint8_t coordinate_count = get_dim_info(texture.dim).get_coordinate_count();
    std::string glsl(method.glsl);
    // GLSL supports comparison at an explicit level only for non-array 2D textures. Shadow maps have one level.
    if (is_comparison && texture.dim != Dim::D2) glsl = replace_all(replace_all(glsl, "Lod", ""), ", 0.0", "");
    if (is_comparison && texture.dim == Dim::D2Array && method.parameters.ends_with('D')) builder_.require_version(430);
    if (texture.dim == Dim::CubeArray) glsl = replace_all(glsl, "$Z($2, $3)", "$2, $3");
    if (texture.dim == Dim::D1) glsl = replace_all(glsl, "$Z($2,", "vec3($2, 0.0,");
    glsl = replace_all(replace_all(glsl, "$Z", fmt::format("vec{}", coordinate_count + 1)), "$P",
                       builder_.get_type_name(Type::make_vector(BaseType::Int, coordinate_count)));
    glsl = replace_all(glsl, "$W", std::to_string(coordinate_count));
    const Type texel = method.result == 'x' ? Type::make_vector(e.type.base, 4) : e.type;
    return builder_.make_conversion(builder_.substitute_formula(glsl, texel, std::move(arguments)), e.type);
}

// Used handles are declared first: Direct3D's compiler assigns register 0, which SpriteBatch binds, to the first one.
std::string GlslWriter::emit_handle_declarations() {
    std::vector<const Variable*> variables = scope_.parameters;
    for (const auto& [variable, use] : scope_.uses) {
        if (variable->storage != Variable::Storage::Parameter) variables.push_back(variable);
    }
    builder_.count_bytes(variables.size());
    std::ranges::stable_sort(variables, {}, [&](const Variable* variable) {
        return std::pair(!scope_.uses.contains(variable), variable->token);
    });
    std::set<const Variable*> sampler_textures;
    for (const Variable* variable : variables) sampler_textures.insert(scope_.find_texture(*variable));

    std::string text;
    std::set<std::string> declared_names;
    const auto declare_uniform = [&](const Variable& source, const Type& type, const std::string& name) {
        if (!declared_names.insert(name).second) return;
        text += fmt::format("{}uniform {} {};\n", make_origin_marker(source.token), builder_.get_type_name(type), name);
    };
    for (const Variable* variable : variables) {
        Type type = variable->type;
        if ((type.base != BaseType::Sampler && type.base != BaseType::Texture) || variable->initializer != nullptr)
            continue;
        const auto use = scope_.uses.find(variable);
        const bool is_used = use != scope_.uses.end();
        if (is_used && use->second.dim != Dim::Any) type.dim = use->second.dim;
        // In Direct3D 9 style, a texture is only a host-side binding for a sampler.
        if (type.base == BaseType::Texture && !is_used && (type.dim == Dim::Any || sampler_textures.contains(variable)))
            continue;
        if (scope_.is_split_sampler(*variable))
            declare_uniform(*variable, {.base = BaseType::Texture, .dim = type.dim},
                            scope_.get_split_texture_name(*variable));
        if (type.base == BaseType::Sampler) {
            const bool is_separate =
                is_used ? use->second.is_separate : type.is_state || (type.dim == Dim::Any && scope_.prefers_separate);
            type.dim = is_separate ? Dim::Any : type.dim == Dim::Any || type.dim == Dim::D1 ? Dim::D2 : type.dim;
        }
        declare_uniform(*variable, type, escape_name(variable->name));
    }
    return text;
}

}  // namespace lampc::fx

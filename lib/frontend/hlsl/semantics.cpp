#include "frontend/hlsl/semantics.h"

#include <array>

#include "support/strings.h"

namespace lampc::fx {
namespace {

struct BuiltIn {
    Stage stage;
    std::string_view semantic;
    std::string_view glsl;
    BaseType base;
    size_t length;
};

// In Direct3D 9, pixel centers have integer coordinates. Direct3D 10 provides w where Vulkan provides 1 / w.
constexpr BuiltIn built_in_inputs[] = {
    {Stage::Vertex, "SV_VERTEXID0", "gl_VertexIndex", BaseType::Int, 1},
    {Stage::Vertex, "SV_INSTANCEID0", "gl_InstanceIndex", BaseType::Int, 1},
    {Stage::Fragment, "POSITION0", "vec4(gl_FragCoord.xyz, 1.0 / gl_FragCoord.w)", BaseType::Float, 4},
    {Stage::Fragment, "VPOS0", "vec4(gl_FragCoord.xy - 0.5, 0.0, 0.0)", BaseType::Float, 4},
    {Stage::Fragment, "VFACE0", "(gl_FrontFacing ? 1.0 : -1.0)", BaseType::Float, 1},
    {Stage::Fragment, "SV_ISFRONTFACE0", "gl_FrontFacing", BaseType::Bool, 1},
    {Stage::Fragment, "SV_PRIMITIVEID0", "gl_PrimitiveID", BaseType::Int, 1},
};

constexpr BuiltIn built_in_outputs[] = {
    {Stage::Vertex, "POSITION0", "gl_Position", BaseType::Float, 4},
    {Stage::Vertex, "PSIZE0", "gl_PointSize", BaseType::Float, 1},
    {Stage::Fragment, "DEPTH0", "gl_FragDepth", BaseType::Float, 1},
    {Stage::Fragment, "SV_DEPTH0", "gl_FragDepth", BaseType::Float, 1},
};

std::optional<GlslExpression> find_built_in(std::span<const BuiltIn> table, Stage stage, std::string_view semantic) {
    for (const BuiltIn& entry : table) {
        if (entry.stage == stage && entry.semantic == semantic)
            return GlslExpression{std::string(entry.glsl), Type::make_vector(entry.base, entry.length), Cost::Variable};
    }
    return std::nullopt;
}

struct Semantic {
    std::string name;
    uint32_t index = 0;
    TokenIndex token = no_index;
    bool is_centroid = false;
};

Semantic parse_semantic(std::string_view spelling, TokenIndex token) {
    std::string text = to_upper_case(std::string(spelling));
    const bool is_centroid = text.ends_with("_CENTROID");
    if (is_centroid) text.resize(text.rfind('_'));
    const size_t digits_offset = text.find_last_not_of("0123456789") + 1;
    const std::string name = text.substr(0, digits_offset);
    return {name == "SV_POSITION" ? "POSITION" : name, parse_unsigned(text.substr(digits_offset)).value_or(0), token,
            is_centroid};
}

}  // namespace

bool VariableUses::contains(const Variable* array, size_t element) const {
    const Use& use = uses_.at(array);
    return use.count > use.narrowed_count || use.elements.contains(element);
}

Type StageInterfaceWriter::Leaf::get_type() const {
    return accesses.size() == 1 ? accesses[0].type : Type::make_vector(accesses[0].type.base, accesses.size());
}

struct StageInterfaceWriter::LeafCollector {
    const EffectScope& scope;
    const VariableUses* used_variables;
    std::vector<Leaf> leaves;

    // A semantic on a struct assigns consecutive indices to all its members.
    void visit_variable(const Variable& variable, const GlslExpression& access, Semantic* outer_semantic,
                        bool is_used) {
        std::optional<Semantic> own_semantic;
        if (outer_semantic == nullptr && variable.semantic != no_index)
            own_semantic = parse_semantic(scope.reporter.get_text(variable.semantic), variable.semantic);
        visit_elements(variable, access, own_semantic ? &*own_semantic : outer_semantic,
                       is_used && (used_variables == nullptr || used_variables->contains(&variable)));
    }

    void visit_elements(const Variable& variable, const GlslExpression& access, Semantic* semantic, bool is_used) {
        const Type& type = access.type;
        for (size_t i = 0; !type.is_numeric() && i < type.get_element_count(); ++i) {
            if (type.is_array())
                visit_elements(variable, access.get_element(i), semantic,
                               is_used && (used_variables == nullptr || type != variable.type ||
                                           used_variables->contains(&variable, i)));
            else
                visit_variable(*scope.definitions.at(type.structure)->fields[i], access.get_element(i), semantic,
                               is_used);
        }
        if (!type.is_numeric()) return;
        // A leaf's name appears in its declaration, its copy and its conversion.
        constexpr size_t occurrence_count = 4;
        scope.reporter.code_bytes.consume(
            occurrence_count * (access.text.size() + (semantic != nullptr ? semantic->name.size() : 0)),
            variable.token);
        if (semantic == nullptr) {
            scope.reporter.report_error(
                variable.token, "'{}' needs a semantic, such as ': TEXCOORD0', to pass between stages", variable.name);
            return;
        }
        const bool by_columns = type.is_matrix() && !variable.qualifiers.is_row_major;
        for (size_t i = 0; i < (!type.is_matrix() ? 1U : by_columns ? type.columns : type.rows); ++i) {
            std::string name = fmt::format("{}{}", semantic->name, semantic->index++);
            Leaf& leaf = leaves.emplace_back(Leaf{std::move(name), semantic->token, variable.qualifiers, {}, is_used});
            leaf.qualifiers.is_centroid |= semantic->is_centroid;
            if (!by_columns) leaf.accesses = {type.is_matrix() ? access.get_element(i) : access};
            for (size_t row = 0; by_columns && row < type.rows; ++row)
                leaf.accesses.push_back(access.get_element(row).get_element(i));
        }
    }
};

std::vector<StageInterfaceWriter::Leaf> StageInterfaceWriter::collect_leaves(const Variable& variable,
                                                                             const GlslExpression& access,
                                                                             const VariableUses* used_variables) {
    LeafCollector collector{scope_, used_variables};
    collector.visit_variable(variable, access, nullptr, true);
    return std::move(collector.leaves);
}

GlslExpression StageInterfaceWriter::declare_variable(const std::string& name, std::string qualifiers, const Type& type,
                                                      TokenIndex token) {
    const auto [entry, is_new] = declaration_indices_.try_emplace(name, declarations_.size());
    if (is_new) declarations_.push_back({name, std::move(qualifiers), type, token});
    // Two arguments may read one input.
    Type& declared_type = declarations_[entry->second].type;
    declared_type = Type::make_vector(declared_type.base, std::max(declared_type.columns, type.columns));
    return {fmt::format("{}({})", builder_.get_type_name(type), name), type, Cost::Variable};
}

std::string StageInterfaceWriter::emit_declarations() {
    std::string text;
    for (const Declaration& declaration : declarations_)
        text += fmt::format("{}{} {} {};\n", make_origin_marker(declaration.token), declaration.qualifiers,
                            builder_.get_type_name(declaration.type), declaration.name);
    return text;
}

// Missing components default to (0, 0, 0, 1).
GlslExpression StageInterfaceWriter::pad_vector(const GlslExpression& value, const Type& to) {
    if (value.type.columns >= to.columns) return builder_.make_conversion(value, to);
    GlslExpressions components = {value};
    for (size_t i = value.type.columns; i < to.columns; ++i)
        components.push_back(builder_.make_literal({to.base}, std::array{i == 3 ? 1.0 : 0.0}));
    return builder_.make_constructor(to, std::move(components));
}

// Before shader model 4, all stage inputs and outputs are floats.
BaseType StageInterfaceWriter::get_interface_base(const Leaf& leaf) const {
    const BaseType base = leaf.get_type().base;
    return shader_model_ < 4 || is_float(base) ? BaseType::Float
           : base == BaseType::Int             ? BaseType::Int
                                               : BaseType::Uint;
}

GlslExpression StageInterfaceWriter::declare_varying(const Leaf& leaf) {
    const Type type = Type::make_vector(get_interface_base(leaf), 4);
    const Qualifiers& qualifiers = leaf.qualifiers;
    varyings.emplace(leaf.semantic, Varying{leaf.token, type.base});
    std::string keywords = qualifiers.is_flat || type.base != BaseType::Float ? "flat "
                           : qualifiers.is_noperspective                      ? "noperspective "
                                                                              : "";
    if (qualifiers.is_centroid) keywords += "centroid ";
    keywords += stage_ == Stage::Vertex ? "out" : "in";
    return declare_variable("v_" + leaf.semantic, std::move(keywords), type, leaf.token);
}

std::optional<GlslExpression> StageInterfaceWriter::emit_input(const Leaf& leaf) {
    if (stage_ == Stage::Fragment && !leaf.is_used) return std::nullopt;
    if (auto built_in = find_built_in(built_in_inputs, stage_, leaf.semantic)) return built_in;
    if (leaf.semantic.starts_with("SV_") && !leaf.semantic.starts_with("SV_TARGET")) {
        reporter_.report_error(leaf.token, "'{}' is not supported as an input of a {} shader",
                               reporter_.get_text(leaf.token), stage_ == Stage::Vertex ? "vertex" : "pixel");
        return std::nullopt;
    }
    if (stage_ == Stage::Fragment) return declare_varying(leaf);
    return declare_variable(leaf.semantic, "in", leaf.get_type().with_base(get_interface_base(leaf)), leaf.token);
}

std::string StageInterfaceWriter::emit_reads(const Variable& variable, const GlslExpression& access,
                                             const VariableUses& used_variables) {
    std::string text;
    for (const Leaf& leaf : collect_leaves(variable, access, &used_variables)) {
        const std::optional<GlslExpression> source = emit_input(leaf);
        for (size_t i = 0; source && i < leaf.accesses.size(); ++i) {
            const GlslExpression padded = pad_vector(*source, leaf.get_type());
            text += fmt::format("{}{} = {};\n", make_origin_marker(leaf.token), leaf.accesses[i].text,
                                (leaf.accesses.size() == 1 ? padded : padded.get_element(i)).text);
        }
    }
    return text;
}

std::string StageInterfaceWriter::emit_output(const Leaf& leaf, const GlslExpression& value) {
    const std::string_view spelling = reporter_.get_text(leaf.token);
    if (const auto built_in = find_built_in(built_in_outputs, stage_, leaf.semantic))
        return fmt::format("{} = {};\n", built_in->text, pad_vector(value, built_in->type).text);
    const Semantic semantic = parse_semantic(leaf.semantic, leaf.token);
    if (stage_ == Stage::Vertex && (!semantic.name.starts_with("SV_") || semantic.name == "SV_TARGET")) {
        const std::string padded = pad_vector(value, declare_varying(leaf).type).text;
        // In shader models 1 and 2, color registers are clamped to [0, 1].
        return fmt::format(
            "v_{} = {};\n", leaf.semantic,
            shader_model_ < 3 && semantic.name == "COLOR" ? fmt::format("clamp({}, 0.0, 1.0)", padded) : padded);
    }
    constexpr uint32_t max_render_targets = 8;
    if (stage_ == Stage::Vertex) {
        reporter_.report_error(leaf.token, "'{}' is not supported as an output of a vertex shader", spelling);
        return "";
    }
    if ((semantic.name != "COLOR" && semantic.name != "SV_TARGET") || semantic.index >= max_render_targets) {
        reporter_.report_error(leaf.token,
                               "a pixel shader writes COLOR0 to COLOR7, SV_Target0 to SV_Target7, or DEPTH, not '{}'",
                               spelling);
        return "";
    }
    const std::string name = fmt::format("SV_Target{}", semantic.index);
    const GlslExpression target = declare_variable(
        name, fmt::format("layout(location = {}) out", semantic.index),
        Type::make_vector(get_interface_base(leaf), shader_model_ < 4 ? 4 : leaf.get_type().columns), leaf.token);
    return fmt::format("{} = {};\n", name, pad_vector(value, target.type).text);
}

std::string StageInterfaceWriter::emit_writes(const Variable& variable, const GlslExpression& access) {
    std::string text;
    for (const Leaf& leaf : collect_leaves(variable, access, nullptr)) {
        const std::string key =
            stage_ == Stage::Fragment ? replace_all(leaf.semantic, "SV_TARGET", "COLOR") : leaf.semantic;
        if (!output_semantics_.insert(key).second)
            reporter_.report_error(leaf.token, "two outputs have the semantic {}", leaf.semantic);
        text += make_origin_marker(leaf.token) +
                emit_output(leaf, builder_.make_constructor(leaf.get_type(), leaf.accesses));
    }
    return text;
}

}  // namespace lampc::fx

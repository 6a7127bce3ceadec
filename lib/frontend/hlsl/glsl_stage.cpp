

#include "frontend/hlsl/glsl_writer.h"
#include "frontend/hlsl/literals.h"
#include "program/effect.h"

namespace lampc::fx {
namespace {

bool has_non_square_matrix(const Type& type) {
    if (type.base != BaseType::Struct) return type.shape == Shape::Matrix && type.rows != type.columns;
    return std::ranges::any_of(type.structure->fields, has_non_square_matrix, &Field::type);
}

// Returns the token at which a target's errors in this block are reported. `Uniforms` has no declaration in the effect,
// so it uses the member that a target is most likely to reject.
TokenIndex get_block_token(const std::vector<const Variable*>& members) {
    if (members.front()->buffer != no_index) return members.front()->buffer;
    auto member = std::ranges::find_if(members, has_non_square_matrix, &Variable::type);
    if (member == members.end())
        member = std::ranges::find_if(members, [](const Variable* other) { return other->type.lengths.size() > 1; });
    return (member != members.end() ? *member : members.front())->token;
}

}  // namespace

GlslWriter::GlslWriter(EffectScope& scope, Stage stage, const Expression* shader, TokenIndex pass)
    : scope_(scope), reporter_(scope.reporter), stage_(stage), shader_token_(shader != nullptr ? shader->token : pass) {
    builder_.origin = shader_token_;
    if (shader != nullptr) {
        write_entry_point(*shader);
    } else {
        write_sprite_stage();
    }
}

void GlslWriter::write_sprite_stage() {
    interface_ = fmt::format(
        "layout(std140) uniform {} {{ mat4 MatrixTransform; }} sprite;\n"
        "in vec4 POSITION0; in vec4 COLOR0; in vec2 TEXCOORD0; out vec4 v_COLOR0; out vec4 v_TEXCOORD0;\n",
        sprite_block_name);
    main_ =
        "gl_Position = sprite.MatrixTransform * POSITION0; v_COLOR0 = COLOR0; "
        "v_TEXCOORD0 = vec4(TEXCOORD0, 0.0, 1.0);\n";
    varyings_ = {{"COLOR0", {shader_token_, BaseType::Float}}, {"TEXCOORD0", {shader_token_, BaseType::Float}}};
}

void GlslWriter::write_reachable_definitions() {
    while (!pending_functions_.empty() || !pending_statics_.empty()) {
        for (const Instance& instance : std::exchange(pending_functions_, {}))
            write_function(instance, instances_.at(instance));
        for (const Variable* variable : std::exchange(pending_statics_, {})) write_static(*variable);
    }
}

void GlslWriter::write_entry_point(const Expression& shader) {
    const uint32_t model = parse_shader_model(reporter_.get_text(shader.profile));
    is_direct3d9_ = model < 4;
    const Function& function = shader.function->definition != nullptr ? *shader.function->definition : *shader.function;
    if (!std::ranges::equal(function.parameters, shader.function->parameters, {}, &Variable::is_uniform_argument,
                            &Variable::is_uniform_argument)) {
        reporter_
            .report_error(function.result->token, "'{}' is already declared with different uniform parameters",
                          shader.text)
            .add_note(reporter_.resolve_location(shader.function->result->token), "declared here");
        return;
    }
    Handles handles;
    GlslExpressions arguments;
    std::vector<std::pair<const Variable*, GlslExpression>> interface_arguments;
    auto uniform = shader.operands.begin();
    for (const Variable* parameter : function.parameters) {
        if (!parameter->is_uniform_argument()) {
            arguments.push_back({fmt::format("argument{}", arguments.size()), parameter->type, Cost::Variable});
            interface_arguments.emplace_back(parameter, arguments.back());
        } else if (parameter->type.has_handles()) {
            std::ranges::move(resolve_handles(**uniform++), std::back_inserter(handles));
        } else {
            arguments.push_back(emit_expression(**uniform++));
        }
    }
    const std::string call = format_call(instantiate_function(function, std::move(handles), shader.token), arguments);
    write_reachable_definitions();

    // Outputs that the shader does not assign are passed through, so they are read without being referenced.
    const Variable& result = *function.result;
    record_field_uses(result.type);
    for (const Variable* parameter : function.parameters) {
        if (!parameter->qualifiers.is_out) continue;
        used_variables_.add(parameter);
        record_field_uses(parameter->type);
    }
    builder_.origin = shader_token_;
    StageInterfaceWriter interface(scope_, builder_, stage_, model);
    std::string outputs =
        result.type.is(BaseType::Void) ? "" : interface.emit_writes(result, {"result", result.type, Cost::Variable});
    for (const auto& [parameter, argument] : interface_arguments) {
        main_ += fmt::format("{} {} = {};\n", builder_.get_type_name(argument.type), argument.text,
                             builder_.make_zero(argument.type).text);
        if (parameter->get_direction() != "out") main_ += interface.emit_reads(*parameter, argument, used_variables_);
        if (parameter->qualifiers.is_out) outputs += interface.emit_writes(*parameter, argument);
    }
    main_ += fmt::format("{}{}{};\n{}", make_origin_marker(shader_token_),
                         result.type.is(BaseType::Void) ? "" : builder_.get_type_name(result.type) + " result = ", call,
                         outputs);
    if (stage_ == Stage::Vertex && !interface.has_position_output())
        reporter_.report_error(result.token, "'{}' is a vertex shader, so it must write POSITION or SV_Position",
                               result.name);
    interface_ = interface.emit_declarations();
    varyings_ = std::move(interface.varyings);
}

// Every stage declares every parameter, so that all passes have the same layout.
std::string GlslWriter::emit_block_declarations() {
    std::string text;
    for (const EffectScope::Block& block : scope_.blocks) {
        text += fmt::format("{}layout(std140) uniform {} {{\n", make_origin_marker(get_block_token(block.members)),
                            block.name);
        for (const Variable* member : block.members)
            text += fmt::format("{}{} {};\n", make_origin_marker(member->token), builder_.get_type_name(member->type),
                                escape_name(member->name));
        text += "};\n";
    }
    return text;
}

std::string GlslWriter::emit_source() {
    std::string globals =
        emit_block_declarations() + emit_handle_declarations() + make_origin_marker(shader_token_) + interface_;
    builder_.count_bytes(globals.size() + builder_.structs.size());
    std::string functions;
    for (const auto& [token, text] : functions_) functions += text;
    std::string initializers;
    for (const auto& [token, texts] : statics_) {
        globals += texts.first;
        initializers += texts.second;
    }
    return fmt::format("{0}{1}{2}{3}{4}{5}{0}void main() {{\n{6}{7}}}\n", make_origin_marker(shader_token_),
                       builder_.structs, globals, prototypes_, builder_.helpers, functions, initializers, main_);
}

}  // namespace lampc::fx

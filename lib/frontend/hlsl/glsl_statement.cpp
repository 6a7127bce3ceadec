

#include "frontend/hlsl/glsl_writer.h"
#include "frontend/hlsl/intrinsics.h"

namespace lampc::fx {

using Kind = Statement::Kind;

// The approximate size of a statement, excluding its expressions.
constexpr size_t statement_bytes = 8;

void GlslWriter::write_function(const Instance& instance, const std::string& name) {
    const Function& function = *instance.function;
    const Variable& result = *function.result;
    GlslExpressions parameters;
    std::string body;
    auto next_handle = instance.handles.begin();
    for (const Variable* parameter : function.parameters) {
        if (parameter->type.has_handles()) {
            const auto first =
                std::exchange(next_handle, next_handle + static_cast<ptrdiff_t>(parameter->type.get_leaf_count()));
            local_handles_[parameter] = {{first, next_handle}, 0};
            continue;
        }
        const std::string& parameter_name = variable_names_[parameter] = names_.generate(parameter->name);
        parameters.push_back({fmt::format("{} {} {}", parameter->get_direction(),
                                          builder_.get_type_name(parameter->type), parameter_name)});
        if (parameter->get_direction() == "out")
            body += fmt::format("{} = {};\n", parameter_name, builder_.make_zero(parameter->type).text);
    }
    const std::string signature = fmt::format("{}{} {}", make_origin_marker(result.token),
                                              builder_.get_type_name(result.type), format_call(name, parameters));
    builder_.count_bytes(2 * signature.size());
    prototypes_ += signature + ";\n";
    function_ = fmt::format("{} {{\n{}", signature, body);
    write_statement(*function.body);
    const std::vector<Statement*>& statements = function.body->children;
    if (!result.type.is(BaseType::Void) && (statements.empty() || statements.back()->kind != Kind::Return))
        function_ += fmt::format("return {};\n", builder_.make_zero(result.type).text);
    functions_.emplace(result.token, function_ + "}\n");
}

// Also declares the private copy of a parameter that the effect assigns to.
void GlslWriter::write_static(const Variable& variable) {
    const std::string marker = make_origin_marker(builder_.origin = variable.token);
    const std::string name = variable_names_.at(&variable);
    const std::string type = builder_.get_type_name(variable.type);
    if (variable.storage == Variable::Storage::Static && variable.value) {
        statics_[variable.token].first = fmt::format("{}const {} {} = {};\n", marker, type, name,
                                                     builder_.make_literal(variable.type, *variable.value).text);
        return;
    }
    is_writing_static_ = true;
    const std::string initial_value = variable.storage == Variable::Storage::Parameter ? escape_name(variable.name)
                                      : variable.initializer != nullptr ? emit_expression(*variable.initializer).text
                                                                        : builder_.make_zero(variable.type).text;
    is_writing_static_ = false;
    statics_[variable.token] = {fmt::format("{}{} {};\n", marker, type, name),
                                fmt::format("{}{} = {};\n", marker, name, initial_value)};
}

void GlslWriter::bind_local_handle(const Variable& variable) {
    builder_.count_bytes(handle_bytes * variable.type.get_leaf_count());
    Handles handles = variable.initializer != nullptr ? resolve_handles(*variable.initializer)
                                                      : Handles(variable.type.get_leaf_count());
    // A dynamic index is evaluated once, here, because its variables may change before the handle is used.
    for (Handle& handle : handles) {
        if (handle.is_constant) continue;
        const std::string name = names_.generate("index");
        function_ += fmt::format("int {} = {};\n", name, handle.index.substr(1, handle.index.size() - 2));
        handle.index = fmt::format("[{}]", name);
    }
    local_handles_[&variable] = {std::move(handles), branch_depth_};
}

void GlslWriter::write_local(const Variable& variable) {
    if (variable.type.has_handles()) return bind_local_handle(variable);
    if (variable.storage == Variable::Storage::Static || !variable.type.has_numbers()) return;
    // Uninitialized variables are set to zero, so that all targets agree.
    const GlslExpression initial_value =
        variable.initializer != nullptr ? emit_expression(*variable.initializer) : builder_.make_zero(variable.type);
    const std::string& name = variable_names_[&variable] = names_.generate(variable.name);
    builder_.count_bytes(name.size());
    function_ += fmt::format("{}{} {} = {};\n", make_origin_marker(variable.token),
                             builder_.get_type_name(variable.type), name, initial_value.text);
}

void GlslWriter::write_branch(const Statement& statement) {
    ++branch_depth_;
    function_ += "{\n";
    write_statement(statement);
    function_ += "}\n";
    --branch_depth_;
}

void GlslWriter::write_expression_statement(const Expression& e) {
    if (e.intrinsic != nullptr && e.intrinsic->name == "clip") {
        require_pixel_stage(e.token);
        function_ += emit_clip(emit_expression(*e.operands[0]));
    } else {
        function_ += emit_expression(e).text + ";\n";
    }
}

// Variable names are unique, so a block needs no braces and loop variables can be declared before the loop.
void GlslWriter::write_statement(const Statement& statement) {
    builder_.count_bytes(statement_bytes);
    if (statement.kind == Kind::For) write_statement(*statement.children[0]);
    const std::string marker = make_origin_marker(builder_.origin = statement.token);
    const auto emit_optional = [&](const Expression* e) { return e != nullptr ? emit_expression(*e).text : ""; };
    const std::string value = statement.kind == Kind::Expression ? "" : emit_optional(statement.expression);
    function_ += marker;
    switch (statement.kind) {
        case Kind::Block:
            for (const Statement* child : statement.children) write_statement(*child);
            break;
        case Kind::Variables:
            builder_.count_bytes(statement_bytes * statement.variables.size());
            for (const Variable* variable : statement.variables) write_local(*variable);
            break;
        case Kind::Typedef: break;
        case Kind::Expression: write_expression_statement(*statement.expression); break;
        case Kind::If:
            function_ += fmt::format("if ({}) ", value);
            write_branch(*statement.children[0]);
            if (statement.children.size() == 1) break;
            function_ += "else ";
            // An `else if` in braces would count against the nesting limit.
            statement.children[1]->kind == Kind::If ? write_statement(*statement.children[1])
                                                    : write_branch(*statement.children[1]);
            break;
        case Kind::For:
            function_ += fmt::format("for (; {}; {}) ", value, emit_optional(statement.step));
            write_branch(*statement.children[1]);
            break;
        case Kind::While:
            function_ += fmt::format("while ({}) ", value);
            write_branch(*statement.children[0]);
            break;
        case Kind::Do:
            function_ += "do ";
            write_branch(*statement.children[0]);
            function_ += fmt::format("{}while ({});\n", marker, value);
            break;
        case Kind::Switch:
            function_ += fmt::format("switch ({}) ", value);
            write_branch(*statement.children[0]);
            // GLSL requires a statement after the last label.
            if (!statement.children[0]->children.empty()) function_.insert(function_.rfind('}'), "break;\n");
            break;
        case Kind::Case:
            function_ += statement.expression != nullptr ? fmt::format("case {}:\n", value) : "default:\n";
            break;
        case Kind::Discard: require_pixel_stage(statement.token); [[fallthrough]];
        default: function_ += fmt::format("{} {};\n", reporter_.get_text(statement.token), value);
    }
}

}  // namespace lampc::fx

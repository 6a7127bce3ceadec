
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backend/wgsl/writer.h"

namespace lampc::wgsl {
namespace {

using Kind = Statement::Kind;

constexpr size_t max_parameters = 255;

Expression negate_condition(const Expression& condition) {
    if (condition.precedence != Precedence::Unary || !condition.text.starts_with('!'))
        return make_unary("!", condition);
    Expression operand = condition;
    operand.text.erase(0, 1);
    return operand;
}

}  // namespace

Writer::Lines Writer::capture_lines(const std::function<void()>& emit_lines) {
    Lines outer = std::exchange(lines_, {});
    emit_lines();
    return std::exchange(lines_, std::move(outer));
}

void Writer::add_indented_lines(Lines lines) {
    for (Line& line : lines) lines_.push_back({std::move(line.text), line.indent + 1});
}

void Writer::add_block(const std::string& header, Lines body) {
    add_line(header + " {");
    add_indented_lines(std::move(body));
    add_line("}");
}

std::string Writer::emit_parameter(const Instruction& parameter) {
    const Id type = index_.get_data_type(parameter.id);
    const std::string source_name = index_.get_name(parameter.id);
    const bool is_copied =
        index_.is_pointer(parameter.id) && usages_.is_by_value(parameter.id) && usages_[parameter.id].write_count > 0;
    const std::string name = namer_.make_local_name(is_copied ? source_name + "_in" : source_name, "argument");
    Expression& expression = values_[parameter.id].expression = make_identifier(name, type);
    if (index_.is_handle(type)) {
        expression.resource = handle_arguments_.at(parameter.id);
        if (index_[type].op != spv::OpTypeSampledImage || expression.resource->webgpu.multisampled)
            return fmt::format("{}: {}", name, format_handle_type(*expression.resource));
        expression.sampler = namer_.make_local_name(source_name + "_sampler", "");
        return fmt::format("{}: {}, {}: {}", name, format_handle_type(*expression.resource), expression.sampler,
                           format_sampler_type(*expression.resource));
    }
    require_storable(type, {}, false);
    if (!usages_.is_by_value(parameter.id)) {
        expression = make_unary("*", expression);
        expression.is_cheap = expression.reads_memory = true;
        return fmt::format("{}: ptr<function, {}>", name, types_.get_name(type));
    }
    if (is_copied) {
        expression = make_local_variable(parameter.id, type, true);
        add_line(fmt::format("var {} = {};", expression.text, name));
    }
    return fmt::format("{}: {}", name, types_.get_name(type));
}

std::string Writer::emit_function(Id id) {
    const bool is_entry = id == usages_.get_functions().front();
    // Every call to the function was removed as dead code.
    if (!is_entry && !called_functions_.contains(id)) return "";
    function_ = id;
    namer_.begin_function();
    values_.clear();
    pending_loads_.clear();
    std::vector<std::string> parameters;
    for (const Instruction& declaration : index_.get_function(id).get_parameters())
        parameters.push_back(emit_parameter(declaration));
    if (parameters.size() * 2 > max_parameters)
        throw BackendError(fmt::format("a function with more than {} parameters", max_parameters / 2),
                           get_last_line(index_.get_function(id)));
    const StatementList& body = usages_.get_body(id);
    emit_statements(body);
    if (can_complete(body) || ends_in_loop(body)) emit_exit({spv::OpReturn});
    if (!lines_.empty() && lines_.back().text == "return;" && lines_.back().indent == 0) lines_.pop_back();

    const Id result = index_[id].type;
    std::string text = is_entry
                           ? fmt::format("{}\nfn main{} {{\n", format_entry_attributes(), entry_.format_signature())
                           : fmt::format("fn {}({}){} {{\n", function_names_.at(id), fmt::join(parameters, ", "),
                                         index_[result].op == spv::OpTypeVoid ? "" : " -> " + types_.get_name(result));
    for (const std::string& line : is_entry ? entry_.format_prologue() : std::vector<std::string>())
        text += "    " + line + '\n';
    for (Lines* section : {&hoisted_lines_, &lines_}) {
        for (const Line& line : std::exchange(*section, {}))
            text.append((line.indent + 1) * 4, ' ').append(line.text) += '\n';
    }
    return text + "}\n";
}

void Writer::emit_exit(const Instruction& terminator) {
    if (terminator.op == spv::OpUnreachable) return;
    if (terminator.op == spv::OpReturnValue) return add_line(fmt::format("return {};", use_value(terminator[0]).text));
    if (terminator.op == spv::OpKill || terminator.op == spv::OpTerminateInvocation) {
        add_line("discard;");
        // In WGSL a discarded invocation continues as a helper, so without a return the loop might not terminate.
        if (loop_depth_ == 0) return;
    } else if (terminator.op != spv::OpReturn) {
        throw BackendError(describe_instruction(terminator), terminator.line);
    }
    const Id result = index_[function_].type;
    if (function_ == usages_.get_functions().front()) {
        for (std::string& line : entry_.format_epilogue()) add_line(std::move(line));
    } else {
        add_line(index_[result].op == spv::OpTypeVoid ? "return;"
                                                      : fmt::format("return {}();", types_.get_name(result)));
    }
}

void Writer::emit_if(const Statement& node) {
    Expression condition = use_value(node.value);
    Lines then_lines = capture_lines([&] { emit_statements(node.bodies[0]); });
    Lines else_lines = capture_lines([&] { emit_statements(node.bodies[1]); });
    if (then_lines.empty() && else_lines.empty()) return;
    if (then_lines.empty()) {
        std::swap(then_lines, else_lines);
        condition = negate_condition(condition);
    }
    add_line(fmt::format("if {} {{", condition.text));
    add_indented_lines(std::move(then_lines));
    const bool is_chain = !else_lines.empty() && else_lines[0].text.starts_with("if ") &&
                          std::all_of(else_lines.begin() + 1, else_lines.end(),
                                      [](const Line& line) { return line.indent > 0 || line.text.starts_with('}'); });
    if (is_chain) {
        else_lines[0].text.insert(0, "} else ");
        std::ranges::move(else_lines, std::back_inserter(lines_));
        return;
    }
    if (!else_lines.empty()) add_line("} else {");
    add_indented_lines(std::move(else_lines));
    add_line("}");
}

void Writer::emit_short_circuit(const Statement& node) {
    const Expression left = use_value(node.value);
    Expression right;
    Lines right_lines = capture_lines([&] {
        emit_statements(node.bodies[0]);
        right = use_value(node.right);
    });
    if (right_lines.empty())
        return define_value(node.result, make_binary(left, node.continue_value ? "&&" : "||", right, left.type));
    const std::string name = namer_.make_local_name("holds", "");
    add_line(fmt::format("var {} = {};", name, left.text));
    right_lines.push_back({fmt::format("{} = {};", name, right.text)});
    add_block((node.continue_value ? "if " : "if !") + name, std::move(right_lines));
    define_value(node.result, make_identifier(name, left.type));
}

Expression Writer::emit_break_condition(const Statement& test) {
    return test.continue_value ? negate_condition(use_value(test.value)) : use_value(test.value);
}

void Writer::emit_loop(const Statement& node) {
    std::span<const Statement> body = node.bodies[0];
    std::span<const Statement> continuing = node.bodies[1];
    const auto test = std::ranges::find_if(
        body, [](const Statement& child) { return child.kind != Kind::Sequence && child.kind != Kind::ShortCircuit; });
    std::optional<Expression> condition;
    size_t test_line_index = 0;
    ++loop_depth_;
    Lines body_lines = capture_lines([&] {
        emit_statements({body.begin(), test});
        test_line_index = lines_.size();
        if (test != body.end() && test->kind == Kind::LoopTest)
            condition = test->continue_value ? use_value(test->value) : negate_condition(use_value(test->value));
        emit_statements({test + (condition ? 1 : 0), body.end()});
    });
    Lines continuing_lines = capture_lines([&] {
        const bool ends_in_test = !continuing.empty() && continuing.back().kind == Kind::LoopTest;
        emit_statements(continuing.first(continuing.size() - (ends_in_test ? 1 : 0)));
        if (ends_in_test) add_line(fmt::format("break if {};", emit_break_condition(continuing.back()).text));
    });
    --loop_depth_;

    const std::string update = continuing_lines.size() == 1 ? continuing_lines[0].text : "";
    const bool is_single_update =
        !update.empty() && !update.starts_with("let ") && !update.starts_with("break ") && !update.starts_with("var ");
    if (condition && test_line_index == 0 && (continuing_lines.empty() || is_single_update)) {
        const bool has_loop_variable =
            is_single_update && !lines_.empty() && usages_[lines_.back().declared_id].only_in_loop == &node;
        const std::string initializer = has_loop_variable ? lines_.back().text : ";";
        if (has_loop_variable) lines_.pop_back();
        if (continuing_lines.empty()) return add_block("while " + condition->text, std::move(body_lines));
        return add_block(
            fmt::format("for ({} {}; {})", initializer, condition->text, update.substr(0, update.size() - 1)),
            std::move(body_lines));
    }
    if (condition)
        body_lines.insert(body_lines.begin() + static_cast<ptrdiff_t>(test_line_index),
                          {fmt::format("if {} {{ break; }}", negate_condition(*condition).text)});
    add_line("loop {");
    add_indented_lines(std::move(body_lines));
    if (!continuing_lines.empty())
        add_indented_lines(capture_lines([&] { add_block("continuing", std::move(continuing_lines)); }));
    add_line("}");
}

void Writer::emit_switch(const Statement& node) {
    const Expression selector = use_value(node.value);
    Lines case_lines = capture_lines([&] {
        for (size_t i = 0; i < node.bodies.size(); ++i) {
            std::vector<std::string> labels;
            for (const std::optional<uint32_t>& value : node.case_values[i])
                labels.push_back(value ? emit_scalar_constant({spv::OpConstant, selector.type, 0, {*value}}).text
                                       : "default");
            add_block(labels[0] == "default" ? "default" : fmt::format("case {}", fmt::join(labels, ", ")),
                      capture_lines([&] { emit_statements(node.bodies[i]); }));
        }
    });
    add_block("switch " + selector.text, std::move(case_lines));
}

void Writer::emit_statement(const Statement& node) {
    switch (node.kind) {
        case Kind::If: return emit_if(node);
        case Kind::ShortCircuit: return emit_short_circuit(node);
        case Kind::Loop: return emit_loop(node);
        case Kind::Switch: return emit_switch(node);
        case Kind::LoopTest: return add_line(fmt::format("if {} {{ break; }}", emit_break_condition(node).text));
        case Kind::Break: return add_line("break;");
        case Kind::Continue: return add_line("continue;");
        case Kind::Exit: return emit_exit(*node.terminator);
        case Kind::Sequence: break;
    }
    for (const Instruction& current : node.instructions) {
        try {
            emit_instruction(current, node.instructions);
        } catch (BackendError& error) {
            if (error.token == no_index) error.token = current.line;
            throw;
        }
    }
}

void Writer::emit_statements(std::span<const Statement> nodes) {
    for (const Statement& node : nodes) emit_statement(node);
}

void Writer::emit_call(const Instruction& instruction, const Instruction* next) {
    const std::span<const Instruction> parameters = index_.get_function(instruction[0]).get_parameters();
    std::vector<Expression> arguments;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Expression argument = emit_reference(instruction[i + 1]);
        const bool is_forwarded_pointer = argument.text.starts_with('*');
        arguments.push_back(usages_.is_by_value(parameters[i].id) ? emit_load(argument)
                            : is_forwarded_pointer                ? make_literal(argument.text.substr(1))
                                                                  : make_unary("&", argument));
        if (argument.resource == nullptr) continue;
        const ResourcePlan* first_resource =
            handle_arguments_.try_emplace(parameters[i].id, argument.resource).first->second;
        if (format_handle_type(*first_resource) != format_handle_type(*argument.resource))
            throw BackendError("a function parameter that receives textures, images or samplers of different types");
        if (index_[index_.get_data_type(parameters[i].id)].op == spv::OpTypeSampledImage && !argument.sampler.empty())
            arguments.push_back(make_literal(argument.sampler));
    }
    called_functions_.insert(instruction[0]);
    Expression expression = make_call(function_names_.at(instruction[0]), instruction.type, arguments);
    expression.is_constant = false;
    expression.reads_memory = true;
    if (usages_.has_side_effects(instruction)) return define_side_effect(instruction, std::move(expression), next);
    define_value(instruction.id, std::move(expression));
}

// WGSL has only control barriers. A memory barrier is merged into a control barrier of the same sequence.
void Writer::emit_barrier(const Instruction& instruction, std::span<const Instruction> sequence) {
    uint32_t semantics = 0;
    bool has_control_barrier = false;
    for (const Instruction& other : sequence) {
        if (other.op == spv::OpControlBarrier || other.op == spv::OpMemoryBarrier)
            semantics |= index_.module.get_constant_int(other.operands.back()).value_or(0);
        has_control_barrier |= other.op == spv::OpControlBarrier;
    }
    if (!has_control_barrier) throw BackendError("a memory barrier without an adjacent barrier()");
    if (instruction.op != spv::OpControlBarrier) return;
    const auto is_written = [&](ResourceKind kind) {
        return std::ranges::any_of(plan_.resources, [&](const ResourcePlan& resource) {
            return resource.kind == kind && resource.use.writes;
        });
    };
    if ((semantics & spv::MemorySemanticsUniformMemoryMask) != 0 && is_written(ResourceKind::StorageBlock))
        add_side_effect("storageBarrier();");
    if ((semantics & spv::MemorySemanticsImageMemoryMask) != 0 && is_written(ResourceKind::Image))
        add_side_effect("textureBarrier();");
    add_side_effect("workgroupBarrier();");
}

void Writer::emit_instruction(const Instruction& instruction, std::span<const Instruction> sequence) {
    const Instruction* next = &instruction == &sequence.back() ? nullptr : &instruction + 1;
    const bool is_unused =
        instruction.id != 0 && usages_[instruction.id].read_count == 0 && !usages_.has_side_effects(instruction);
    if (is_unused || is_access_chain(instruction)) return;
    if (is_atomic(instruction.op)) return emit_atomic(instruction, next);
    switch (instruction.op) {
        case spv::OpVariable:
            if (instruction.operands.size() > 1) emit_initializer(instruction);
            return;
        case spv::OpStore: return emit_store(instruction);
        case spv::OpFunctionCall: return emit_call(instruction, next);
        case spv::OpControlBarrier:
        case spv::OpMemoryBarrier: return emit_barrier(instruction, sequence);
        case spv::OpDemoteToHelperInvocation: return add_side_effect("discard;");
        case spv::OpImageWrite: return add_side_effect(emit_texel_access(instruction).text + ';');
        default: return define_value(instruction.id, emit_operation(instruction));
    }
}

}  // namespace lampc::wgsl

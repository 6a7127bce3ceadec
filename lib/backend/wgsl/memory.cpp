#include <fmt/format.h>

#include "backend/wgsl/writer.h"
#include "support/strings.h"

namespace lampc::wgsl {

// `dynamic_index`, if not null, replaces `index`.
Expression Writer::get_element(const Expression& base, uint32_t index, const Expression* dynamic_index) {
    const Instruction& type = index_[base.type];
    const Id element_type = get_element_type(index_.module, base.type, index);
    const std::string subscript =
        fmt::format("[{}]", dynamic_index != nullptr ? dynamic_index->text : std::to_string(index));
    Expression result;
    if (type.op == spv::OpTypeStruct) {
        const TypeTable::Member& member = types_.get_member(base.type, index);
        result = make_postfix(base, '.' + member.name, element_type);
        result.layout = member.layout;
    } else if (type.op == spv::OpTypeVector && base.column_suffix.empty()) {
        result =
            make_postfix(base, dynamic_index != nullptr ? subscript : fmt::format(".{}", "xyzw"[index]), element_type);
    } else if (type.op == spv::OpTypeVector) {
        result = make_postfix(base, subscript + base.column_suffix, element_type);
    } else {
        const std::string_view value_suffix = types_.get_wrapper_name(base.type, base.layout).empty() ? "" : ".value";
        const bool needs_row_index = type.op == spv::OpTypeMatrix && base.layout.row_major;
        result = make_postfix(base, needs_row_index ? "" : subscript + std::string(value_suffix), element_type);
        if (needs_row_index) result.column_suffix = std::string(value_suffix) + subscript;
        if (type.op != spv::OpTypeMatrix) result.layout = base.layout;
    }
    if (dynamic_index != nullptr) {
        result.is_cheap &= dynamic_index->is_cheap;
        result.reads_memory |= dynamic_index->reads_memory;
        result.is_constant = false;
        result.depth = std::max(result.depth, dynamic_index->depth + 1);
    }
    return result;
}

Expression Writer::emit_index(const Expression& base, Id index) {
    if (index_[index].op == spv::OpConstant) return get_element(base, index_[index][0]);
    Expression dynamic_index = use_value(index);
    // WGSL rejects a constant index that is out of range even in unreachable code, so the index is copied to a `var`.
    if (dynamic_index.is_constant || dynamic_index.is_constant_alias) {
        const std::string name = namer_.make_local_name("index", "");
        add_line(fmt::format("var {} = {};", name, dynamic_index.text));
        dynamic_index = make_identifier(name, dynamic_index.type);
    }
    return get_element(base, 0, &dynamic_index);
}

// Returns an expression with empty text for gl_PointSize.
Expression Writer::emit_reference(Id pointer) {
    const Instruction& chain = index_[pointer];
    if (!is_access_chain(chain)) return use_value(pointer);
    std::span<const Id> indices = std::span(chain.operands).subspan(1);
    const bool is_per_vertex =
        index_.find_decoration(index_.get_pointee_type(chain[0]), spv::DecorationBuiltIn, 0).has_value();
    Expression result = is_per_vertex
                            ? entry_.get_built_in_member(chain[0], index_[indices[0]][0]).value_or(Expression())
                            : emit_reference(chain[0]);
    if (result.resource != nullptr) throw BackendError("an array of textures or samplers");
    for (const Id index : indices.subspan(is_per_vertex ? 1 : 0)) result = emit_index(result, index);
    return result;
}

Expression Writer::emit_load(Expression reference) {
    if (reference.text.empty()) throw BackendError("reading gl_PointSize");
    if (reference.resource != nullptr) return reference;
    const Instruction& type = index_[reference.type];
    if (reference.layout.is_atomic && type.op == spv::OpTypeInt)
        return make_call("atomicLoad", reference.type, {make_unary("&", reference)});
    if (types_.has_atomics(reference.type, reference.layout)) require_storable(reference.type, reference.layout, false);
    std::vector<Expression> elements;
    if (!reference.column_suffix.empty()) {
        for (uint32_t row = 0; row < type[1]; ++row) elements.push_back(get_element(reference, row));
        return make_call(types_.get_name(reference.type), reference.type, elements);
    }
    if (type.op != spv::OpTypeMatrix) return reference;
    const StorageLayout layout = reference.layout;
    if (!types_.get_wrapper_name(type.id, layout).empty()) {
        reference = make_repeatable(std::move(reference));
        for (uint32_t i = 0; i < types_.get_stored_shape(type.id, layout).first; ++i)
            elements.push_back(make_postfix(reference, fmt::format("[{}].value", i), 0));
        reference = make_call(types_.get_stored_matrix_name(type.id, layout), type.id, elements);
    }
    return layout.row_major ? make_call("transpose", type.id, {reference}) : reference;
}

// A loaded array keeps its storage layout, so only matrices need conversion.
Expression Writer::to_storage_layout(const Expression& value, Id type, StorageLayout layout) {
    if (index_[type].op != spv::OpTypeMatrix) {
        const bool has_matrices = index_[index_.module.strip_array_types(type)].op == spv::OpTypeMatrix;
        return has_matrices && types_.get_name(type, layout) != types_.get_name(value.type, value.layout)
                   ? emit_logical_copy(value, type, layout)
                   : value;
    }
    Expression stored = layout.row_major ? make_call("transpose", type, {value}) : value;
    const std::string wrapper = types_.get_wrapper_name(type, layout);
    if (wrapper.empty()) return stored;
    stored = make_repeatable(std::move(stored));
    std::vector<Expression> elements;
    for (uint32_t i = 0; i < types_.get_stored_shape(type, layout).first; ++i)
        elements.push_back(make_call(wrapper, 0, {make_postfix(stored, fmt::format("[{}]", i), 0)}));
    return make_call(types_.get_name(type, layout), type, elements);
}

Expression Writer::emit_composite(Id type, std::vector<Expression> elements, StorageLayout layout) {
    const spv::Op op = index_[type].op;
    std::vector<Expression> arguments;
    if (op == spv::OpTypeStruct) {
        if (index_.find_decoration(type, spv::DecorationOffset, types_.get_member_order(type)[0]).value_or(0) > 0)
            arguments.push_back(make_literal("0u"));
        for (const uint32_t i : types_.get_member_order(type))
            arguments.push_back(to_storage_layout(elements[i], index_[type][i], types_.get_member(type, i).layout));
    } else if (op == spv::OpTypeArray) {
        const std::string wrapper = types_.get_wrapper_name(type, layout);
        for (const Expression& element : elements) {
            const Expression stored = to_storage_layout(element, index_[type][0], layout);
            arguments.push_back(wrapper.empty() ? stored : make_call(wrapper, 0, {stored}));
        }
    } else {
        arguments = std::move(elements);
    }
    require_storable(type, layout, false);
    Expression result = make_call(types_.get_name(type, layout), type, arguments);
    result.layout = layout;
    return result;
}

// Converts `value` to `type`, which differs from its own type only in layout.
Expression Writer::emit_logical_copy(const Expression& value, Id type, StorageLayout layout) {
    const Instruction& definition = index_[type];
    const bool is_struct = definition.op == spv::OpTypeStruct;
    if (!is_struct && definition.op != spv::OpTypeArray) return value;
    const Expression base = make_repeatable(value);
    std::vector<Expression> elements;
    for (uint32_t i = 0; i < (is_struct ? definition.operands.size() : types_.get_array_length(type)); ++i)
        elements.push_back(emit_logical_copy(emit_load(get_element(base, i)), get_element_type(index_.module, type, i),
                                             is_struct ? types_.get_member(type, i).layout : layout));
    return emit_composite(type, std::move(elements), layout);
}

void Writer::emit_assignment(const Expression& reference, Expression value) {
    if (reference.text.empty()) return;
    if (reference.layout.is_atomic && index_[reference.type].op == spv::OpTypeInt)
        return add_side_effect(make_call("atomicStore", 0, {make_unary("&", reference), value}).text + ';');
    if (types_.has_atomics(reference.type, reference.layout)) require_storable(reference.type, reference.layout, false);
    if (!reference.column_suffix.empty()) {
        value = bind_to_let(std::move(value));
        for (uint32_t row = 0; row < index_.get_component_count(reference.type); ++row)
            emit_assignment(get_element(reference, row), get_element(value, row));
        return;
    }
    value = to_storage_layout(value, reference.type, reference.layout);
    const std::string_view tail = std::string_view(value.text).substr(value.left_operand_size);
    const size_t op_end = tail.find(' ', 1);
    const bool is_compound = value.left_operand_size == reference.text.size() &&
                             value.text.starts_with(reference.text) && value.precedence != Precedence::Relational &&
                             !tail.starts_with(" &&") && !tail.starts_with(" ||");
    add_side_effect(is_compound ? fmt::format("{}{}={};", reference.text, tail.substr(0, op_end), tail.substr(op_end))
                                : fmt::format("{} = {};", reference.text, value.text));
}

void Writer::emit_store(const Instruction& instruction) {
    const Id target = instruction[0];
    Expression value = use_value(instruction[1]);
    const bool is_local = index_[target].op == spv::OpVariable && index_[target][0] == spv::StorageClassFunction;
    if (!is_local || usages_[target].escapes) return emit_assignment(emit_reference(target), std::move(value));
    value = to_storage_layout(value, value.type, {});
    if (usages_[target].is_alias()) return define_value(target, std::move(value));
    if (values_.contains(target)) return emit_assignment(emit_reference(target), std::move(value));
    const Expression variable = make_local_variable(target, value.type, true);
    add_side_effect(fmt::format("var {} = {};", variable.text, value.text), target);
    values_[target] = {variable};
}

// glslang emits an initializer only for the temporary that it creates to index a constant.
void Writer::emit_initializer(const Instruction& variable) {
    const Expression initializer = use_value(variable[1]);
    if (usages_[variable.id].write_count > 0) return emit_assignment(use_value(variable.id), initializer);
    values_[variable.id] = {make_repeatable(initializer)};
}

void Writer::emit_atomic(const Instruction& instruction, const Instruction* next) {
    constexpr std::pair<spv::Op, std::string_view> functions[] = {
        {spv::OpAtomicLoad, "Load"}, {spv::OpAtomicStore, "Store"}, {spv::OpAtomicExchange, "Exchange"},
        {spv::OpAtomicIAdd, "Add"},  {spv::OpAtomicISub, "Sub"},    {spv::OpAtomicSMin, "Min"},
        {spv::OpAtomicUMin, "Min"},  {spv::OpAtomicSMax, "Max"},    {spv::OpAtomicUMax, "Max"},
        {spv::OpAtomicAnd, "And"},   {spv::OpAtomicOr, "Or"},       {spv::OpAtomicXor, "Xor"}};
    std::vector<Expression> arguments = {make_unary("&", emit_reference(instruction[0]))};
    if (instruction.op == spv::OpAtomicCompareExchange) {
        // WGSL's compare-exchange may fail spuriously and GLSL's may not, so it is retried.
        const Expression pointer = bind_to_let(arguments[0], "target");
        const Expression desired = bind_to_let(use_value(instruction[4]), "wanted");
        const Expression expected = bind_to_let(use_value(instruction[5]), "expected");
        const std::string result = namer_.make_local_name("exchange", "");
        const std::string exchange = make_call("atomicCompareExchangeWeak", 0, {pointer, expected, desired}).text;
        add_side_effect(fmt::format("var {} = {};", result, exchange));
        add_line(fmt::format("while !{0}.exchanged && {0}.old_value == {1} {{ {0} = {2}; }}", result, expected.text,
                             exchange));
        return define_value(instruction.id, make_identifier(result + ".old_value", instruction.type));
    }
    const auto* function = std::ranges::find(functions, instruction.op, &std::pair<spv::Op, std::string_view>::first);
    if (function == std::end(functions)) throw BackendError(describe_instruction(instruction));
    if (instruction.op != spv::OpAtomicLoad) arguments.push_back(use_value(instruction[3]));
    define_side_effect(instruction, make_call(fmt::format("atomic{}", function->second), instruction.type, arguments),
                       next);
}

}  // namespace lampc::wgsl

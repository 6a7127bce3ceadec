
#include <fmt/format.h>

#include "backend/wgsl/writer.h"

namespace lampc::wgsl {
namespace {

// Well below the nesting limits of Tint and naga.
constexpr uint32_t max_expression_depth = 32;

}  // namespace

Expression Writer::use_value(Id id) {
    if (index_.module.find_global(id) != nullptr) return get_global(id);
    auto entry = values_.find(id);
    if (entry == values_.end()) {
        // A variable that is read or partially written before its first whole store.
        const Expression variable = make_local_variable(id, index_.get_pointee_type(id), false);
        entry = values_.emplace(id, Value{variable}).first;
    }
    entry->second.remaining_uses -= entry->second.remaining_uses > 0 ? 1 : 0;
    return entry->second.expression;
}

Expression Writer::bind_to_let(Expression expression, std::string_view preferred_name) {
    const std::string name = namer_.make_local_name(preferred_name, "value");
    add_line(fmt::format("let {} = {};", name, expression.text));
    return {.text = name,
            .type = expression.type,
            .is_cheap = true,
            .is_constant_alias = expression.is_constant || expression.is_constant_alias,
            .layout = expression.layout};
}

Expression Writer::make_repeatable(Expression expression) {
    return expression.is_cheap ? expression : bind_to_let(std::move(expression));
}

Expression Writer::make_local_variable(Id id, Id type, bool is_declared_inline) {
    require_storable(type, {}, false);
    Expression reference = make_identifier(namer_.make_local_name(index_.get_name(id), "value"), type, true);
    if (!is_declared_inline)
        hoisted_lines_.push_back({fmt::format("var {}: {};", reference.text, types_.get_name(type))});
    return reference;
}

void Writer::define_value(Id id, Expression expression) {
    const Usage& usage = usages_[id];
    if (expression.resource == nullptr && usage.escapes) {
        const auto entry = values_.find(id);
        const Expression variable =
            entry != values_.end() ? entry->second.expression : make_local_variable(id, expression.type, false);
        add_line(fmt::format("{} = {};", variable.text, expression.text));
        values_[id] = {variable};
        return;
    }
    // glslang names its temporaries `param`, `indexable` and `arg`.
    const std::string name = index_.get_name(id);
    const bool is_named = !name.empty() && name != "param" && name != "indexable" && name != "arg";
    const bool is_stable = expression.is_cheap && !expression.reads_memory;
    const bool can_inline = is_stable || (!usage.is_used_later && (usage.read_count == 1 || expression.is_cheap) &&
                                          expression.depth < max_expression_depth);
    if (expression.resource == nullptr && (is_named || !can_inline))
        expression = bind_to_let(std::move(expression), is_named ? name : "");
    if (expression.reads_memory) pending_loads_.push_back(id);
    values_[id] = {std::move(expression), usage.read_count};
}

void Writer::flush_pending_loads() {
    for (const Id id : std::exchange(pending_loads_, {})) {
        Value& value = values_.at(id);
        if (value.remaining_uses > 0 && value.expression.reads_memory)
            value.expression = bind_to_let(std::move(value.expression));
    }
}

void Writer::add_side_effect(std::string text, Id declared_id) {
    flush_pending_loads();
    add_line(std::move(text), declared_id);
}

// An expression with a side effect is inlined only into a store that immediately follows it.
void Writer::define_side_effect(const Instruction& instruction, Expression expression, const Instruction* next) {
    const Usage& usage = usages_[instruction.id];
    if (usage.read_count == 0) return add_side_effect(expression.text + ';');
    flush_pending_loads();
    expression.is_constant = false;
    const bool is_stored = next != nullptr && next->op == spv::OpStore && (*next)[1] == instruction.id &&
                           index_[(*next)[0]].op == spv::OpVariable;
    const std::string target = is_stored ? index_.get_name((*next)[0]) : "";
    if (usage.read_count == 1 && !target.empty() && target != "param" && target != "arg") {
        values_[instruction.id] = {std::move(expression), 1};
    } else {
        define_value(instruction.id, bind_to_let(std::move(expression), "result"));
    }
}

}  // namespace lampc::wgsl

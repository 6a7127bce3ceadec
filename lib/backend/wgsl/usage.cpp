#include "backend/wgsl/usage.h"

#include <utility>

#include <fmt/format.h>

#include "support/limits.h"

namespace lampc::wgsl {

using Kind = Statement::Kind;

// Lists the definitions and uses of a function in statement order, and computes each Usage from that list.
class UsageAnalysis::FunctionScanner {
public:
    FunctionScanner(UsageAnalysis& usages, Id function)
        : usages_(usages), index_(usages.index_), is_entry_(function == index_.module.get_entry_point()[1]) {
        collect_events(usages.get_body(function));
        // In reverse order, so that the operands of a dead instruction are dead too.
        for (auto event = events_.rbegin(); event != events_.rend(); ++event) {
            const Instruction* instruction = event->instruction;
            event->is_dead = instruction != nullptr && instruction->id != 0 && instruction->op != spv::OpVariable &&
                             usages.usages_[instruction->id].read_count == 0 && !usages.has_side_effects(*instruction);
            if (!event->is_dead && !event->is_copy)
                for_each_access(*event, [&](Id id, Access access) { count_access(id, access); });
        }
        for (const Event& event : events_) {
            if (event.is_dead) continue;
            for_each_access(event, [&](Id id, Access access) { record_scope(id, access, event); });
            if (event.defined_id != 0) definitions_[event.defined_id] = &event;
        }
    }

private:
    enum class Access : uint8_t { Read, Store, Modify };

    struct Scope {
        size_t parent;
        const Statement* loop;
    };

    struct Event {
        const Instruction* instruction;
        Id used_id;
        Id defined_id;
        size_t scope;
        size_t sequence;
        // The event is in a duplicate of a fallthrough case.
        bool is_copy;
        bool is_dead = false;
    };

    void add_event(const Instruction* instruction, Id used_id, Id defined_id, const void* identity) {
        events_.push_back(
            {instruction, used_id, defined_id, scope_, sequence_, !seen_.emplace(identity, used_id).second});
    }

    void collect_nested_events(const StatementList& nodes, const Statement& owner) {
        scopes_.push_back({scope_, owner.kind == Kind::Loop ? &owner : nullptr});
        const size_t outer = std::exchange(scope_, scopes_.size() - 1);
        ++sequence_;
        collect_events(nodes);
        if (owner.kind == Kind::ShortCircuit) add_event(nullptr, owner.right, 0, &index_[owner.result]);
        scope_ = outer;
        ++sequence_;
    }

    void collect_events(const StatementList& nodes) {
        for (const Statement& node : nodes) {
            for (const Instruction& instruction : node.instructions) {
                if (!is_access_chain(instruction))
                    add_event(&instruction, 0, instruction.op == spv::OpVariable ? 0 : instruction.id, &instruction);
            }
            if (node.value != 0) add_event(nullptr, node.value, 0, node.terminator);
            if (node.kind == Kind::Exit) add_event(node.terminator, 0, 0, node.terminator);
            if (node.kind == Kind::LoopTest) ++sequence_;
            for (const StatementList& body : node.bodies) collect_nested_events(body, node);
            if (node.result != 0) add_event(nullptr, 0, node.result, &index_[node.result]);
        }
    }

    template <typename Visit>
    void visit_pointer(Id id, Access access, const Visit& visit) const {
        for (; is_access_chain(index_[id]); id = index_[id][0]) {
            for (const Id index : std::span(index_[id].operands).subspan(1)) visit(index, Access::Read);
            if (access == Access::Store) access = Access::Modify;
        }
        visit(id, access);
    }

    template <typename Visit>
    void for_each_access(const Event& event, const Visit& visit) const {
        if (event.used_id != 0) visit(event.used_id, Access::Read);
        if (event.instruction == nullptr) return;
        const Instruction& instruction = *event.instruction;
        const std::vector<Id> operands = get_value_operands(index_, instruction);
        // In reverse order, because a store reads its value before it writes its pointer.
        for (size_t i = operands.size(); i-- > 0;) {
            if (index_.find_definition(operands[i]) == nullptr)
                throw BackendError(describe_instruction(instruction), instruction.line);
            const bool is_copied = instruction.op == spv::OpLoad ||
                                   (instruction.op == spv::OpFunctionCall &&
                                    usages_.is_by_value(index_.get_function(instruction[0]).get_parameters()[i].id));
            const Access write = instruction.op == spv::OpStore ? Access::Store : Access::Modify;
            visit_pointer(operands[i], is_copied || !index_.is_pointer(operands[i]) ? Access::Read : write, visit);
        }
    }

    void count_access(Id id, Access access) {
        Usage& usage = usages_.usages_[id];
        if (access != Access::Store) ++usage.read_count;
        if (access != Access::Read) usage.write_count += access == Access::Store ? 1 : 2;
        if (!is_entry_ && index_.module.find_global(id) != nullptr) usages_.used_outside_entry_.insert(id);
    }

    void record_scope(Id id, Access access, const Event& event) {
        if (index_.module.find_global(id) != nullptr) return;
        Usage& usage = usages_.usages_[id];
        const auto [definition, is_first] = definitions_.try_emplace(id, &event);
        if (is_first) usage.escapes = access != Access::Store;
        const Statement* loop = nullptr;
        size_t scope = event.scope;
        for (; scope > definition->second->scope; scope = scopes_[scope].parent) loop = scopes_[scope].loop;
        usage.escapes |= scope != definition->second->scope;
        usage.is_used_later |= event.sequence != definition->second->sequence;
        usage.only_in_loop = loop;
    }

    UsageAnalysis& usages_;
    const ModuleIndex& index_;
    bool is_entry_;
    std::vector<Scope> scopes_{{0, nullptr}};
    size_t scope_ = 0;
    size_t sequence_ = 0;
    std::vector<Event> events_;
    std::set<std::pair<const void*, Id>> seen_;
    std::unordered_map<Id, const Event*> definitions_;
};

UsageAnalysis::UsageAnalysis(const ModuleIndex& index) : index_(index), usages_(index.module.get_id_bound()) {
    visit_function(index.module.get_entry_point()[1], 0);
    std::ranges::reverse(functions_);
    for (const Id function : functions_) FunctionScanner(*this, function);
}

void UsageAnalysis::visit_function(Id function, size_t depth) {
    if (bodies_.contains(function)) return;
    const spirv::Function& definition = index_.get_function(function);
    if (depth > limits::shader_nesting)
        throw BackendError(fmt::format("function calls nested more than {} levels deep", limits::shader_nesting),
                           get_last_line(definition));
    bodies_[function] = structurize_function(index_, function);
    const spirv::InstructionRange<const spirv::Function> code{{&definition, 1}};
    std::set<Id> loaded;
    for (const Instruction& instruction : code) {
        if (instruction.op == spv::OpLoad) loaded.insert(index_.get_root(instruction[0]));
        if (instruction.op == spv::OpFunctionCall) visit_function(instruction[0], depth + 1);
    }
    for (const Instruction& instruction : code) {
        for (size_t i = 1; instruction.op == spv::OpFunctionCall && i < instruction.operands.size(); ++i) {
            if (loaded.contains(instruction[i]) &&
                index_.get_storage_class(instruction[i]) == spv::StorageClassFunction)
                by_reference_.insert(index_.get_function(instruction[0]).get_parameters()[i - 1].id);
        }
    }
    // A store through a parameter is a side effect only if a caller loads the argument; see has_side_effects.
    const bool has_side_effect = std::ranges::any_of(code, [&](const Instruction& instruction) {
        if (instruction.op == spv::OpStore)
            return index_.get_storage_class(instruction[0]) != spv::StorageClassFunction;
        return instruction.op == spv::OpFunctionCall ? side_effect_functions_.contains(instruction[0])
                                                     : has_side_effects(instruction);
    });
    if (has_side_effect) side_effect_functions_.insert(function);
    functions_.push_back(function);
}

bool UsageAnalysis::has_side_effects(const Instruction& instruction) const {
    switch (instruction.op) {
        case spv::OpFunctionCall:
            return side_effect_functions_.contains(instruction[0]) ||
                   std::ranges::any_of(index_.get_function(instruction[0]).get_parameters(),
                                       [&](const Instruction& parameter) { return !is_by_value(parameter.id); });
        case spv::OpExtInst: return has_output_pointer(instruction);
        case spv::OpStore:
        case spv::OpKill:
        case spv::OpTerminateInvocation:
        case spv::OpDemoteToHelperInvocation:
        case spv::OpImageWrite:
        case spv::OpControlBarrier:
        case spv::OpMemoryBarrier: return true;
        default: return is_atomic(instruction.op);
    }
}

}  // namespace lampc::wgsl

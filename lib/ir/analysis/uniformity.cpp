#include "ir/analysis/uniformity.h"

#include <algorithm>
#include <utility>

#include "ir/opcodes.h"

namespace lampc::spirv {

Uniformity::Uniformity(const DefUse& def_use, UniformityRules rules,
                       const std::function<bool(const Instruction& variable)>& is_varying_global)
    : def_use_(def_use), rules_(rules), varying_(def_use.module.get_id_bound()), divergent_(varying_.size()) {
    for (const Instruction& global : def_use.module.get_globals()) {
        if (global.op == spv::OpVariable) varying_[global.id] = is_varying_global(global);
    }
    std::vector<std::pair<ControlFlowGraph, ConstructTree>> functions;
    for (const Function& function : def_use.module.functions) {
        ControlFlowGraph graph(function);
        ConstructTree constructs(graph);
        functions.emplace_back(std::move(graph), std::move(constructs));
        for (const Instruction& parameter : function.get_parameters())
            varying_[parameter.id] = rules == UniformityRules::Fxc;
    }
    while (std::exchange(has_changed_, false)) {
        for (const auto& [graph, constructs] : functions) {
            for (size_t index = 0; index < graph.function.blocks.size(); ++index) {
                const BasicBlock& block = graph.function.blocks[index];
                for (const Instruction& instruction : block.instructions)
                    visit_instruction(instruction, graph.function, block);
                visit_branch(graph, constructs, index);
            }
        }
    }
}

bool Uniformity::is_divergent(const BasicBlock& block) const {
    return divergent_[block.label] || (block.is_loop_header() && varying_[(*block.find_merge())[0]]);
}

void Uniformity::mark(std::vector<bool>& flags, Id id, bool condition) {
    if (!condition || flags[id]) return;
    flags[id] = true;
    has_changed_ = true;
}

void Uniformity::visit_branch(const ControlFlowGraph& graph, const ConstructTree& constructs, size_t index) {
    const BasicBlock& block = graph.function.blocks[index];
    const Instruction& terminator = block.get_terminator();
    const Construct* innermost = constructs.find_innermost(index);
    const bool has_varying_condition =
        (terminator.op == spv::OpBranchConditional || terminator.op == spv::OpSwitch) && varying_[terminator[0]];
    bool diverges = divergent_[block.label] || has_varying_condition;
    if (block.find_merge() != nullptr) {
        // Invocations reconverge at the merge block.
        mark(divergent_, innermost->merge, divergent_[block.label]);
        mark(varying_, innermost->merge, has_varying_condition);
        diverges |= varying_[innermost->merge];
        if (block.is_loop_header() && innermost->continue_target != block.label)
            mark(divergent_, innermost->continue_target, diverges);
    }
    if (!diverges) return;
    if (graph.get_successors(index).empty() && terminator.op != spv::OpUnreachable) visit_exit(innermost, nullptr);
    for (const size_t successor : graph.get_successors(index)) {
        const Id label = graph.function.blocks[successor].label;
        // FXC ignores divergence that starts outside the construct that the branch exits.
        bool is_divergent_exit = has_varying_condition || rules_ != UniformityRules::Fxc;
        const Construct* target = innermost;
        for (; target != nullptr; target = target->parent) {
            is_divergent_exit |= varying_[target->merge];
            if (label == target->merge || label == target->continue_target || label == target->header) break;
        }
        if (target == nullptr) mark(divergent_, label);
        if (target != nullptr && is_divergent_exit) visit_exit(innermost, target);
    }
}

// Only some invocations branch to the merge block, continue target or header of `target`, or return if it is null.
void Uniformity::visit_exit(const Construct* innermost, const Construct* target) {
    for (const Construct* construct = innermost; construct != nullptr; construct = construct->parent) {
        mark(varying_, construct->merge, rules_ == UniformityRules::Fxc || construct->kind == Construct::Kind::Loop);
        if (construct == target) return;
        mark(divergent_, construct->merge);
    }
}

void Uniformity::visit_call(const Instruction& call, bool is_in_divergent_block) {
    const Function& callee = def_use_.get_function(call[0]);
    mark(divergent_, callee.blocks[0].label, is_in_divergent_block);
    if (rules_ == UniformityRules::Fxc) return mark(varying_, call.id);
    const auto is_load = [](const Instruction* user) { return user->op == spv::OpLoad; };
    for (size_t i = 1; i < call.operands.size(); ++i) {
        const Id parameter = callee.signature[i].id;
        mark(varying_, parameter, varying_[call[i]]);
        // glslang passes each argument in a local variable, and loads it afterwards if the parameter is an output.
        if (varying_[parameter] && def_use_.find_local_definition(call[i]) != nullptr)
            mark(varying_, call[i], std::ranges::any_of(def_use_.get_users(call[i]), is_load));
    }
}

void Uniformity::visit_instruction(const Instruction& instruction, const Function& function, const BasicBlock& block) {
    const spv::Op op = instruction.op;
    const bool is_fxc = rules_ == UniformityRules::Fxc;
    const bool is_in_divergent_block = is_divergent(block);
    if (op == spv::OpVariable || (is_fxc && op == spv::OpArrayLength)) return;
    if (op == spv::OpFunctionCall) visit_call(instruction, is_in_divergent_block);

    bool varies = is_atomic(op) || (op == spv::OpPhi && varying_[block.label]);
    // The odd operands of a phi are labels.
    for (size_t i = 0; i < instruction.operands.size(); i += op == spv::OpPhi && !is_fxc ? 2 : 1)
        varies |= instruction[i] < varying_.size() && varying_[instruction[i]] && is_id_operand(instruction, i);
    if (instruction.id != 0) mark(varying_, instruction.id, varies || (is_in_divergent_block && !is_fxc));
    if (!varies && !is_in_divergent_block) return;
    if (op == spv::OpReturnValue) mark(varying_, function.get_id());
    if (op == spv::OpStore) mark(varying_, def_use_.get_root(instruction[0]));
    if (has_output_pointer(instruction)) mark(varying_, def_use_.get_root(instruction[3]));
}

}  // namespace lampc::spirv

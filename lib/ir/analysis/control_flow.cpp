#include "ir/analysis/control_flow.h"

#include <algorithm>
#include <utility>

namespace lampc::spirv {

ControlFlowGraph::ControlFlowGraph(const Function& function) : function(function), successors_(function.blocks.size()) {
    for (size_t block = 0; block < function.blocks.size(); ++block) indices_[function.blocks[block].label] = block;
    for (size_t block = 0; block < function.blocks.size(); ++block) {
        const Instruction& terminator = function.blocks[block].get_terminator();
        const auto add_edge = [&](size_t operand) { successors_[block].push_back(get_index(terminator[operand])); };
        if (terminator.op == spv::OpBranch) add_edge(0);
        for (size_t i = 1; terminator.op == spv::OpBranchConditional && i <= 2; ++i) add_edge(i);
        // The default label is followed by a 32-bit literal and a label for each case.
        for (size_t i = 1; terminator.op == spv::OpSwitch && i < terminator.operands.size(); i += 2) add_edge(i);
    }
}

// The algorithm of Cooper, Harvey and Kennedy. Every block follows its dominators in layout order, and the back edges
// of structured control flow do not affect dominance, so block indices serve as the ordering.
DominatorTree::DominatorTree(const ControlFlowGraph& graph) : dominators_(graph.function.blocks.size(), no_block) {
    if (dominators_.empty()) return;
    dominators_[0] = 0;
    bool has_changed = true;
    const auto add_edge = [&](size_t source, size_t target) {
        size_t common = dominators_[target] == no_block ? source : dominators_[target];
        while (source != common) {
            size_t& later = source > common ? source : common;
            later = dominators_[later];
        }
        // An edge to an earlier block cannot be the first path to it.
        if (common >= target || common == dominators_[target]) return;
        dominators_[target] = common;
        has_changed = true;
    };
    while (std::exchange(has_changed, false)) {
        for (size_t block = 0; block < dominators_.size(); ++block) {
            if (dominators_[block] == no_block) continue;
            if (const Instruction* merge = graph.function.blocks[block].find_merge()) {
                add_edge(block, graph.get_index((*merge)[0]));
                if (merge->op == spv::OpLoopMerge) add_edge(block, graph.get_index((*merge)[1]));
            }
            for (const size_t successor : graph.get_successors(block)) add_edge(block, successor);
        }
    }
}

ConstructTree::ConstructTree(const ControlFlowGraph& graph) : innermost_(graph.function.blocks.size()) {
    const std::vector<BasicBlock>& blocks = graph.function.blocks;
    const DominatorTree dominators(graph);
    // Pointers to the elements must stay valid.
    constructs_.reserve(std::ranges::count_if(blocks, [](const BasicBlock& b) { return b.find_merge() != nullptr; }));
    for (size_t index = 0; index < blocks.size(); ++index) {
        const BasicBlock& block = blocks[index];
        const size_t dominator = dominators.get_immediate_dominator(index);
        const Construct* parent = dominator != no_block ? innermost_[dominator] : nullptr;
        if (parent != nullptr && parent->merge == block.label) parent = parent->parent;
        innermost_[index] = parent;

        const Instruction* merge = block.find_merge();
        if (merge == nullptr) continue;
        const bool is_loop = merge->op == spv::OpLoopMerge;
        const Construct::Kind kind = is_loop                                      ? Construct::Kind::Loop
                                     : block.get_terminator().op == spv::OpSwitch ? Construct::Kind::Switch
                                                                                  : Construct::Kind::Selection;
        constructs_.push_back({kind, block.label, (*merge)[0], is_loop ? (*merge)[1] : 0, parent,
                               (parent != nullptr ? parent->depth : 0) + 1,
                               (parent != nullptr ? parent->loop_depth : 0) + (is_loop ? 1 : 0)});
        innermost_[index] = &constructs_.back();
    }
}

const Construct* ConstructTree::find_loop(size_t block) const {
    const Construct* construct = innermost_[block];
    while (construct != nullptr && construct->kind != Construct::Kind::Loop) construct = construct->parent;
    return construct;
}

}  // namespace lampc::spirv

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "ir/function.h"

// Control-flow analyses of one function. They identify a block by its index in `Function::blocks`.
namespace lampc::spirv {

constexpr size_t no_block = SIZE_MAX;

// Valid until the blocks or the terminators of the function change.
class ControlFlowGraph {
public:
    explicit ControlFlowGraph(const Function& function);

    const Function& function;

    size_t get_index(Id label) const { return indices_.at(label); }
    const BasicBlock& get_block(Id label) const { return function.blocks[get_index(label)]; }
    // The branch targets in operand order. A block that is a target several times is repeated.
    std::span<const size_t> get_successors(size_t block) const { return successors_[block]; }

private:
    std::unordered_map<Id, size_t> indices_;
    std::vector<std::vector<size_t>> successors_;
};

// Structural dominance, as the SPIR-V specification defines it: a header also has an edge to its merge block and to its
// continue target, so those have a dominator even if no branch reaches them.
class DominatorTree {
public:
    explicit DominatorTree(const ControlFlowGraph& graph);

    // Returns `no_block` for the entry block and for an unreachable block.
    size_t get_immediate_dominator(size_t block) const { return block == 0 ? no_block : dominators_[block]; }

private:
    std::vector<size_t> dominators_;
};

// A selection, a switch or a loop: the blocks that its header dominates and its merge block does not.
struct Construct {
    enum class Kind : uint8_t { Selection, Switch, Loop };

    Kind kind;
    // Labels. `continue_target` is 0 unless the construct is a loop.
    Id header;
    Id merge;
    Id continue_target;
    const Construct* parent;
    // The number of constructs, and of loops, that enclose the header, including this one.
    uint32_t depth;
    uint32_t loop_depth;
};

// The nesting of a function's constructs. It holds no reference to the function or to the graph.
class ConstructTree {
public:
    explicit ConstructTree(const ControlFlowGraph& graph);
    ConstructTree(ConstructTree&&) = default;
    ConstructTree& operator=(ConstructTree&&) = default;

    // In the layout order of their headers.
    const std::vector<Construct>& get_constructs() const { return constructs_; }
    // The innermost construct, or loop, that contains `block`, or null. A header belongs to its own construct.
    const Construct* find_innermost(size_t block) const { return innermost_[block]; }
    const Construct* find_loop(size_t block) const;

private:
    std::vector<Construct> constructs_;
    std::vector<const Construct*> innermost_;
};

}  // namespace lampc::spirv

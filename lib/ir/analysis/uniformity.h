#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "ir/analysis/control_flow.h"
#include "ir/analysis/def_use.h"
#include "ir/function.h"

namespace lampc::spirv {

// The compiler whose uniformity check the analysis predicts.
enum class UniformityRules : uint8_t {
    // A divergent break or return makes all of each construct that it exits divergent. Parameters and call results
    // always vary, and so does a phi with an edge from the merge block of a divergent construct. The length of a
    // runtime array is uniform.
    Fxc,
    // A divergent break or return affects only the code after it and the loops that it exits. Every value that is
    // computed in divergent control flow varies. A parameter or a result varies if it does so in any call.
    Wgsl,
};

// Finds the values that may differ between the invocations of a workgroup (varying), and the blocks that only some
// invocations may execute (divergent). A variable that varies anywhere varies everywhere.
class Uniformity {
public:
    // `is_varying_global` returns whether a global OpVariable can hold varying data before any store to it.
    Uniformity(const DefUse& def_use, UniformityRules rules,
               const std::function<bool(const Instruction& variable)>& is_varying_global);

    // For a pointer, whether its address or its pointee varies.
    bool is_varying(Id value) const { return varying_[value]; }
    bool is_divergent(const BasicBlock& block) const;
    // Ignores back edges: all invocations execute the first iteration of a do-while loop with a varying condition.
    bool is_divergent_on_entry(const BasicBlock& block) const { return divergent_[block.label]; }

private:
    void mark(std::vector<bool>& flags, Id id, bool condition = true);
    void visit_branch(const ControlFlowGraph& graph, const ConstructTree& constructs, size_t index);
    void visit_exit(const Construct* innermost, const Construct* target);
    void visit_call(const Instruction& call, bool is_in_divergent_block);
    void visit_instruction(const Instruction& instruction, const Function& function, const BasicBlock& block);

    const DefUse& def_use_;
    UniformityRules rules_;
    // Indexed by id. For a function, whether its result varies. For a merge label, whether its construct is divergent.
    std::vector<bool> varying_;
    // Indexed by label: whether control flow is divergent on entry to the block, ignoring back edges.
    std::vector<bool> divergent_;
    bool has_changed_ = true;
};

}  // namespace lampc::spirv

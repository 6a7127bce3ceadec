#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ir/analysis/def_use.h"
#include "ir/function.h"

namespace lampc::spirv {

// The values that a compiler could derive for a 32-bit integer by folding constants and unrolling loops. The default
// is any signed or unsigned value.
struct ValueRange {
    int64_t low = INT32_MIN;
    int64_t high = UINT32_MAX;
    // The value depends on an input or a resource, so a compiler can derive none.
    bool is_dynamic = false;

    // Whether every derivable value is in [`first`, `last`].
    bool is_within(int64_t first, int64_t last) const { return is_dynamic || (low >= first && high <= last); }
};

// Interval analysis of a module in SSA form, where a loop counter is a phi. A value that is loaded from a local
// variable has the default range.
class ValueRanges {
public:
    explicit ValueRanges(const DefUse& def_use);

    // The range of `value` as an operand of an instruction in `block`.
    ValueRange get_range(Id value, const BasicBlock& block) const;

private:
    // What a loop's exit test implies for a phi in the blocks after `test` and before `end`, which may be null.
    struct Refinement {
        ValueRange range;
        const BasicBlock* test;
        const BasicBlock* end;
    };

    ValueRange evaluate_global(const Instruction& global) const;
    ValueRange evaluate_instruction(const Instruction& instruction, const BasicBlock& block) const;
    ValueRange evaluate_counter(const Instruction& phi, const Instruction& comparison, const BasicBlock& block) const;
    void refine_phis(const BasicBlock& header, const BasicBlock& test, const BasicBlock& merge);

    const DefUse& def_use_;
    // Indexed by id.
    std::vector<ValueRange> ranges_;
    std::unordered_map<Id, Refinement> refinements_;
};

}  // namespace lampc::spirv

#include "ir/analysis/value_ranges.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>

#include "ir/analysis/control_flow.h"
#include "ir/opcodes.h"

namespace lampc::spirv {
namespace {

// Returns the default range if a bound overflows a signed 32-bit integer.
ValueRange make_range(std::initializer_list<int64_t> bounds) {
    const ValueRange range{std::min(bounds), std::max(bounds)};
    return range.is_within(INT32_MIN, INT32_MAX) ? range : ValueRange();
}

}  // namespace

ValueRanges::ValueRanges(const DefUse& def_use) : def_use_(def_use), ranges_(def_use.module.get_id_bound()) {
    for (const Instruction& global : def_use.module.get_globals()) ranges_[global.id] = evaluate_global(global);
    for (const Function& function : def_use.module.functions) {
        const ControlFlowGraph graph(function);
        // The header of the last loop, until the loop's first conditional branch.
        const BasicBlock* header = nullptr;
        for (const BasicBlock& block : function.blocks) {
            for (const Instruction& instruction : block.instructions) {
                if (instruction.type != 0 && instruction.op != spv::OpVariable)
                    ranges_[instruction.id] = evaluate_instruction(instruction, block);
            }
            if (block.is_loop_header()) header = &block;
            if (header == nullptr || block.get_terminator().op != spv::OpBranchConditional) continue;
            const Id merge = (*header->find_merge())[0];
            if (block.get_terminator()[2] == merge) refine_phis(*header, block, graph.get_block(merge));
            header = nullptr;
        }
    }
}

ValueRange ValueRanges::get_range(Id value, const BasicBlock& block) const {
    if (const auto entry = refinements_.find(value); entry != refinements_.end()) {
        const auto& [range, test, end] = entry->second;
        if (&block > test && (end == nullptr || &block < end)) return range;
    }
    return value < ranges_.size() ? ranges_[value] : ValueRange();
}

ValueRange ValueRanges::evaluate_global(const Instruction& global) const {
    const Module& module = def_use_.module;
    if (global.op == spv::OpVariable)
        return {.is_dynamic = global[0] != spv::StorageClassPrivate && global[0] != spv::StorageClassOutput};
    if (global.op == spv::OpConstantComposite) {
        ValueRange range = ranges_[global[0]];
        for (const Id element : global.operands)
            range = make_range({range.low, range.high, ranges_[element].low, ranges_[element].high});
        return range;
    }
    const std::optional<uint32_t> bits = module.get_constant_int(global.id);
    if (!bits || module[global.type].op != spv::OpTypeInt) return {};
    return make_range({module[global.type][1] != 0 ? int64_t{static_cast<int32_t>(*bits)} : *bits});
}

ValueRange ValueRanges::evaluate_instruction(const Instruction& instruction, const BasicBlock& block) const {
    const std::span<const Id> inputs = get_input_operands(instruction);
    if (std::ranges::any_of(inputs, [&](Id id) { return get_range(id, block).is_dynamic; }))
        return {.is_dynamic = true};
    if (instruction.op == spv::OpBitcast) return get_range(inputs[0], block);
    if (instruction.op != spv::OpIAdd && instruction.op != spv::OpISub && instruction.op != spv::OpIMul) return {};
    const ValueRange a = get_range(inputs[0], block);
    const ValueRange b = get_range(inputs[1], block);
    if (!a.is_within(INT32_MIN, INT32_MAX) || !b.is_within(INT32_MIN, INT32_MAX)) return {};
    if (instruction.op == spv::OpIAdd) return make_range({a.low + b.low, a.high + b.high});
    if (instruction.op == spv::OpISub) return make_range({a.low - b.high, a.high - b.low});
    return make_range({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
}

// The range of a phi that changes by a constant in each iteration, while `comparison` with a bound is true.
ValueRange ValueRanges::evaluate_counter(const Instruction& phi, const Instruction& comparison,
                                         const BasicBlock& block) const {
    const spv::Op op = comparison.op;
    const Instruction* next = phi.operands.size() == 4 ? def_use_.find_local_definition(phi[2]) : nullptr;
    if (op < spv::OpUGreaterThan || op > spv::OpSLessThanEqual || next == nullptr ||
        (next->op != spv::OpIAdd && next->op != spv::OpISub) || (*next)[0] != phi.id)
        return {};
    const ValueRange amount = get_range((*next)[1], block);
    if (amount.low != amount.high) return {};
    const int64_t step = next->op == spv::OpIAdd ? amount.low : -amount.low;
    const ValueRange start = get_range(phi[0], block);
    const ValueRange bound = get_range(comparison[1], block);
    const bool is_less = op == spv::OpSLessThan || op == spv::OpULessThan;
    const bool is_greater = op == spv::OpSGreaterThan || (op == spv::OpUGreaterThan && step == -1);
    if (step > 0 && (is_less || op == spv::OpSLessThanEqual || op == spv::OpULessThanEqual)) {
        const int64_t last = bound.high - (is_less ? 1 : 0);
        return make_range({start.low, start.low == start.high ? last - (last - start.low) % step : last});
    }
    if (step < 0 && (is_greater || op == spv::OpSGreaterThanEqual))
        return make_range({bound.low + (is_greater ? 1 : 0), start.high});
    return {};
}

// The terminator of `test` exits the loop of `header` if its condition is false.
void ValueRanges::refine_phis(const BasicBlock& header, const BasicBlock& test, const BasicBlock& merge) {
    const Id condition = test.get_terminator()[0];
    const bool is_dynamic = get_range(condition, test).is_dynamic;
    const Instruction* comparison = def_use_.find_local_definition(condition);
    for (const Instruction& phi : header.instructions) {
        if (phi.op != spv::OpPhi) break;
        if (is_dynamic) {
            refinements_[phi.id] = {{.is_dynamic = true}, &test, nullptr};
        } else if (comparison != nullptr && comparison->operands.size() == 2 && (*comparison)[0] == phi.id) {
            refinements_[phi.id] = {evaluate_counter(phi, *comparison, test), &test, &merge};
        }
    }
}

}  // namespace lampc::spirv

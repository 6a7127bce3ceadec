#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <utility>

#include "ir/analysis/control_flow.h"
#include "ir/passes/passes.h"

namespace lampc::spirv {
namespace {

bool branches_to(const BasicBlock& block, Id label) {
    return block.get_terminator().op == spv::OpBranch && block.get_terminator()[0] == label;
}

// Makes the switch in `blocks` exit to `new_merge`, with `flag` set if it branched to `continue_target`.
void redirect_exits(Module& module, std::span<BasicBlock> blocks, Id new_merge, Id continue_target, Id flag) {
    const auto store_flag = [&](BasicBlock& block, spv::Op value) {
        const Id constant = module.intern_global(value, module.intern_global(spv::OpTypeBool, 0, {}), {});
        const auto position = block.instructions.begin() + std::ssize(block.get_body());
        block.instructions.insert(position, {.op = spv::OpStore, .operands = {flag, constant}, .line = position->line});
    };
    const Id old_merge = std::exchange(blocks[0].find_merge()->operands[0], new_merge);
    store_flag(blocks[0], spv::OpConstantFalse);
    for (BasicBlock& block : blocks) {
        const bool continues = branches_to(block, continue_target);
        if (continues) store_flag(block, spv::OpConstantTrue);
        Instruction& terminator = block.get_terminator();
        if (continues || branches_to(block, old_merge)) terminator.operands = {new_merge};
        // The default label is followed by a literal and a label for each case.
        for (size_t i = 1; terminator.op == spv::OpSwitch && i < terminator.operands.size(); i += 2) {
            if (terminator[i] == old_merge) terminator.operands[i] = new_merge;
        }
    }
}

void hoist_continues(Module& module, Function& function, size_t header_index, Id continue_target) {
    const auto header = function.blocks.begin() + static_cast<std::ptrdiff_t>(header_index);
    const Id old_merge = (*header->find_merge())[0];
    const auto end = std::ranges::find(header, function.blocks.end(), old_merge, &BasicBlock::label);
    if (std::none_of(header, end, [&](const BasicBlock& block) { return branches_to(block, continue_target); })) return;

    const Id bool_type = module.intern_global(spv::OpTypeBool, 0, {});
    const Id pointer_type = module.intern_global(spv::OpTypePointer, 0, {spv::StorageClassFunction, bool_type});
    const Id flag = module.allocate_id();
    const Id new_merge = module.allocate_id();
    std::vector<Instruction>& entry = function.blocks[0].instructions;
    entry.insert(entry.begin(), {spv::OpVariable, pointer_type, flag, {spv::StorageClassFunction}});
    redirect_exits(module, {header, end}, new_merge, continue_target, flag);

    const Id condition = module.allocate_id();
    const Id continue_label = module.allocate_id();
    const BasicBlock test{new_merge,
                          {{spv::OpLoad, bool_type, condition, {flag}},
                           {.op = spv::OpSelectionMerge, .operands = {old_merge, spv::SelectionControlMaskNone}},
                           {.op = spv::OpBranchConditional, .operands = {condition, continue_label, old_merge}}}};
    function.blocks.insert(end, {test, {continue_label, {{.op = spv::OpBranch, .operands = {continue_target}}}}});
}

}  // namespace

void hoist_switch_continues(Module& module) {
    const auto is_switch = [](const BasicBlock& block) { return block.get_terminator().op == spv::OpSwitch; };
    for (auto function = module.functions.rbegin(); function != module.functions.rend(); ++function) {
        if (std::ranges::none_of(function->blocks, is_switch)) continue;
        const ConstructTree constructs{ControlFlowGraph(*function)};
        // In reverse, so that the `continue` hoisted from an inner switch is then hoisted from the outer one. New
        // blocks are inserted after `index`, so the tree stays valid for the remaining blocks.
        for (size_t index = function->blocks.size(); index-- > 0;) {
            const Construct* loop = is_switch(function->blocks[index]) ? constructs.find_loop(index) : nullptr;
            if (loop != nullptr) hoist_continues(module, *function, index, loop->continue_target);
        }
    }
}

}  // namespace lampc::spirv

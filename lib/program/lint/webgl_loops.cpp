#include <algorithm>
#include <unordered_map>

#include "program/lint/lints.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::BasicBlock;
using spirv::Id;
using spirv::Instruction;

bool is_store_to(const Instruction& instruction, Id variable) {
    return instruction.op == spv::OpStore && instruction[0] == variable;
}

// Whether `block` has `size` instructions, and starts with a load and a binary operation on it and a constant.
bool is_constant_operation(const spirv::Module& module, const BasicBlock& block, size_t size) {
    const std::vector<Instruction>& code = block.instructions;
    return code.size() == size && code[0].op == spv::OpLoad && code[1].id != 0 && code[1].operands.size() == 2 &&
           code[1][0] == code[0].id && module.find_global(code[1][1]) != nullptr;
}

// Matches glslang's layout of `for (i = constant; i < constant; i += constant)`, with `i` unchanged in the body.
// `blocks` starts at the loop header. `stored_values` maps each variable to its last store before the loop.
bool is_counted_loop(const spirv::Module& module, std::span<const BasicBlock> blocks,
                     const std::unordered_map<Id, Id>& stored_values) {
    const Instruction& merge = *blocks[0].find_merge();
    const Instruction& branch = blocks[1].get_terminator();
    if (!is_constant_operation(module, blocks[1], 3) || branch.op != spv::OpBranchConditional || branch[2] != merge[0])
        return false;

    const Id counter = blocks[1].instructions[0][0];
    const auto initial_value = stored_values.find(counter);
    const auto step = std::ranges::find(blocks, merge[1], &BasicBlock::label);
    const auto writes_counter = [&](const BasicBlock& block) {
        return std::ranges::any_of(block.instructions, [&](const Instruction& i) { return is_store_to(i, counter); });
    };
    return initial_value != stored_values.end() && module.find_global(initial_value->second) != nullptr &&
           is_constant_operation(module, *step, 4) && is_store_to(step->instructions[2], counter) &&
           step->get_terminator().op == spv::OpBranch && std::none_of(blocks.begin(), step, writes_counter);
}

void check_stage_loops(const LinkedStage& stage, Diagnostics& diagnostics) {
    const spirv::Module module(stage.compiled->module);
    std::unordered_map<Id, Id> stored_values;
    for (const spirv::Function& function : module.functions) {
        for (std::span blocks = function.blocks; !blocks.empty(); blocks = blocks.subspan(1)) {
            for (const Instruction& store : blocks[0].instructions) {
                if (store.op == spv::OpStore) stored_values[store[0]] = store[1];
            }
            if (!blocks[0].is_loop_header() || is_counted_loop(module, blocks, stored_values)) continue;
            stage.get_source()
                ->report(Code::WebglLoop, blocks[0].find_merge()->line,
                         "WebGL 1 rejects this loop; lampc rewrites it, but Defold's shader compiler does not",
                         diagnostics)
                .add_note({}, "write 'for (int i = 0; i < CONSTANT; ++i)', and exit early with 'break'");
        }
    }
}

}  // namespace

void check_webgl_loops(const LintContext& context, Diagnostics& diagnostics) {
    if (!context.material.requires_webgl1_loops || !contains(context.project.targets, Target{Language::Essl, 100}))
        return;
    for (const LinkedStage& stage : context.program.stages) {
        if (stage.get_stage() != Stage::Compute) check_stage_loops(stage, diagnostics);
    }
}

}  // namespace lampc

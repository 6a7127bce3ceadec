
#include <algorithm>
#include <set>

#include "backend/common/passes.h"
#include "backend/hlsl/passes.h"
#include "ir/analysis/control_flow.h"

namespace lampc {
namespace {

using spirv::Instruction;

// A callee is assumed to use derivatives.
bool uses_derivatives(const Instruction& instruction) {
    const spv::Op op = instruction.op;
    return op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleDrefImplicitLod ||
           op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjDrefImplicitLod ||
           op == spv::OpImageQueryLod || op == spv::OpFunctionCall || (op >= spv::OpDPdx && op <= spv::OpFwidthCoarse);
}

// FXC unrolls a loop that uses derivatives unless it has [loop], and fails on any loop that it cannot unroll.
void disable_loop_unrolling(spirv::CopyOnWriteModule& module) {
    constexpr uint32_t dont_unroll = spv::LoopControlDontUnrollMask;
    for (size_t f = 0; f < module->functions.size(); ++f) {
        const spirv::Function& function = module->functions[f];
        if (std::ranges::none_of(function.blocks, &spirv::BasicBlock::is_loop_header)) continue;
        const spirv::ConstructTree constructs((spirv::ControlFlowGraph(function)));
        std::set<spirv::Id> headers_with_derivatives;
        for (size_t b = 0; b < function.blocks.size(); ++b) {
            if (std::ranges::none_of(function.blocks[b].instructions, uses_derivatives)) continue;
            for (const auto* construct = constructs.find_innermost(b); construct != nullptr;
                 construct = construct->parent)
                headers_with_derivatives.insert(construct->header);
        }
        for (size_t b = 0; b < function.blocks.size(); ++b) {
            const spirv::BasicBlock& header = function.blocks[b];
            if (!header.is_loop_header()) continue;
            const Instruction& loop = *header.find_merge();
            const uint32_t control =
                headers_with_derivatives.contains(header.label) ? dont_unroll : loop[2] & dont_unroll;
            if (control != loop[2])
                module.get_mutable().functions[f].blocks[b].find_merge()->operands = {loop[0], loop[1], control};
        }
    }
}

// Conservative depth is only an optimization, and Direct3D restricts it to certain interpolation modes.
void remove_conservative_depth(spirv::CopyOnWriteModule& module) {
    const auto is_conservative_depth = [](const Instruction& mode) {
        return mode.op == spv::OpExecutionMode &&
               (mode[1] == spv::ExecutionModeDepthGreater || mode[1] == spv::ExecutionModeDepthLess);
    };
    if (std::ranges::any_of(module->preamble, is_conservative_depth))
        std::erase_if(module.get_mutable().preamble, is_conservative_depth);
}

// In HLSL, `discard` does not terminate a function, so a non-void function must still return a value.
void add_returns_after_discards(spirv::CopyOnWriteModule& module) {
    for (size_t f = 0; f < module->functions.size(); ++f) {
        const spirv::Id result_type = module->functions[f].get_return_type();
        if ((*module)[result_type].op == spv::OpTypeVoid) continue;
        for (size_t b = 0; b < module->functions[f].blocks.size(); ++b) {
            if (module->functions[f].blocks[b].get_terminator().op != spv::OpKill) continue;
            spirv::Module& result = module.get_mutable();
            result.add_capability(spv::CapabilityDemoteToHelperInvocation);
            result.add_extension("SPV_EXT_demote_to_helper_invocation");
            spirv::BasicBlock& block = result.functions[f].blocks[b];
            block.get_terminator().op = spv::OpDemoteToHelperInvocation;
            block.instructions.push_back(
                {.op = spv::OpReturnValue, .operands = {result.intern_global(spv::OpConstantNull, result_type, {})}});
        }
    }
}

// FXC rejects reads of uninitialized values, such as a partially assigned vector.
void zero_undefined_values(spirv::CopyOnWriteModule& module) {
    const auto is_undefined = [&](const Instruction& value) {
        return value.op == spv::OpUndef && (*module)[value.type].op <= spv::OpTypeMatrix;
    };
    if (std::ranges::none_of(module->get_globals(), is_undefined) &&
        std::ranges::none_of(module->get_instructions(), is_undefined))
        return;
    spirv::Module& result = module.get_mutable();
    for (const Instruction& global : result.get_globals()) {
        if (is_undefined(global)) result.get_mutable_global(global.id).op = spv::OpConstantNull;
    }
    for (Instruction& value : result.get_instructions()) {
        if (!is_undefined(value)) continue;
        value.op = spv::OpCopyObject;
        value.operands = {result.intern_global(spv::OpConstantNull, value.type, {})};
    }
}

}  // namespace

void run_fxc_passes(spirv::PassManager& passes) {
    passes.run("lower_dynamic_indices", lower_dynamic_indices, IndexRule::Direct3D);
    passes.run("zero_undefined_values", zero_undefined_values);
    passes.run("clamp_constant_indices", clamp_constant_indices);
    passes.run("disable_loop_unrolling", disable_loop_unrolling);
    passes.run("remove_conservative_depth", remove_conservative_depth);
    passes.run("add_returns_after_discards", add_returns_after_discards);
}

}  // namespace lampc

#include "ir/passes/optimizer.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <spirv-tools/optimizer.hpp>

#include "ir/analysis/size.h"
#include "ir/pass_manager.h"
#include "ir/passes/passes.h"
#include "ir/validator.h"
#include "support/limits.h"

namespace lampc::spirv {
namespace {

using PassFactory = spvtools::Optimizer::PassToken (*)();
using PassList = std::span<const PassFactory>;

// A pass costs time even if it changes nothing, so each runs only on a module with the features that it affects.
struct ModuleFeatures {
    bool has_calls = false;
    bool has_branches = false;
    bool has_kill = false;
    bool has_private_variables = false;
    bool has_large_aggregates = false;
    uint64_t switch_case_count = 0;
    // The number of local variables that are not structs or arrays.
    uint64_t non_aggregate_count = 0;
    // The number of scalars in all local aggregates, and in all loads of a whole aggregate.
    uint64_t aggregate_scalar_count = 0;
    uint64_t loaded_scalar_count = 0;
};

// Above these sizes, passes that need quadratic time or memory, or worse, are skipped.
constexpr uint64_t max_inlined_instructions = 30'000;
constexpr uint64_t max_optimized_branches = 1'000;
constexpr uint32_t max_inlined_depth = 64;
constexpr uint64_t max_split_scalars = 4'096;
// SPIRV-Tools fails or crashes if the id bound exceeds 4194303, so a pass that could allocate this many ids is skipped.
constexpr uint64_t max_new_ids = 3'000'000;

ModuleFeatures scan_features(const Module& module) {
    ModuleFeatures features;
    std::vector<TypeSize> sizes;
    // An upper bound on the number of variables that scalar replacement splits `type` into, or 0 for a non-aggregate.
    const auto count_split_scalars = [&](Id type) -> uint64_t {
        constexpr uint64_t max_split_array_length = 100;
        const bool is_array = module[type].op == spv::OpTypeArray;
        if (!is_array && module[type].op != spv::OpTypeStruct) return 0;
        if (is_array && module.get_constant_int(module[type][1]) > max_split_array_length) return 1;
        if (sizes.empty()) sizes = measure_types(module);
        return std::max<uint64_t>(sizes[type].scalar_count, 1);
    };
    const auto scan_variable = [&](const Instruction& variable) {
        if (variable[0] != spv::StorageClassFunction && variable[0] != spv::StorageClassPrivate) return;
        const uint64_t scalar_count = count_split_scalars(module.get_pointee_type(variable.type));
        features.has_private_variables |= variable[0] == spv::StorageClassPrivate;
        features.has_large_aggregates |= scalar_count > max_split_scalars;
        features.aggregate_scalar_count += scalar_count;
        features.non_aggregate_count += scalar_count == 0 ? 1 : 0;
    };
    const auto scan_instruction = [&](const Instruction& instruction) {
        features.has_calls |= instruction.op == spv::OpFunctionCall;
        features.has_branches |= instruction.op == spv::OpBranchConditional || instruction.op == spv::OpSwitch;
        features.has_kill |= instruction.op == spv::OpKill || instruction.op == spv::OpTerminateInvocation;
        if (instruction.op == spv::OpSwitch) features.switch_case_count += instruction.operands.size() / 2;
        if (instruction.op == spv::OpVariable) scan_variable(instruction);
        if (instruction.op == spv::OpLoad) features.loaded_scalar_count += count_split_scalars(instruction.type);
    };
    std::ranges::for_each(module.get_globals(), scan_instruction);
    std::ranges::for_each(module.get_instructions(), scan_instruction);
    return features;
}

std::vector<PassFactory> select_passes(const Module& module, OptimizationLevel level) {
    const PassFactory create_dead_code_pass = [] { return spvtools::CreateAggressiveDCEPass(true); };
    // Constant folding crashes on cooperative matrices.
    if (level == OptimizationLevel::None || module.has_capability(spv::CapabilityCooperativeMatrixNV))
        return {spvtools::CreateDeadVariableEliminationPass};
    if (level == OptimizationLevel::DeadCode) return {create_dead_code_pass};
    std::vector<PassFactory> passes;
    const auto add_pass = [&](bool is_enabled, PassFactory create_pass) {
        if (is_enabled) passes.push_back(create_pass);
    };
    const ModuleFeatures features = scan_features(module);
    const CodeSize inlined = measure_inlined_code(module);
    const bool exceeds_branch_limit = inlined.branch_count > max_optimized_branches;
    const bool should_inline = features.has_calls && inlined.instruction_count <= max_inlined_instructions &&
                               inlined.branch_count <= limits::function_branches && inlined.depth <= max_inlined_depth;
    add_pass(should_inline && features.has_kill, spvtools::CreateWrapOpKillPass);
    add_pass(should_inline, spvtools::CreateDeadBranchElimPass);
    add_pass(should_inline, spvtools::CreateMergeReturnPass);
    add_pass(should_inline, spvtools::CreateInlineExhaustivePass);
    add_pass(should_inline, spvtools::CreateEliminateDeadFunctionsPass);
    add_pass(features.has_private_variables, spvtools::CreatePrivateToLocalPass);
    if (level == OptimizationLevel::KeepLoops) {
        add_pass(true, spvtools::CreateLocalSingleStoreElimPass);
        add_pass(true, create_dead_code_pass);
        return passes;
    }
    // Splitting a copy allocates two ids per scalar, and SSA rewriting up to one per variable and join block.
    const bool should_split = features.aggregate_scalar_count > 0 && !features.has_large_aggregates &&
                              2 * features.loaded_scalar_count <= max_new_ids;
    const uint64_t variable_count = features.non_aggregate_count + (should_split ? features.aggregate_scalar_count : 0);
    const uint64_t join_count = inlined.branch_count + features.switch_case_count;
    add_pass(should_split, [] { return spvtools::CreateScalarReplacementPass(); });
    add_pass(true, spvtools::CreateLocalAccessChainConvertPass);
    add_pass(!exceeds_branch_limit && variable_count * join_count <= max_new_ids, spvtools::CreateSSARewritePass);
    add_pass(true, spvtools::CreateSimplificationPass);
    add_pass(features.has_branches, spvtools::CreateDeadBranchElimPass);
    add_pass(true, create_dead_code_pass);
    add_pass(features.has_branches || should_inline, spvtools::CreateBlockMergePass);
    add_pass(!exceeds_branch_limit, spvtools::CreateRedundancyEliminationPass);
    return passes;
}

// Returns the name of the pass after the longest proper prefix of `passes` for which `has_fault` is false.
std::string find_faulty_pass(PassList passes, const std::function<bool(PassList prefix)>& has_fault) {
    size_t count = passes.size() - 1;
    while (count > 0 && has_fault(passes.first(count))) --count;
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    return optimizer.RegisterPass(passes[count]()).GetPassNames()[0];
}

std::optional<Words> try_run_passes(const Words& words, PassList passes) {
    spvtools::Optimizer optimizer(get_target_environment(words));
    optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
    for (const PassFactory create_pass : passes) optimizer.RegisterPass(create_pass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_spec_constants(true);
    Words result;
    if (!optimizer.Run(words.data(), words.size(), &result, options)) return std::nullopt;
    return result;
}

Words run_passes(Words words, PassList passes) {
    if (std::optional<Words> result = try_run_passes(words, passes)) return *std::move(result);
    // A pass may reject an invalid shader. Validating the result then reports the error at its location.
    if (find_universal_validation_error(words)) return words;
    throw PassError(find_faulty_pass(passes, [&](PassList prefix) { return !try_run_passes(words, prefix); }),
                    "failed on a valid module");
}

Words apply_passes(const Module& module, PassList passes, LineInfo lines) {
    Words words = run_passes(module.assemble(lines), passes);
    // Stage plans refer to variables by id, so the id of a removed variable must not be allocated again.
    uint32_t& bound = words[3];
    for (const Instruction& global : module.get_globals()) {
        if (global.op == spv::OpVariable) bound = std::max(bound, global.id + 1);
    }
    if (!may_need_repair(module)) return words;
    Module result(words);
    return repair_optimizer_output(result) ? result.assemble(lines) : words;
}

}  // namespace

Words optimize_module(const Module& module, OptimizationLevel level, LineInfo lines) {
    return apply_passes(module, select_passes(module, level), lines);
}

std::string find_invalidating_pass(const Module& module, OptimizationLevel level, LineInfo lines, bool scalar_layout) {
    return find_faulty_pass(select_passes(module, level), [&](PassList prefix) {
        return find_validation_error(apply_passes(module, prefix, lines), scalar_layout).has_value();
    });
}

Words fold_spec_constants(const Module& module) {
    return run_passes(module.assemble(), std::array{spvtools::CreateFreezeSpecConstantValuePass,
                                                    spvtools::CreateFoldSpecConstantOpAndCompositePass});
}

std::string_view get_tools_version() { return spvSoftwareVersionDetailsString(); }

}  // namespace lampc::spirv

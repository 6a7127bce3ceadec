#include "program/stage_size.h"

#include <unordered_map>

#include <fmt/format.h>

#include "ir/analysis/control_flow.h"
#include "ir/analysis/def_use.h"
#include "ir/analysis/size.h"
#include "ir/opcodes.h"
#include "program/declarations.h"
#include "support/limits.h"

namespace lampc {
namespace {

using spirv::BasicBlock;
using spirv::Instruction;
using LimitError = std::optional<StageDiagnostic>;

LimitError make_error(TokenIndex token, std::string_view subject, size_t limit, std::string_view unit) {
    return StageDiagnostic{Code::Limit, token, fmt::format("{} exceeds the limit of {} {}", subject, limit, unit)};
}

LimitError check_variable(const spirv::Module& module, const Instruction& variable, const spirv::TypeSize& size) {
    const auto reject_variable = [&](size_t limit, std::string_view unit) {
        // A declaration has no line in SPIR-V, so the error is reported at the first use.
        const spirv::DefUse def_use(module);
        const auto users = def_use.get_users(variable.id);
        const std::string name = module.get_name(variable.id);
        return make_error(users.empty() ? no_index : users.front()->line,
                          name.empty() ? "this variable" : fmt::format("'{}'", name), limit, unit);
    };
    if (size.depth > limits::type_depth) return reject_variable(limits::type_depth, "nested structs and arrays");
    // Reflection checks blocks against separate limits.
    const bool is_resource = spirv::is_resource_storage(variable[0]) || variable[0] == spv::StorageClassPushConstant;
    if (is_resource || size.scalar_count <= limits::variable_scalars) return std::nullopt;
    return reject_variable(limits::variable_scalars, "scalars outside a block");
}

LimitError check_declarations(const spirv::Module& module) {
    std::vector<const Instruction*> variables;
    for (const Instruction& global : module.get_globals()) {
        if (global.op == spv::OpTypeStruct && global.operands.size() > limits::struct_members) {
            const std::string name = module.get_name(global.id);
            return make_error(no_index,
                              name == loose_block_marker ? "the block of loose uniforms" : fmt::format("'{}'", name),
                              limits::struct_members, "members");
        }
        if (global.op == spv::OpVariable) variables.push_back(&global);
        if (variables.size() > limits::global_variables)
            return make_error(no_index, "the stage", limits::global_variables, "global variables and resources");
    }
    for (const Instruction& local : module.get_instructions()) {
        if (local.op == spv::OpVariable) variables.push_back(&local);
    }
    const std::vector<spirv::TypeSize> sizes = measure_types(module);
    for (const Instruction* variable : variables) {
        if (auto error = check_variable(module, *variable, sizes[module.get_pointee_type(variable->type)]))
            return error;
    }
    return std::nullopt;
}

// HLSL has no fallthrough, so each case is emitted with a copy of every case that it falls through to.
LimitError check_switches(const spirv::Function& function) {
    std::unordered_map<spirv::Id, const Instruction*> switch_by_case;
    std::unordered_map<const Instruction*, size_t> fallthrough_counts;
    for (const BasicBlock& block : function.blocks) {
        const Instruction& branch = block.get_terminator();
        // The operands are the selector, the default label, and then a value and a label for each case.
        for (size_t i = 1; branch.op == spv::OpSwitch && i < branch.operands.size(); i += 2) {
            if (branch[i] != (*block.find_merge())[0]) switch_by_case[branch[i]] = &branch;
        }
        const auto entry = branch.op == spv::OpBranch ? switch_by_case.find(branch[0]) : switch_by_case.end();
        if (entry != switch_by_case.end() && ++fallthrough_counts[entry->second] > limits::fallthrough_cases)
            return make_error(entry->second->line, "this switch", limits::fallthrough_cases, "cases that fall through");
    }
    return std::nullopt;
}

LimitError check_constructs(const spirv::Function& function) {
    size_t branch_count = 0;
    for (const BasicBlock& block : function.blocks) {
        if (block.find_merge() != nullptr && ++branch_count > limits::function_branches)
            return make_error(block.find_merge()->line, "this function", limits::function_branches,
                              "branches and loops");
    }
    if (branch_count <= limits::nested_loops) return std::nullopt;
    const spirv::ControlFlowGraph graph(function);
    const spirv::ConstructTree tree(graph);
    for (const spirv::Construct& construct : tree.get_constructs()) {
        if (construct.loop_depth <= limits::nested_loops) continue;
        const Instruction& merge = *graph.get_block(construct.header).find_merge();
        return make_error(merge.line, "this function", limits::nested_loops, "nested loops");
    }
    return std::nullopt;
}

}  // namespace

std::optional<StageDiagnostic> check_stage_size(const spirv::Module& module) {
    if (auto error = check_declarations(module)) return error;
    for (const auto check : {check_switches, check_constructs}) {
        for (const spirv::Function& function : module.functions) {
            if (auto error = check(function)) return error;
        }
    }
    if (measure_inlined_code(module).instruction_count <= limits::inlined_instructions) return std::nullopt;
    return make_error(no_index, "with every call inlined, the stage", limits::inlined_instructions, "instructions");
}

}  // namespace lampc

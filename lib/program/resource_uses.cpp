#include <unordered_map>
#include <utility>

#include "ir/opcodes.h"
#include "program/reflect.h"

namespace lampc {

using spirv::Id;
using spirv::Instruction;

std::map<Id, ResourceUse> collect_resource_uses(const spirv::DefUse& def_use) {
    const spirv::Module& module = def_use.module;
    // Maps a pointer, handle or parameter to the values that it may be derived from.
    std::unordered_multimap<Id, Id> sources;
    for (const Instruction& instruction : module.get_instructions()) {
        const spv::Op type = instruction.type != 0 ? module[instruction.type].op : spv::OpNop;
        const bool is_handle =
            type == spv::OpTypeImage || type == spv::OpTypeSampler || type == spv::OpTypeSampledImage;
        if (is_access_chain(instruction) || instruction.op == spv::OpImageTexelPointer ||
            (is_handle && !instruction.operands.empty()))
            sources.emplace(instruction.id, instruction[0]);
        if (instruction.op == spv::OpSampledImage) sources.emplace(instruction.id, instruction[1]);
        for (size_t i = 1; instruction.op == spv::OpFunctionCall && i < instruction.operands.size(); ++i)
            sources.emplace(def_use.get_function(instruction[0]).get_parameters()[i - 1].id, instruction[i]);
    }

    std::map<Id, ResourceUse> uses;
    const auto mark_use = [&](Id start, bool ResourceUse::*flag) {
        for (std::vector<Id> worklist = {start}; !worklist.empty();) {
            const Id id = worklist.back();
            worklist.pop_back();
            if (std::exchange(uses[id].*flag, true)) continue;
            for (auto [source, last] = sources.equal_range(id); source != last; ++source)
                worklist.push_back(source->second);
        }
    };
    for (const Instruction& instruction : module.get_instructions()) {
        const spv::Op op = instruction.op;
        if (op == spv::OpStore || op == spv::OpImageWrite || spirv::is_atomic(op))
            mark_use(instruction[0], &ResourceUse::writes);
        if (spirv::has_output_pointer(instruction)) mark_use(instruction[3], &ResourceUse::writes);
        if (op == spv::OpImageRead) mark_use(instruction[0], &ResourceUse::reads);
        if (spirv::is_depth_comparison(op)) mark_use(instruction[0], &ResourceUse::compares);
    }
    return uses;
}

}  // namespace lampc

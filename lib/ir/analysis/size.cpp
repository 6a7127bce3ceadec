#include "ir/analysis/size.h"

#include <algorithm>
#include <unordered_map>

#include "ir/analysis/control_flow.h"

namespace lampc::spirv {
namespace {

uint64_t saturate_count(uint64_t count) { return std::min<uint64_t>(count, UINT32_MAX); }

struct FunctionSize {
    struct Call {
        Id callee;
        uint32_t depth;
    };

    CodeSize size;
    // The calls whose callees are not yet added to `size`.
    std::vector<Call> calls;
};

FunctionSize measure_function(const Function& function) {
    const ConstructTree constructs{ControlFlowGraph(function)};
    // OpFunctionEnd and each OpLabel count as instructions.
    FunctionSize result{{function.signature.size() + function.blocks.size() + 1, constructs.get_constructs().size()}};
    for (size_t index = 0; index < function.blocks.size(); ++index) {
        const BasicBlock& block = function.blocks[index];
        const Construct* construct = constructs.find_innermost(index);
        const uint32_t depth = construct != nullptr ? construct->depth : 0;
        result.size.instruction_count += block.instructions.size();
        result.size.depth = std::max(result.size.depth, depth);
        // A call in a header precedes the construct.
        for (const Instruction& call : block.instructions) {
            if (call.op == spv::OpFunctionCall)
                result.calls.push_back({call[0], block.find_merge() != nullptr ? depth - 1 : depth});
        }
    }
    return result;
}

}  // namespace

std::vector<TypeSize> measure_types(const Module& module) {
    std::vector<TypeSize> sizes(module.get_id_bound());
    for (const Instruction& type : module.get_globals()) {
        TypeSize& size = sizes[type.id];
        if (type.op == spv::OpTypeVector || type.op == spv::OpTypeMatrix) {
            size.scalar_count = sizes[type[0]].scalar_count * type[1];
        } else if (type.op == spv::OpTypeArray || type.op == spv::OpTypeRuntimeArray) {
            const TypeSize& element = sizes[type[0]];
            const uint32_t length = type.op == spv::OpTypeArray ? module.get_constant_int(type[1]).value_or(1) : 1;
            size = {saturate_count(element.scalar_count * length), element.depth + 1};
        } else if (type.op == spv::OpTypeStruct) {
            size.scalar_count = 0;
            for (const Id id : type.operands) {
                const TypeSize& member = sizes[id];
                size = {saturate_count(size.scalar_count + member.scalar_count),
                        std::max(size.depth, member.depth + 1)};
            }
        }
    }
    return sizes;
}

CodeSize measure_inlined_code(const Module& module) {
    std::unordered_map<Id, FunctionSize> functions;
    for (const Function& function : module.functions) functions[function.get_id()] = measure_function(function);
    const Id entry = module.get_entry_point()[1];
    // GLSL has no recursion, but a call chain may be deep enough to overflow the native stack.
    for (std::vector<Id> stack = {entry}; !stack.empty();) {
        FunctionSize& function = functions[stack.back()];
        if (function.calls.empty()) {
            stack.pop_back();
        } else if (const FunctionSize::Call call = function.calls.back(); !functions[call.callee].calls.empty()) {
            stack.push_back(call.callee);
        } else {
            const CodeSize& inner = functions[call.callee].size;
            CodeSize& outer = function.size;
            outer = {saturate_count(outer.instruction_count + inner.instruction_count),
                     saturate_count(outer.branch_count + inner.branch_count),
                     std::max(outer.depth, call.depth + inner.depth)};
            function.calls.pop_back();
        }
    }
    return functions[entry].size;
}

bool has_overlong_instruction(std::span<const uint32_t> words) {
    constexpr size_t header_word_count = 5;
    // After a wrapped word count, ids and literals are decoded as instructions, whose word counts are too small.
    for (size_t offset = header_word_count; offset < words.size();) {
        bool has_id = false;
        bool has_type = false;
        spv::HasResultAndType(static_cast<spv::Op>(words[offset] & spv::OpCodeMask), &has_id, &has_type);
        const size_t count = words[offset] >> spv::WordCountShift;
        offset += count;
        if (count < 1U + (has_id ? 1 : 0) + (has_type ? 1 : 0) || offset > words.size()) return true;
    }
    return false;
}

}  // namespace lampc::spirv

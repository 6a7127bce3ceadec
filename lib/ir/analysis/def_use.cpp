#include "ir/analysis/def_use.h"

#include "ir/opcodes.h"

namespace lampc::spirv {

DefUse::DefUse(const Module& module) : module(module), locals_(module.get_id_bound()) {
    for (const Function& function : module.functions) functions_[function.get_id()] = &function;
    for (const Instruction& instruction : module.get_instructions()) {
        if (instruction.id != 0) locals_[instruction.id] = &instruction;
    }
}

std::span<const Instruction* const> DefUse::get_users(Id id) const {
    if (users_.empty()) {
        users_.resize(locals_.size());
        for (const Instruction& user : module.get_instructions()) {
            for (size_t i = 0; i < user.operands.size(); ++i) {
                if (user[i] >= users_.size() || !is_id_operand(user, i)) continue;
                std::vector<const Instruction*>& users = users_[user[i]];
                if (users.empty() || users.back() != &user) users.push_back(&user);
            }
        }
    }
    if (id >= users_.size()) return {};
    return users_[id];
}

Id DefUse::get_root(Id pointer) const {
    while (is_access_chain((*this)[pointer])) pointer = (*this)[pointer][0];
    return pointer;
}

AccessPath DefUse::get_access_path(Id pointer) const {
    const Instruction& chain = (*this)[pointer];
    if (!is_access_chain(chain)) return {pointer, {}};
    AccessPath path = get_access_path(chain[0]);
    path.indices.insert(path.indices.end(), chain.operands.begin() + 1, chain.operands.end());
    return path;
}

bool is_id_operand(const Instruction& instruction, size_t index) {
    const spv::Op op = instruction.op;
    switch (op) {
        case spv::OpFunction:
        case spv::OpVariable: return index > 0;
        case spv::OpLoad:
        case spv::OpArrayLength:
        case spv::OpCompositeExtract:
        case spv::OpSelectionMerge: return index < 1;
        case spv::OpStore:
        case spv::OpCopyMemory:
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle:
        case spv::OpLoopMerge: return index < 2;
        case spv::OpBranchConditional: return index < 3;
        case spv::OpSwitch: return index == 0 || index % 2 == 1;
        case spv::OpExtInst:
        case spv::OpGroupNonUniformBallotBitCount: return index != 1;
        default: break;
    }
    if (op >= spv::OpGroupNonUniformIAdd && op <= spv::OpGroupNonUniformLogicalXor) return index != 1;
    return find_image_mask_index(op) != index;
}

}  // namespace lampc::spirv

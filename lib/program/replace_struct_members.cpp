#include "program/replace_struct_members.h"

#include <map>

#include "program/spirv_types.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Module;

// Must run before the struct's members are replaced.
void renumber_members(Module& module, Id structure, std::span<const uint32_t> new_indices) {
    const auto remap_indices = [&](Id type, std::span<uint32_t> indices, bool are_ids) {
        for (uint32_t& operand : indices) {
            const uint32_t index = are_ids ? module.get_constant_int(operand).value_or(0) : operand;
            if (type == structure)
                operand =
                    are_ids ? module.intern_int_constant(static_cast<int32_t>(new_indices[index])) : new_indices[index];
            type = get_element_type(module, type, index);
        }
    };
    const std::vector<Id> types = module.collect_value_types();
    for (Instruction& instruction : module.get_instructions()) {
        const std::span<uint32_t> operands = instruction.operands;
        if (is_access_chain(instruction) || instruction.op == spv::OpArrayLength)
            remap_indices(module.get_pointee_type(types[operands[0]]), operands.subspan(1),
                          is_access_chain(instruction));
        if (instruction.op == spv::OpCompositeExtract) remap_indices(types[operands[0]], operands.subspan(1), false);
        if (instruction.op == spv::OpCompositeInsert) remap_indices(instruction.type, operands.subspan(2), false);
    }
    for (Instruction& annotation : module.annotations) {
        if (annotation.op == spv::OpMemberDecorate && annotation[0] == structure)
            annotation.operands[1] = new_indices[annotation[1]];
    }
}

// Added members are initialized to zero.
void update_constructors(Module& module, Id structure, std::span<const uint32_t> new_indices) {
    for (Instruction& instruction : module.get_instructions()) {
        if (instruction.op != spv::OpCompositeConstruct || instruction.type != structure) continue;
        spirv::Words constituents(module[structure].operands.size());
        for (size_t i = 0; i < new_indices.size(); ++i) constituents[new_indices[i]] = instruction[i];
        for (size_t i = 0; i < constituents.size(); ++i) {
            if (constituents[i] == 0)
                constituents[i] = module.intern_global(spv::OpConstantNull, module[structure][i], {});
        }
        instruction.operands = std::move(constituents);
    }
}

// Returns the index in `layout` of each current member of `structure`.
std::vector<uint32_t> compute_new_indices(const Module& module, Id structure, const TypeLayout& layout, MatchBy match) {
    std::map<std::string_view, uint32_t> by_name;
    std::map<uint32_t, uint32_t> by_offset;
    for (uint32_t i = 0; i < layout.members.size(); ++i) {
        by_name.emplace(layout.members[i].name, i);
        by_offset.emplace(layout.members[i].offset, i);
    }
    std::vector<uint32_t> new_indices(module[structure].operands.size());
    for (const Instruction& instruction : match == MatchBy::Name ? module.names : module.annotations) {
        if (instruction[0] != structure) continue;
        if (instruction.op == spv::OpMemberName) new_indices[instruction[1]] = by_name.at(instruction.get_string(2));
        if (instruction.op == spv::OpMemberDecorate && instruction[2] == spv::DecorationOffset)
            new_indices[instruction[1]] = by_offset.at(instruction[3]);
    }
    return new_indices;
}

void remove_member_metadata(Module& module, Id structure) {
    std::erase_if(module.names,
                  [&](const Instruction& name) { return name.op == spv::OpMemberName && name[0] == structure; });
    for (const spv::Decoration decoration :
         {spv::DecorationOffset, spv::DecorationRowMajor, spv::DecorationColMajor, spv::DecorationMatrixStride})
        module.remove_decoration(structure, decoration);
}

}  // namespace

void replace_struct_members(Module& module, Id structure, const TypeLayout& layout, MatchBy match) {
    const std::vector<uint32_t> new_indices = compute_new_indices(module, structure, layout, match);
    spirv::Words member_types(layout.members.size());
    for (size_t i = 0; i < new_indices.size(); ++i) member_types[new_indices[i]] = module[structure][i];
    renumber_members(module, structure, new_indices);

    remove_member_metadata(module, structure);
    const size_t first_added = module.get_globals().size();
    for (uint32_t i = 0; i < layout.members.size(); ++i) {
        if (member_types[i] == 0) member_types[i] = write_type(module, layout.members[i].type, true);
        write_member(module, structure, i, layout.members[i], true);
    }
    module.get_mutable_global(structure).operands = member_types;
    module.move_globals_before(first_added, structure);
    update_constructors(module, structure, new_indices);
}

}  // namespace lampc

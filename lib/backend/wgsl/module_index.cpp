#include "backend/wgsl/module_index.h"

#include <fmt/format.h>
#include <spirv-tools/libspirv.h>

namespace lampc::wgsl {

ModuleIndex::ModuleIndex(const spirv::Module& module) : DefUse(module) {
    for (const Instruction& debug_name : module.names)
        names_[{debug_name[0], debug_name.op == spv::OpMemberName ? debug_name[1] : no_member}] = &debug_name;
    for (const Instruction& annotation : module.annotations) {
        const bool is_member = annotation.op == spv::OpMemberDecorate;
        const size_t index = is_member ? 2 : 1;
        decorations_[{annotation[0], is_member ? annotation[1] : no_member, annotation[index]}] =
            index + 1 < annotation.operands.size() ? annotation[index + 1] : 0;
    }
}

std::string ModuleIndex::get_name(Id id) const {
    const auto entry = names_.find({id, no_member});
    const std::string text = entry != names_.end() ? entry->second->get_string(1) : "";
    return text.substr(0, text.find('('));
}

std::string ModuleIndex::get_member_name(Id structure, uint32_t member) const {
    const auto entry = names_.find({structure, member});
    return entry != names_.end() ? entry->second->get_string(2) : "";
}

std::optional<uint32_t> ModuleIndex::find_decoration(Id id, spv::Decoration decoration, uint32_t member) const {
    const auto entry = decorations_.find({id, member, decoration});
    return entry != decorations_.end() ? std::optional(entry->second) : std::nullopt;
}

bool ModuleIndex::is_handle(Id type) const {
    const spv::Op op = (*this)[module.strip_array_types(type)].op;
    return op == spv::OpTypeImage || op == spv::OpTypeSampler || op == spv::OpTypeSampledImage;
}

std::string describe_instruction(const Instruction& instruction) {
    if (instruction.op == spv::OpExtInst) return fmt::format("the SPIR-V extended instruction {}", instruction[1]);
    return fmt::format("the SPIR-V instruction Op{}", spvOpcodeString(instruction.op));
}

std::vector<ConstructorArgument> get_constructor_arguments(const ModuleIndex& index, const Instruction& constructor) {
    const spirv::Words& operands = constructor.operands;
    const bool is_vector = index[constructor.type].op == spv::OpTypeVector;
    if (is_vector &&
        static_cast<size_t>(std::ranges::count(operands, operands[0])) == index.get_component_count(constructor.type))
        return {{operands[0]}};
    std::vector<ConstructorArgument> arguments;
    for (const Id operand : operands) {
        const Instruction& definition = index[operand];
        const bool is_component = is_vector && definition.op == spv::OpCompositeExtract &&
                                  index[index[definition[0]].type].op == spv::OpTypeVector;
        if (!is_component || arguments.empty() || arguments.back().swizzle.empty() ||
            arguments.back().value != definition[0])
            arguments.push_back({is_component ? definition[0] : operand});
        if (is_component) arguments.back().swizzle += "xyzw"[definition[1]];
    }
    for (ConstructorArgument& argument : arguments) {
        if (argument.swizzle == std::string_view("xyzw", index.get_component_count(index[argument.value].type)))
            argument.swizzle.clear();
    }
    return arguments;
}

std::vector<Id> get_value_operands(const ModuleIndex& index, const Instruction& instruction) {
    std::vector<Id> values;
    if (instruction.op == spv::OpCompositeConstruct) {
        for (const ConstructorArgument& argument : get_constructor_arguments(index, instruction))
            values.push_back(argument.value);
        return values;
    }
    // A swizzle has one vector as both operands, and a call starts with its callee or its instruction set.
    const bool skips_first = instruction.op == spv::OpFunctionCall || instruction.op == spv::OpExtInst ||
                             (instruction.op == spv::OpVectorShuffle && instruction[0] == instruction[1]);
    for (size_t i = skips_first ? 1 : 0; i < instruction.operands.size(); ++i) {
        if (is_id_operand(instruction, i)) values.push_back(instruction[i]);
    }
    return values;
}

}  // namespace lampc::wgsl

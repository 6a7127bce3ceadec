#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <spirv.hpp>

#include "backend/common/backend.h"
#include "ir/analysis/def_use.h"
#include "ir/function.h"
#include "ir/module.h"
#include "ir/opcodes.h"

namespace lampc::wgsl {

using spirv::find_image_mask_index;
using spirv::Id;
using spirv::Instruction;
using spirv::is_atomic;

// Extends DefUse with logarithmic-time lookup of names and decorations, which Module searches linearly.
class ModuleIndex : public spirv::DefUse {
public:
    explicit ModuleIndex(const spirv::Module& module);

    // Omits the mangled parameter list that glslang appends to a function name.
    std::string get_name(Id id) const;
    std::string get_member_name(Id structure, uint32_t member) const;
    std::optional<uint32_t> find_decoration(Id id, spv::Decoration decoration, uint32_t member = no_member) const;

    // `type` is a scalar or vector type.
    uint32_t get_component_count(Id type) const { return (*this)[type].op == spv::OpTypeVector ? (*this)[type][1] : 1; }
    bool is_handle(Id type) const;
    uint32_t get_storage_class(Id pointer) const { return (*this)[(*this)[pointer].type][0]; }
    bool is_pointer(Id value) const {
        return (*this)[value].type != 0 && module[(*this)[value].type].op == spv::OpTypePointer;
    }
    // The pointee type of a pointer, and the type of any other value.
    Id get_data_type(Id value) const { return is_pointer(value) ? get_pointee_type(value) : (*this)[value].type; }
    Id get_pointee_type(Id pointer) const { return module.get_pointee_type((*this)[pointer].type); }

    static constexpr uint32_t no_member = UINT32_MAX;

private:
    std::map<std::pair<Id, uint32_t>, const Instruction*> names_;
    // By id, member and decoration.
    std::map<std::tuple<Id, uint32_t, uint32_t>, uint32_t> decorations_;
};

// A value, or a swizzle of a vector value.
struct ConstructorArgument {
    Id value;
    std::string swizzle;
};

// glslang splits constructor arguments into scalars. This merges consecutive components of one vector into a swizzle.
std::vector<ConstructorArgument> get_constructor_arguments(const ModuleIndex& index, const Instruction& constructor);
// The values and pointers that the WGSL for `instruction` refers to, once per occurrence.
std::vector<Id> get_value_operands(const ModuleIndex& index, const Instruction& instruction);
// The line of the last instruction, for errors that concern a whole function.
inline uint32_t get_last_line(const spirv::Function& function) { return function.blocks.back().get_terminator().line; }
// Returns the instruction that an OpSpecConstantOp evaluates.
inline Instruction get_wrapped_operation(const Instruction& constant) {
    const spirv::Words& words = constant.operands;
    return {static_cast<spv::Op>(words[0]), constant.type, constant.id, {words.begin() + 1, words.end()}};
}
// Names an unsupported instruction in an error message.
std::string describe_instruction(const Instruction& instruction);

}  // namespace lampc::wgsl

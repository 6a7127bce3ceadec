#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "asset/stage.h"
#include "ir/function.h"
#include "ir/module.h"
#include "program/declarations.h"
#include "program/type_layout.h"

namespace lampc {

// Thrown for a type that exceeds a size limit.
struct TypeTooLargeError : std::exception {};

// Converts SPIR-V types to TypeLayout.
class TypeReader {
public:
    TypeReader(const spirv::Module& module, Stage stage);

    // `declaration` may be null. It provides member sites, and distinguishes bools from integers.
    TypeLayout read_type(spirv::Id id, const Declaration* declaration);
    // Returns the scalars of `constant` in order, or nullopt if any constituent is not constant.
    std::optional<std::vector<double>> read_constant(spirv::Id constant) const;

private:
    struct MemberInfo {
        std::string name;
        uint32_t offset = 0;
        uint32_t matrix_stride = 0;
        bool row_major = false;
    };

    MemberInfo& get_member_info(spirv::Id type, uint32_t member);
    void read_members(const spirv::Instruction& instruction, const Declaration* declaration, TypeLayout& type);
    uint32_t get_array_length(spirv::Id constant);

    const spirv::Module& module_;
    Stage stage_;
    std::unordered_map<spirv::Id, std::vector<MemberInfo>> members_;
    // The module with specialization constants folded. Created only if an array length is computed from them.
    std::optional<spirv::Module> folded_;
    size_t member_count_ = 0;
};

Scalar get_scalar_kind(const spirv::Instruction& type);
// Adds `type` to the module, with layout decorations if `with_layout` is set.
spirv::Id write_type(spirv::Module& module, const TypeLayout& type, bool with_layout);
// Adds the name of a member that has none, and its layout decorations if `with_layout` is set.
void write_member(spirv::Module& module, spirv::Id parent, uint32_t index, const Member& member, bool with_layout);

}  // namespace lampc

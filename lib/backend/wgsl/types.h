#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/wgsl/expression.h"
#include "backend/wgsl/module_index.h"
#include "backend/wgsl/namer.h"
#include "ir/module.h"
#include "program/type_layout.h"

namespace lampc::wgsl {

// `scalar` is i32, u32, f32 or bool.
std::string format_vector_name(std::string_view scalar, uint32_t length);

// Maps SPIR-V types to WGSL types with the same memory layout.
//
// WGSL has no offset or stride attribute, only a member size. An element that is smaller than its stride is therefore
// wrapped in a struct with one padded member, `value`. A matrix is stored as an array of such wrappers if its stride
// exceeds WGSL's, and is stored transposed if it is row-major.
class TypeTable {
public:
    struct Member {
        std::string name;
        StorageLayout layout;
    };

    TypeTable(const ModuleIndex& index, Namer& namer);

    std::string get_name(Id type, StorageLayout layout = {});
    std::string_view get_scalar_name(Id type) const;
    const Member& get_member(Id structure, uint32_t index) { return define_struct(structure).members[index]; }
    // Member indices in WGSL declaration order, which is by offset.
    const std::vector<uint32_t>& get_member_order(Id structure) { return define_struct(structure).order; }
    uint32_t get_array_length(Id array);
    // Whether an array length depends on the specialization constant `constant_id`.
    bool is_fixed_constant(uint32_t constant_id) const;
    StorageLayout get_variable_layout(Id variable) const {
        return {.is_atomic = atomics_.contains({variable, ModuleIndex::no_member})};
    }
    bool has_atomics(Id type, StorageLayout layout);

    // The struct that pads each array element or stored matrix vector. Empty if no padding is needed.
    std::string get_wrapper_name(Id type, StorageLayout layout);
    // Returns the vector count and the component count with which `matrix` is stored.
    std::pair<uint32_t, uint32_t> get_stored_shape(Id matrix, StorageLayout layout) const;
    // The type in which `matrix` is stored, ignoring padding.
    std::string get_stored_matrix_name(Id matrix, StorageLayout layout) const;

    std::string declarations;

private:
    struct Extent {
        uint32_t size;
        uint32_t alignment;

        uint32_t get_stride() const { return round_up(size, alignment); }
    };

    struct Structure {
        std::string name;
        std::vector<Member> members;
        std::vector<uint32_t> order;
        Extent extent{0, 1};
        bool has_atomics = false;
    };

    void mark_atomic(const Instruction& operation);
    void mark_fixed_constant(Id constant);
    static Extent get_vector_extent(uint32_t length);
    Extent compute_extent(Id type, StorageLayout layout);
    std::string define_wrapper(const std::string& element, uint32_t stride);
    const Structure& define_struct(Id type);

    const ModuleIndex& index_;
    Namer& namer_;
    // A struct type and a member index, or a variable and `no_member`.
    std::set<std::pair<Id, uint32_t>> atomics_;
    std::set<Id> fixed_constants_;
    std::map<Id, uint32_t> struct_strides_;
    std::map<Id, Structure> structures_;
    std::map<std::pair<std::string, uint32_t>, std::string> wrappers_;
    std::optional<spirv::Module> folded_;
};

}  // namespace lampc::wgsl

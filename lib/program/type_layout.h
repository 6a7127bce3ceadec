#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asset/material.h"
#include "asset/stage.h"
#include "source/preprocessor/token.h"
#include "support/hash.h"

namespace lampc {

// Identifies a token in one stage of a program.
struct Site {
    Stage stage = Stage::Vertex;
    TokenIndex token = no_index;
};

enum class Scalar : uint8_t {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Half,
    Float,
    Double,
    Address,
    Struct
};

struct ScalarInfo {
    std::string_view name;
    // The prefix of GLSL vector and matrix type names, such as `i` in `ivec3`.
    std::string_view prefix;
    uint32_t size;
    bool is_float;
    bool is_signed;
};

const ScalarInfo& get_info(Scalar scalar);

struct Dimension {
    // 0 for a runtime array.
    uint32_t count = 0;
    uint32_t stride = 0;

    bool operator==(const Dimension&) const = default;
};

struct Member;

// A shader type, with its memory layout if it is stored in a buffer. Reflection, all header generators and all packing
// rules use this model.
struct TypeLayout {
    Scalar scalar = Scalar::Float;
    // A vector has one column.
    uint32_t rows = 1;
    uint32_t columns = 1;
    uint32_t matrix_stride = 0;
    bool row_major = false;
    // Outermost first.
    std::vector<Dimension> dimensions;
    std::string struct_name;
    std::vector<Member> members;

    bool is_struct() const { return scalar == Scalar::Struct; }
    bool is_array() const { return !dimensions.empty(); }
    bool is_matrix() const { return columns > 1; }
    bool is_runtime_array() const { return is_array() && dimensions.front().count == 0; }
    // The number of column or row vectors that store a matrix, and their length.
    uint32_t get_vector_count() const { return row_major ? rows : columns; }
    uint32_t get_vector_length() const { return row_major ? columns : rows; }

    // Removes the outermost array dimension.
    TypeLayout get_element_type() const;
    TypeLayout strip_arrays() const;
    // The GLSL name without array dimensions: "vec4", "mat2x3", "Light".
    std::string get_base_name() const;
    // The GLSL name with array dimensions: "vec4", "Light[32]", "float[]".
    std::string get_name() const;

    // The size in bytes, to the end of the last stride or member. 0 for a runtime array.
    uint32_t get_size() const;
    // The sum of the sizes of all scalars, in bytes.
    size_t get_unpadded_size() const;
    uint32_t get_max_scalar_size() const;
    bool has_row_major() const;
    size_t count_scalars() const;
    uint32_t count_locations() const;
};

struct Member {
    std::string name;
    TypeLayout type;
    uint32_t offset = 0;
    Site site;
    // All scalars in declaration order, with matrices in column-major order. Empty if there is no default.
    std::vector<double> default_value;
    // Set if the material declares that the engine provides the value.
    std::optional<UniformRole> role;

    uint32_t get_end_offset() const { return offset + type.get_size(); }
};

constexpr uint32_t round_up(uint32_t value, uint32_t multiple) { return (value + multiple - 1) / multiple * multiple; }

enum class NameMatching : uint8_t { Ignore, Compare };
bool is_same_type(const TypeLayout& a, const TypeLayout& b, NameMatching names);
void add_to_hash(Hasher& hasher, const TypeLayout& type);

}  // namespace lampc

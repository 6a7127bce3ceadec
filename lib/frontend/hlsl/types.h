#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

// HLSL types and conversion rules.
namespace lampc::fx {

// The numeric types are in promotion order. An expression with a reported error has the type Error.
enum class BaseType : uint8_t {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
    Void,
    Struct,
    Sampler,
    Texture,
    String,
    Shader,
    State,
    Error
};
enum class Shape : uint8_t { Scalar, Vector, Matrix };
enum class Dim : uint8_t { Any, D1, D2, D3, Cube, D1Array, D2Array, CubeArray, D2MS };

struct DimInfo {
    // The type name suffix after `Texture` in HLSL and after `texture` in GLSL.
    std::string_view suffix;
    uint8_t axis_count;
    bool is_arrayed;
    bool is_cube = false;

    uint8_t get_coordinate_count() const { return axis_count + (is_arrayed ? 1 : 0); }
};

const DimInfo& get_dim_info(Dim dim);

constexpr bool is_float(BaseType base) { return base >= BaseType::Half && base <= BaseType::Double; }

struct StructType;

struct Type {
    BaseType base = BaseType::Error;
    Shape shape = Shape::Scalar;
    uint8_t rows = 1;
    // Also the component count of a vector or a texel.
    uint8_t columns = 1;
    Dim dim = Dim::Any;
    BaseType texel = BaseType::Float;
    // For samplers: whether it is a SamplerState, which has no texture, and whether it performs depth comparison.
    bool is_state = false;
    bool is_comparison = false;
    const StructType* structure = nullptr;
    // The array lengths, outermost first.
    std::vector<uint32_t> lengths;

    // Returns a scalar type if `length` is 1.
    static Type make_vector(BaseType base, size_t length);
    static Type make_matrix(BaseType base, size_t rows, size_t columns);

    bool is(BaseType other) const { return base == other && lengths.empty(); }
    bool is_error() const { return base == BaseType::Error; }
    bool is_array() const { return !lengths.empty(); }
    // True for an array whose length has not yet been inferred from its initializer.
    bool is_unsized() const { return is_array() && lengths.front() == 0; }
    // True for a scalar, a vector or a matrix.
    bool is_numeric() const { return base <= BaseType::Double && lengths.empty(); }
    bool is_matrix() const { return is_numeric() && shape == Shape::Matrix; }
    bool is_scalar_or_vector() const { return is_numeric() && shape != Shape::Matrix; }
    bool is_single_value() const { return is_numeric() && rows * columns == 1; }
    // These include array elements and struct fields. A handle is a texture or a sampler.
    bool has_numbers() const;
    bool has_handles() const;

    Type with_base(BaseType other) const;
    // Returns the total number of scalars, or of textures and samplers.
    size_t get_leaf_count() const;
    // Returns the number of array elements, struct fields, matrix rows or vector components; 0 for a scalar.
    size_t get_element_count() const;
    Type get_element_type(size_t index) const;
    size_t get_leaf_offset(size_t element_index) const;
    BaseType get_leaf_base(size_t leaf) const;
    // Returns the HLSL spelling, such as "float3x3[2]".
    std::string get_name() const;

    bool operator==(const Type&) const = default;
};

struct Field {
    std::string_view name;
    Type type;
    size_t leaf_offset = 0;
};

struct StructType {
    std::string_view name;
    std::vector<Field> fields;
    std::map<std::string_view, uint32_t> field_indices;
    size_t leaf_count = 0;
    size_t depth = 1;
    bool has_handles = false;
};

std::optional<Type> find_builtin_type(std::string_view name);

struct Conversion {
    // 0 for identical types. Overload resolution selects the lowest total cost.
    unsigned cost = 0;
    bool truncates = false;
};

constexpr unsigned reshaping_cost = 16;
std::optional<Conversion> find_implicit_conversion(const Type& from, const Type& to);
bool can_cast(const Type& from, const Type& to);
// Returns the type to which two numeric operands are both converted.
std::optional<Type> find_common_type(const Type& a, const Type& b);

}  // namespace lampc::fx

template <>
struct fmt::formatter<lampc::fx::Type> : fmt::formatter<std::string> {
    auto format(const lampc::fx::Type& type, fmt::format_context& context) const {
        return fmt::formatter<std::string>::format(type.get_name(), context);
    }
};

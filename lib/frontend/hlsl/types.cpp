#include "frontend/hlsl/types.h"

#include <algorithm>

#include "support/strings.h"

namespace lampc::fx {
namespace {

constexpr DimInfo dims[] = {
    {"", 2, false},           {"1D", 1, false},     {"2D", 2, false},     {"3D", 3, false},
    {"Cube", 3, false, true}, {"1DArray", 1, true}, {"2DArray", 2, true}, {"CubeArray", 3, true, true},
    {"2DMS", 2, false}};

constexpr std::string_view base_names[] = {"bool",   "int",     "uint",    "half",   "float",  "double",       "void",
                                           "struct", "sampler", "texture", "string", "shader", "state object", "error"};

using TypeTable = std::map<std::string, Type, std::less<>>;

void add_numeric_types(TypeTable& table) {
    constexpr std::pair<std::string_view, BaseType> scalars[] = {
        {"bool", BaseType::Bool},     {"int", BaseType::Int},         {"uint", BaseType::Uint},
        {"dword", BaseType::Uint},    {"half", BaseType::Half},       {"float", BaseType::Float},
        {"double", BaseType::Double}, {"min16float", BaseType::Half}, {"min10float", BaseType::Half},
        {"min16int", BaseType::Int},  {"min12int", BaseType::Int},    {"min16uint", BaseType::Uint}};
    for (const auto& [name, base] : scalars) {
        table.emplace(name, Type{base});
        for (size_t rows = 1; rows <= 4; ++rows) {
            table.emplace(fmt::format("{}{}", name, rows), Type::make_vector(base, rows));
            for (size_t columns = 1; columns <= 4; ++columns)
                table.emplace(fmt::format("{}{}x{}", name, rows, columns), Type::make_matrix(base, rows, columns));
        }
    }
}

void add_object_types(TypeTable& table) {
    for (size_t i = 0; i < std::size(dims); ++i) {
        const Type texture{.base = BaseType::Texture, .columns = 4, .dim = static_cast<Dim>(i)};
        table.emplace(fmt::format("Texture{}", dims[i].suffix), texture);
        if (texture.dim > Dim::Cube) continue;
        table.emplace("texture" + to_upper_case(std::string(dims[i].suffix)), texture);
        table.emplace("sampler" + to_upper_case(std::string(dims[i].suffix)),
                      Type{.base = BaseType::Sampler, .dim = texture.dim});
    }
    table.emplace("SamplerState", Type{.base = BaseType::Sampler, .is_state = true});
    table.emplace("SamplerComparisonState", Type{.base = BaseType::Sampler, .is_state = true, .is_comparison = true});
    for (const char* name : {"BlendState", "DepthStencilState", "RasterizerState"})
        table.emplace(name, Type{BaseType::State});
}

unsigned get_base_conversion_cost(BaseType from, BaseType to) {
    if (from == to) return 0;
    if (is_float(from) == is_float(to) && to != BaseType::Bool) return to > from ? 1 : 2;
    return to == BaseType::Float ? 3 : is_float(to) ? 4 : 5;
}

bool is_row_or_column(const Type& type) { return type.rows == 1 || type.columns == 1; }

std::optional<Conversion> find_numeric_conversion(const Type& from, const Type& to) {
    const size_t from_count = from.get_leaf_count();
    const size_t to_count = to.get_leaf_count();
    const bool is_compatible =
        from_count == 1 || to_count == 1 ||
        (from.shape == to.shape
             ? to.rows <= from.rows && to.columns <= from.columns
             : to_count == from_count || (to_count < from_count && is_row_or_column(from) && is_row_or_column(to)));
    if (!is_compatible) return std::nullopt;
    const unsigned shape_cost = to_count < from_count
                                    ? 4 * reshaping_cost + static_cast<unsigned>(from_count - to_count) * 8
                                : to_count > from_count || from.shape != to.shape ? reshaping_cost
                                                                                  : 0;
    return Conversion{shape_cost + get_base_conversion_cost(from.base, to.base), to_count < from_count};
}

}  // namespace

const DimInfo& get_dim_info(Dim dim) { return dims[static_cast<size_t>(dim)]; }

Type Type::make_vector(BaseType base, size_t length) {
    return {base, length == 1 ? Shape::Scalar : Shape::Vector, 1, static_cast<uint8_t>(length)};
}

Type Type::make_matrix(BaseType base, size_t rows, size_t columns) {
    return {base, Shape::Matrix, static_cast<uint8_t>(rows), static_cast<uint8_t>(columns)};
}

bool Type::has_numbers() const {
    return base <= BaseType::Double || (base == BaseType::Struct && !structure->has_handles);
}

bool Type::has_handles() const {
    return base == BaseType::Sampler || base == BaseType::Texture ||
           (base == BaseType::Struct && structure->has_handles);
}

Type Type::with_base(BaseType other) const {
    Type result = *this;
    result.base = other;
    return result;
}

size_t Type::get_leaf_count() const {
    size_t count = base == BaseType::Struct ? structure->leaf_count : base <= BaseType::Double ? rows * columns : 1;
    for (const uint32_t length : lengths) count *= length;
    return count;
}

size_t Type::get_element_count() const {
    if (is_array()) return lengths.front();
    if (base == BaseType::Struct) return structure->fields.size();
    return shape == Shape::Matrix ? rows : shape == Shape::Vector ? columns : 0;
}

Type Type::get_element_type(size_t index) const {
    if (is_array()) {
        Type element = *this;
        element.lengths.erase(element.lengths.begin());
        return element;
    }
    return base == BaseType::Struct ? structure->fields[index].type
                                    : make_vector(base, shape == Shape::Matrix ? columns : 1);
}

size_t Type::get_leaf_offset(size_t element_index) const {
    return is(BaseType::Struct) ? structure->fields[element_index].leaf_offset
                                : element_index * get_element_type(0).get_leaf_count();
}

BaseType Type::get_leaf_base(size_t leaf) const {
    if (base != BaseType::Struct) return base;
    leaf %= structure->leaf_count;
    const Field& field = *std::prev(std::ranges::upper_bound(structure->fields, leaf, {}, &Field::leaf_offset));
    return field.type.get_leaf_base(leaf - field.leaf_offset);
}

std::string Type::get_name() const {
    std::string text(base == BaseType::Struct ? structure->name : base_names[static_cast<size_t>(base)]);
    if (shape == Shape::Vector) text += std::to_string(columns);
    if (shape == Shape::Matrix) text += fmt::format("{}x{}", rows, columns);
    if (base == BaseType::Texture && dim != Dim::Any) text = fmt::format("Texture{}", get_dim_info(dim).suffix);
    if (base == BaseType::Sampler) text += to_upper_case(std::string(get_dim_info(dim).suffix));
    if (is_state) text = is_comparison ? "SamplerComparisonState" : "SamplerState";
    for (const uint32_t length : lengths) text += fmt::format("[{}]", length);
    return text;
}

std::optional<Type> find_builtin_type(std::string_view name) {
    static const TypeTable case_sensitive = [] {
        TypeTable table;
        add_numeric_types(table);
        add_object_types(table);
        table.emplace("void", Type{BaseType::Void});
        return table;
    }();
    // The type names of Direct3D 8 effects are case-insensitive.
    static const TypeTable case_insensitive = {{"dword", {BaseType::Uint}},
                                               {"float", {BaseType::Float}},
                                               {"vector", Type::make_vector(BaseType::Float, 4)},
                                               {"matrix", Type::make_matrix(BaseType::Float, 4, 4)},
                                               {"string", {BaseType::String}},
                                               {"texture", case_sensitive.at("texture")},
                                               {"sampler", case_sensitive.at("sampler")},
                                               {"pixelshader", {BaseType::Shader}},
                                               {"vertexshader", {BaseType::Shader}}};
    if (const auto it = case_sensitive.find(name); it != case_sensitive.end()) return it->second;
    if (const auto it = case_insensitive.find(to_lower_case(name)); it != case_insensitive.end()) return it->second;
    return std::nullopt;
}

std::optional<Conversion> find_implicit_conversion(const Type& from, const Type& to) {
    if (from == to || from.is_error() || to.is_error()) return Conversion{};
    if (from.is_numeric() && to.is_numeric()) return find_numeric_conversion(from, to);
    if (from.has_numbers() && to.has_numbers())
        return from.get_leaf_count() == to.get_leaf_count() ? std::optional(Conversion{2 * reshaping_cost})
                                                            : std::nullopt;
    const bool is_same_kind = from.base == to.base && from.base != BaseType::Struct && from.lengths == to.lengths &&
                              from.is_comparison == to.is_comparison &&
                              (from.dim == to.dim || from.dim == Dim::Any || to.dim == Dim::Any);
    return is_same_kind ? std::optional(Conversion{1}) : std::nullopt;
}

bool can_cast(const Type& from, const Type& to) {
    if (find_implicit_conversion(from, to)) return true;
    return from.has_numbers() && to.has_numbers() && (!from.is_numeric() || !to.is_numeric()) &&
           (from.is_single_value() || from.get_leaf_count() >= to.get_leaf_count());
}

std::optional<Type> find_common_type(const Type& a, const Type& b) {
    const BaseType base = std::max(a.base, b.base);
    if (b.is_single_value()) return a.with_base(base);
    if (a.is_single_value()) return b.with_base(base);
    if (a.shape == b.shape) return Type{base, a.shape, std::min(a.rows, b.rows), std::min(a.columns, b.columns)};
    if (a.get_leaf_count() == b.get_leaf_count()) return a.with_base(base);
    if (is_row_or_column(a) && is_row_or_column(b))
        return Type::make_vector(base, std::min(a.get_leaf_count(), b.get_leaf_count()));
    return std::nullopt;
}

}  // namespace lampc::fx

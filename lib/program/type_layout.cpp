#include "program/type_layout.h"

#include <algorithm>

#include <fmt/format.h>

namespace lampc {
namespace {

constexpr ScalarInfo scalar_table[] = {
    {"bool", "b", 4, false, false},      {"int8_t", "i8", 1, false, true},     {"uint8_t", "u8", 1, false, false},
    {"int16_t", "i16", 2, false, true},  {"uint16_t", "u16", 2, false, false}, {"int", "i", 4, false, true},
    {"uint", "u", 4, false, false},      {"int64_t", "i64", 8, false, true},   {"uint64_t", "u64", 8, false, false},
    {"float16_t", "f16", 2, true, true}, {"float", "", 4, true, true},         {"double", "d", 8, true, true},
    {"address", "", 8, false, false},    {"struct", "", 0, false, false},
};

// Sums `per_element` over the scalars, vectors and matrices of `type`. `per_member` computes that sum for a member.
template <typename Count>
Count sum_over_elements(const TypeLayout& type, uint32_t per_element, Count (TypeLayout::*per_member)() const) {
    Count count = type.is_struct() ? 0 : per_element;
    for (const Member& member : type.members) count += (member.type.*per_member)();
    for (const Dimension& dimension : type.dimensions) count *= dimension.count;
    return count;
}

}  // namespace

const ScalarInfo& get_info(Scalar scalar) { return scalar_table[static_cast<size_t>(scalar)]; }

TypeLayout TypeLayout::get_element_type() const {
    TypeLayout type = *this;
    type.dimensions.erase(type.dimensions.begin());
    return type;
}

TypeLayout TypeLayout::strip_arrays() const {
    TypeLayout type = *this;
    type.dimensions.clear();
    return type;
}

std::string TypeLayout::get_base_name() const {
    if (is_struct()) return struct_name;
    const ScalarInfo& scalar_info = get_info(scalar);
    if (!is_matrix())
        return rows == 1 ? std::string(scalar_info.name) : fmt::format("{}vec{}", scalar_info.prefix, rows);
    return fmt::format("{}mat{}{}", scalar_info.prefix, columns, rows == columns ? "" : fmt::format("x{}", rows));
}

std::string TypeLayout::get_name() const {
    std::string text = get_base_name();
    for (const Dimension& dimension : dimensions)
        text += dimension.count == 0 ? "[]" : fmt::format("[{}]", dimension.count);
    return text;
}

uint32_t TypeLayout::get_size() const {
    if (is_array()) return dimensions.front().count * dimensions.front().stride;
    if (is_matrix()) return get_vector_count() * matrix_stride;
    uint32_t end = rows * get_info(scalar).size;
    for (const Member& member : members) end = std::max(end, member.get_end_offset());
    return end;
}

size_t TypeLayout::get_unpadded_size() const {
    return sum_over_elements(*this, rows * columns * get_info(scalar).size, &TypeLayout::get_unpadded_size);
}

uint32_t TypeLayout::get_max_scalar_size() const {
    uint32_t max_size = get_info(scalar).size;
    for (const Member& member : members) max_size = std::max(max_size, member.type.get_max_scalar_size());
    return std::max(max_size, 1U);
}

bool TypeLayout::has_row_major() const {
    return row_major || std::ranges::any_of(members, [](const Member& member) { return member.type.has_row_major(); });
}

size_t TypeLayout::count_scalars() const {
    return sum_over_elements(*this, rows * columns, &TypeLayout::count_scalars);
}

uint32_t TypeLayout::count_locations() const {
    const uint32_t per_column = rows * get_info(scalar).size > 16 ? 2 : 1;
    return sum_over_elements(*this, columns * per_column, &TypeLayout::count_locations);
}

bool is_same_type(const TypeLayout& a, const TypeLayout& b, NameMatching names) {
    const auto is_same_member = [&](const Member& x, const Member& y) {
        return x.offset == y.offset && (names == NameMatching::Ignore || x.name == y.name) &&
               is_same_type(x.type, y.type, names);
    };
    return a.scalar == b.scalar && a.rows == b.rows && a.columns == b.columns && a.matrix_stride == b.matrix_stride &&
           a.row_major == b.row_major && a.dimensions == b.dimensions &&
           (names == NameMatching::Ignore || a.struct_name == b.struct_name) &&
           std::equal(a.members.begin(), a.members.end(), b.members.begin(), b.members.end(), is_same_member);
}

void add_to_hash(Hasher& hasher, const TypeLayout& type) {
    hasher.add(type.scalar, type.rows, type.columns, type.matrix_stride, type.row_major, type.struct_name);
    hasher.add(type.dimensions.size(), type.members.size());
    for (const Dimension& dimension : type.dimensions) hasher.add(dimension);
    for (const Member& member : type.members) {
        hasher.add(member.name, member.offset);
        add_to_hash(hasher, member.type);
    }
}

}  // namespace lampc

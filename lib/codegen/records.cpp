#include "codegen/records.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <glm/gtc/packing.hpp>

namespace lampc {
namespace {

// Returns the host array dimensions of `type`. A vector in an array or matrix is padded to its stride.
std::vector<uint32_t> compute_extents(const TypeLayout& type) {
    std::vector<uint32_t> extents;
    for (const Dimension& dimension : type.dimensions) extents.push_back(dimension.count);
    if (type.is_struct()) return extents;
    if (type.is_matrix()) extents.push_back(type.get_vector_count());
    const uint32_t stride = type.is_matrix()  ? type.matrix_stride
                            : type.is_array() ? type.dimensions.back().stride
                                              : type.get_size();
    if (const uint32_t length = stride / get_info(type.scalar).size; length > 1) extents.push_back(length);
    return extents;
}

class DefaultCollector {
public:
    std::vector<DefaultScalar> scalars;

    void add_member(const Member& member, std::span<const double>& values, DefaultScalar parent) {
        parent.offset += member.offset;
        parent.path.push_back({member.name, {}});
        add_scalars(member.type, compute_extents(member.type).size(), values, parent);
    }

private:
    static DefaultScalar append_index(DefaultScalar parent, uint32_t index, uint32_t stride) {
        parent.offset += index * stride;
        parent.path.back().second.push_back(index);
        return parent;
    }

    void add_scalars(const TypeLayout& type, size_t extent_count, std::span<const double>& values,
                     const DefaultScalar& parent) {
        if (type.is_array()) {
            const TypeLayout element = type.get_element_type();
            const Dimension& dimension = type.dimensions.front();
            for (uint32_t i = 0; i < dimension.count; ++i)
                add_scalars(element, extent_count, values, append_index(parent, i, dimension.stride));
            return;
        }
        for (const Member& member : type.members) add_member(member, values, parent);
        for (uint32_t i = 0; !type.is_struct() && i < type.rows * type.columns; ++i) {
            const uint32_t column = i / type.rows;
            const uint32_t row = i % type.rows;
            DefaultScalar scalar =
                type.is_matrix() ? append_index(parent, type.row_major ? row : column, type.matrix_stride) : parent;
            if (scalar.path.back().second.size() < extent_count)
                scalar = append_index(scalar, type.row_major ? column : row, get_info(type.scalar).size);
            scalar.scalar = type.scalar;
            scalar.value = values.front();
            values = values.subspan(1);
            if (scalar.value != 0 && (get_info(type.scalar).is_float || !std::isnan(scalar.value)))
                scalars.push_back(std::move(scalar));
        }
    }
};

}  // namespace

void RecordBuilder::add_block(const std::string& name, const TypeLayout& layout, uint32_t size,
                              std::vector<Record>& records) {
    Record record = make_record(layout, size, records);
    record.name = name;
    if (record.size > 0) records.push_back(std::move(record));
}

Record RecordBuilder::make_record(const TypeLayout& structure, uint32_t size, std::vector<Record>& records) {
    std::vector<Member> members = structure.members;
    std::ranges::stable_sort(members, {}, &Member::offset);
    Record record{.size = size};
    uint32_t cursor = 0;
    uint32_t alignment = 1;
    const auto add_padding_until = [&](uint32_t offset) {
        if (offset > cursor)
            record.fields.push_back({.offset = cursor, .size = offset - cursor, .extents = {offset - cursor}});
    };
    for (size_t i = 0; i < members.size(); ++i) {
        const TypeLayout& type = members[i].type;
        RecordField field{members[i].name,       members[i].offset, type.get_size(), type.scalar, {},
                          compute_extents(type), type.get_name()};
        if (type.row_major) field.shader_type += ", row-major";
        if (type.is_struct() && type.is_array()) {
            field.record = get_or_create_record(type.strip_arrays(), type.dimensions.back().stride, records);
        } else if (type.is_struct()) {
            // Includes the trailing padding if it fits, so that the struct shares the record of an array element.
            const uint32_t available_size = (i + 1 < members.size() ? members[i + 1].offset : size) - field.offset;
            field.size =
                round_up(field.size, round_up(field.size, 16) <= available_size ? 16 : type.get_max_scalar_size());
            field.record = get_or_create_record(type, field.size, records);
        }
        if (type.is_runtime_array()) {
            record.size = round_up(field.offset, alignment);
            break;
        }
        add_padding_until(field.offset);
        cursor = field.offset + field.size;
        alignment = std::max(alignment, type.get_max_scalar_size());
        record.fields.push_back(std::move(field));
    }
    add_padding_until(record.size);
    return record;
}

std::string RecordBuilder::get_or_create_record(const TypeLayout& structure, uint32_t size,
                                                std::vector<Record>& records) {
    Hasher hasher;
    add_to_hash(hasher.add(size), structure);
    const auto [iterator, is_new] = record_names_.try_emplace(hasher.get_digest());
    if (is_new) {
        Record record = make_record(structure, size, records);
        iterator->second = record.name = identifiers_.make_name(identifiers_.get_prefix(), structure.struct_name);
        records.push_back(std::move(record));
    }
    return iterator->second;
}

std::vector<DefaultScalar> collect_default_scalars(const TypeLayout& layout) {
    DefaultCollector collector;
    for (const Member& member : layout.members) {
        if (std::span<const double> values = member.default_value; !values.empty())
            collector.add_member(member, values, {});
    }
    return std::move(collector.scalars);
}

uint64_t encode_bits(const DefaultScalar& scalar) {
    const double value = scalar.value;
    if (scalar.scalar == Scalar::Float) return std::bit_cast<uint32_t>(static_cast<float>(value));
    if (scalar.scalar == Scalar::Double) return std::bit_cast<uint64_t>(value);
    if (scalar.scalar == Scalar::Half) return glm::packHalf1x16(static_cast<float>(value));
    const uint64_t bits = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
    return bits & UINT64_MAX >> (64 - get_info(scalar.scalar).size * 8);
}

}  // namespace lampc

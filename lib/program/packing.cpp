#include "program/packing.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace lampc {
namespace {

constexpr uint32_t register_size = 16;

uint32_t get_vector_alignment(Scalar scalar, uint32_t length) {
    return get_info(scalar).size * (length == 3 ? 4 : length);
}

uint32_t compute_alignment(Packing packing, const TypeLayout& type) {
    const bool is_aggregate = type.is_array() || type.is_struct() || type.is_matrix();
    if (packing == Packing::ConstantBuffer) return is_aggregate ? register_size : get_info(type.scalar).size;
    uint32_t alignment = get_vector_alignment(type.scalar, type.is_matrix() ? type.get_vector_length() : type.rows);
    for (const Member& member : type.members) alignment = std::max(alignment, compute_alignment(packing, member.type));
    return is_aggregate && packing == Packing::Std140 ? std::max(alignment, register_size) : alignment;
}

uint32_t compute_array_stride(Packing packing, const TypeLayout& array) {
    return round_up(array.get_element_type().get_size(), compute_alignment(packing, array));
}

std::optional<PackingViolation> find_stride_violation(const Member& member, Packing packing) {
    const auto make_violation = [&](std::string_view element_kind, uint32_t actual, uint32_t expected) {
        return PackingViolation{member.site, fmt::format("the {} of '{}' are {} bytes apart, not {}", element_kind,
                                                         member.name, actual, expected)};
    };
    TypeLayout type = member.type;
    for (; type.is_array(); type = type.get_element_type()) {
        const uint32_t stride = type.dimensions.front().stride;
        if (stride != compute_array_stride(packing, type))
            return make_violation("elements", stride, compute_array_stride(packing, type));
    }
    if (type.is_matrix() && type.matrix_stride != compute_alignment(packing, type)) {
        return make_violation(type.row_major ? "rows" : "columns", type.matrix_stride,
                              compute_alignment(packing, type));
    }
    return std::nullopt;
}

void add_padding(std::vector<Member>& members, uint32_t begin, uint32_t end) {
    for (uint32_t offset = round_up(begin, sizeof(float)); offset < end;) {
        Member padding{.name = fmt::format("lampc_pad{}", offset), .offset = offset};
        const uint32_t register_count = offset % register_size == 0 ? (end - offset) / register_size : 0;
        if (register_count > 0) padding.type.rows = 4;
        if (register_count > 1) padding.type.dimensions = {{register_count, register_size}};
        offset = padding.get_end_offset();
        members.push_back(std::move(padding));
    }
}

}  // namespace

uint32_t compute_next_offset(Packing packing, uint32_t cursor, const TypeLayout& type) {
    const uint32_t offset = round_up(cursor, compute_alignment(packing, type));
    const bool straddles = offset / register_size != (offset + type.get_size() - 1) / register_size;
    return packing == Packing::ConstantBuffer && straddles ? round_up(offset, register_size) : offset;
}

uint32_t compute_packed_end(Packing packing, const Member& member) {
    const TypeLayout& type = member.type;
    if (type.is_struct()) return round_up(member.get_end_offset(), compute_alignment(packing, type));
    if (packing != Packing::ConstantBuffer || (!type.is_array() && !type.is_matrix())) return member.get_end_offset();
    const uint32_t last_vector_size =
        (type.is_matrix() ? type.get_vector_length() : type.rows) * get_info(type.scalar).size;
    return member.get_end_offset() - round_up(last_vector_size, register_size) + last_vector_size;
}

std::optional<PackingViolation> find_packing_violation(const TypeLayout& block, Packing packing) {
    std::vector<Member> members = block.members;
    std::ranges::stable_sort(members, {}, &Member::offset);
    uint32_t cursor = 0;
    for (const Member& member : members) {
        if (auto nested = find_packing_violation(member.type, packing)) return nested;
        if (auto stride = find_stride_violation(member, packing)) return stride;
        if (const uint32_t expected = compute_next_offset(packing, std::max(cursor, member.offset), member.type);
            expected != member.offset) {
            return PackingViolation{member.site,
                                    fmt::format("'{}' is at byte {}, not {}", member.name, member.offset, expected)};
        }
        cursor = compute_packed_end(packing, member);
    }
    return std::nullopt;
}

TypeLayout insert_padding(const TypeLayout& structure, Packing packing, uint32_t min_size) {
    TypeLayout padded = structure;
    std::vector<Member> members = std::exchange(padded.members, {});
    std::ranges::stable_sort(members, {}, &Member::offset);
    uint32_t cursor = 0;
    for (Member& member : members) {
        // Also pads a gap that only prevents a vector from straddling registers: SPIRV-Cross omits those from sizes.
        if (round_up(cursor, compute_alignment(packing, member.type)) < member.offset)
            add_padding(padded.members, cursor, member.offset);
        cursor = compute_packed_end(packing, member);
        padded.members.push_back(std::move(member));
    }
    add_padding(padded.members, cursor, min_size);
    return padded;
}

}  // namespace lampc

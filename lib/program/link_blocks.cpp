#include <algorithm>

#include <fmt/format.h>

#include "program/linker.h"
#include "program/packing.h"

namespace lampc {
namespace {

uint64_t get_extent_end(const Member& member) {
    return member.type.is_runtime_array() ? UINT64_MAX : member.get_end_offset();
}

bool has_overlap(const Member& a, const Member& b) {
    return a.offset < get_extent_end(b) && b.offset < get_extent_end(a);
}

// Returns an element or member of `aggregate`, with its offset relative to the block.
Member make_submember(const Member& aggregate, const std::string& name, TypeLayout type, uint32_t offset) {
    return {aggregate.name + name, std::move(type), aggregate.offset + offset, aggregate.site};
}

struct MemberConflict {
    Member earlier;
    Member later;
};

// Returns the first pair of scalars, vectors or matrices that overlap and differ in offset or type.
std::optional<MemberConflict> find_conflict(const Member& earlier, const Member& later) {
    if (!has_overlap(earlier, later)) return std::nullopt;
    const TypeLayout& a = earlier.type;
    const TypeLayout& b = later.type;
    const auto make_element = [](const Member& array, uint32_t index) {
        return make_submember(array, fmt::format("[{}]", index), array.type.get_element_type(),
                              index * array.type.dimensions.front().stride);
    };
    if (a.is_array() && b.is_array() && earlier.offset == later.offset &&
        a.dimensions.front().stride == b.dimensions.front().stride) {
        return find_conflict(make_element(earlier, 0), make_element(later, 0));
    }
    const bool split_earlier = a.is_array() || (a.is_struct() && !b.is_array());
    if (!split_earlier && !b.is_array() && !b.is_struct()) {
        if (earlier.offset == later.offset && is_same_type(a, b, NameMatching::Ignore)) return std::nullopt;
        return MemberConflict{earlier, later};
    }

    const Member& aggregate = split_earlier ? earlier : later;
    const Member& other = split_earlier ? later : earlier;
    const auto check_submember = [&](const Member& submember) {
        return split_earlier ? find_conflict(submember, other) : find_conflict(other, submember);
    };
    if (!aggregate.type.is_array()) {
        for (const Member& member : aggregate.type.members) {
            Member submember = make_submember(aggregate, "." + member.name, member.type, member.offset);
            submember.site = member.site;
            if (auto conflict = check_submember(submember)) return conflict;
        }
        return std::nullopt;
    }
    // The relative offsets of two arrays are periodic, with a period well below this element count.
    constexpr uint32_t max_elements = 256;
    const Dimension& dimension = aggregate.type.dimensions.front();
    const uint32_t first = other.offset > aggregate.offset ? (other.offset - aggregate.offset) / dimension.stride : 0;
    for (uint32_t i = first; i < first + max_elements && (dimension.count == 0 || i < dimension.count); ++i) {
        const Member submember = make_element(aggregate, i);
        if (submember.offset >= get_extent_end(other)) break;
        if (auto conflict = check_submember(submember)) return conflict;
    }
    return std::nullopt;
}

std::string describe_member(const Member& member) {
    return fmt::format("{}{} '{}' at byte {}", member.type.row_major ? "row-major " : "", member.type.get_name(),
                       member.name, member.offset);
}

void report_conflict(const LinkedResource& block, const MemberConflict& conflict, const ProgramReporter& reporter) {
    const auto& [earlier, later] = conflict;
    const std::string binding = block.explicit_binding ? fmt::format(" (binding {})", *block.explicit_binding) : "";
    reporter
        .report(Code::BlockMismatch, later.site, "block '{}'{} has {} here, but {} in the {} stage", block.name,
                binding, describe_member(later), describe_member(earlier), get_info(earlier.site.stage).display_name)
        .add_note(reporter.program.resolve_site(earlier.site), fmt::format("'{}' is declared here", earlier.name));
}

void warn_if_moved(const std::vector<Member>& earlier, const Member& member, const ProgramReporter& reporter) {
    const auto previous = std::ranges::find(earlier, member.name, &Member::name);
    if (previous == earlier.end() || previous->offset == member.offset) return;
    reporter.report_mismatch(Code::MemberMoved, member.site, previous->site,
                             fmt::format("'{}' is at byte {} here, but at byte {} of the same block", member.name,
                                         member.offset, previous->offset));
}

// Among overlapping members, keeps the one whose byte range contains the others.
void add_member(LinkedResource& block, Member member) {
    std::vector<Member>& members = block.layout.members;
    const auto is_overlapping = [&](const Member& other) { return has_overlap(other, member); };
    if (const auto overlap = std::ranges::find_if(members, is_overlapping); overlap != members.end()) {
        if (overlap->offset == member.offset && is_same_type(overlap->type, member.type, NameMatching::Compare)) return;
        block.has_common_layout = false;
        const auto is_covered = [&](const Member& other) {
            return !is_overlapping(other) ||
                   (other.offset >= member.offset && get_extent_end(other) <= get_extent_end(member));
        };
        if (!std::ranges::all_of(members, is_covered) ||
            (overlap->offset == member.offset && get_extent_end(*overlap) == get_extent_end(member)))
            return;
        std::erase_if(members, is_overlapping);
    }
    if (std::ranges::find(members, member.name, &Member::name) != members.end())
        member.name += fmt::format("_{}", get_info(member.site.stage).extension);
    members.insert(std::ranges::upper_bound(members, member.offset, {}, &Member::offset), std::move(member));
}

// Two partially overlapping aggregates cannot be represented in one member list.
std::optional<MemberConflict> find_partial_overlap(const Member& earlier, const Member& later) {
    const bool starts_first = earlier.offset < later.offset;
    const bool is_partial = has_overlap(earlier, later) && earlier.offset != later.offset &&
                            get_extent_end(earlier) != get_extent_end(later) &&
                            starts_first == (get_extent_end(earlier) < get_extent_end(later));
    return is_partial ? std::optional(MemberConflict{earlier, later}) : std::nullopt;
}

}  // namespace

void merge_block(LinkedResource& block, const Resource& stage_block, const ProgramReporter& reporter) {
    if (is_same_type(block.layout, stage_block.layout, NameMatching::Compare)) return;
    std::ranges::stable_sort(block.layout.members, {}, &Member::offset);
    const std::vector<Member> earlier = block.layout.members;
    for (const Member& member : stage_block.layout.members) {
        for (const Member& existing : earlier) {
            auto conflict = find_conflict(existing, member);
            if (!conflict) conflict = find_partial_overlap(existing, member);
            // Later conflicts are usually caused by the first one, so they are not reported.
            if (conflict) return report_conflict(block, *conflict, reporter);
        }
    }
    for (const Member& member : stage_block.layout.members) {
        warn_if_moved(earlier, member, reporter);
        add_member(block, member);
    }
}

void merge_loose_uniforms(LinkedResource& block, const Resource& stage_block, const ProgramReporter& reporter) {
    std::vector<Member>& members = block.layout.members;
    for (Member member : stage_block.layout.members) {
        const auto existing = std::ranges::find(members, member.name, &Member::name);
        if (existing == members.end()) {
            member.offset =
                compute_next_offset(Packing::Std140, compute_packed_end(Packing::Std140, members.back()), member.type);
            members.push_back(std::move(member));
        } else if (!is_same_type(existing->type, member.type, NameMatching::Compare)) {
            const std::string type = member.type.get_name();
            const std::string other_type = existing->type.get_name();
            reporter.report_mismatch(Code::BlockMismatch, member.site, existing->site,
                                     fmt::format("uniform '{}' is {} here, but {}", member.name, type,
                                                 other_type == type ? "has a different layout" : other_type));
        } else if (existing->default_value.empty()) {
            existing->default_value = member.default_value;
        } else if (!member.default_value.empty() && member.default_value != existing->default_value) {
            reporter.report_mismatch(Code::DefaultMismatch, member.site, existing->site,
                                     fmt::format("uniform '{}' has a different initializer", member.name));
        }
    }
}

}  // namespace lampc

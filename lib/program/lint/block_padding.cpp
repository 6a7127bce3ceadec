#include <algorithm>

#include <fmt/ranges.h>

#include "program/lint/lints.h"
#include "program/packing.h"
#include "program/program_reporter.h"

namespace lampc {
namespace {

struct MemberOrder {
    std::vector<std::string_view> names;
    uint32_t size = 0;
};

// Greedy order: repeatedly selects the member with the least padding before it, and the largest one on a tie.
MemberOrder compute_compact_order(const TypeLayout& block) {
    std::vector<const Member*> remaining;
    remaining.reserve(block.members.size());
    for (const Member& member : block.members) remaining.push_back(&member);
    MemberOrder order;
    while (!remaining.empty()) {
        const auto compute_offset = [&](const Member* member) {
            return compute_next_offset(Packing::Std140, order.size, member->type);
        };
        const auto next = std::ranges::min_element(remaining, {}, [&](const Member* member) {
            return std::pair(compute_offset(member), -int64_t{member->type.get_size()});
        });
        const TypeLayout& type = (*next)->type;
        order.names.push_back((*next)->name);
        order.size = compute_offset(*next) + round_up(type.get_size(), type.is_struct() ? 16 : 1);
        remaining.erase(next);
    }
    order.size = round_up(order.size, 16);
    return order;
}

}  // namespace

void check_block_padding(const LintContext& context, Diagnostics& diagnostics) {
    const ProgramReporter reporter{context.program, diagnostics};
    for (const LinkedResource& block : context.program.resources) {
        if (block.kind != ResourceKind::UniformBlock) continue;
        const MemberOrder order = compute_compact_order(block.layout);
        if (order.size >= block.get_block_size()) continue;
        reporter.report(Code::BlockPadding, block.site,
                        "'{}' is {} bytes, but would be {} bytes with the member order {}", block.name,
                        block.get_block_size(), order.size, fmt::join(order.names, ", "));
    }
}

}  // namespace lampc

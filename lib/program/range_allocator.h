#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

namespace lampc {

// Allocates ranges of consecutive locations, bindings or slots.
class RangeAllocator {
public:
    bool is_free(uint64_t first, uint64_t count) const {
        const auto next = ends_.lower_bound(first + count);
        return next == ends_.begin() || std::prev(next)->second <= first;
    }

    void reserve(uint64_t first, uint64_t count) {
        uint64_t end = first + count;
        for (auto range = ends_.upper_bound(end); range != ends_.begin() && std::prev(range)->second >= first;) {
            first = std::min(first, std::prev(range)->first);
            end = std::max(end, std::prev(range)->second);
            ends_.erase(std::prev(range));
        }
        ends_[first] = end;
    }

    uint32_t allocate(uint64_t count) {
        uint64_t first = 0;
        for (const auto& [start, end] : ends_) {
            if (first + count <= start) break;
            first = end;
        }
        reserve(first, count);
        return static_cast<uint32_t>(std::min<uint64_t>(first, UINT32_MAX));
    }

private:
    // Maps the start of each reserved range to its end. Overlapping and adjacent ranges are merged.
    std::map<uint64_t, uint64_t> ends_;
};

}  // namespace lampc

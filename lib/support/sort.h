#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace lampc {

// A stable sort for items that are expensive to move. Each is moved once, or not at all if `items` is sorted.
template <typename Item, typename GetText>
void sort_by_text(std::vector<Item>& items, const GetText& get_text) {
    if (std::ranges::is_sorted(items, {}, get_text)) return;
    std::vector<std::pair<std::string_view, size_t>> order;
    order.reserve(items.size());
    for (const Item& item : items) order.emplace_back(get_text(item), order.size());
    std::ranges::sort(order);
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const auto& [text, index] : order) sorted.push_back(std::move(items[index]));
    items = std::move(sorted);
}

}  // namespace lampc

#include "support/glob.h"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "support/strings.h"

namespace lampc {
namespace {

// A star matches any sequence of items. Backtracking returns only to the last star, so the time is at most quadratic.
template <typename Items, typename IsStar, typename MatchesItem>
bool matches_sequence(const Items& pattern, const Items& items, IsStar is_star, MatchesItem matches_item) {
    std::optional<std::pair<size_t, size_t>> backtrack;
    size_t p = 0;
    for (size_t i = 0; i < items.size();) {
        if (p < pattern.size() && is_star(pattern[p])) {
            backtrack = {++p, i};
        } else if (p < pattern.size() && matches_item(pattern[p], items[i])) {
            ++p;
            ++i;
        } else if (backtrack) {
            p = backtrack->first;
            i = ++backtrack->second;
        } else {
            return false;
        }
    }
    while (p < pattern.size() && is_star(pattern[p])) ++p;
    return p == pattern.size();
}

bool matches_name(std::string_view pattern, std::string_view name) {
    return matches_sequence(
        pattern, name, [](char c) { return c == '*'; },
        [](char expected, char c) { return expected == '?' || expected == c; });
}

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view path) {
    std::vector<std::string_view> names = split_string(pattern, "/\\");
    if (names.size() == 1 && !pattern.starts_with('/')) names.insert(names.begin(), "**");
    std::erase(names, ".");
    return matches_sequence(
        names, split_string(path, "/"), [](std::string_view name) { return name == "**"; }, matches_name);
}

}  // namespace lampc

#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace lampc {

// Generates names that are unique in one scope and do not shadow a name of an outer scope.
class NameGenerator {
public:
    // Returns the candidate name for `base` after `collision_count` collisions.
    using Formatter = std::function<std::string(std::string_view base, size_t collision_count)>;

    // The default formatter: base, base_2, base_3 and so on.
    static std::string append_ordinal(std::string_view base, size_t collision_count);

    NameGenerator() = default;
    explicit NameGenerator(Formatter formatter, const NameGenerator* outer = nullptr)
        : formatter_(std::move(formatter)), outer_(outer) {}

    // Reserves and returns the first candidate for `base` that is not in use.
    std::string generate(std::string_view base);
    // Returns false if `name` is already in use.
    bool reserve(const std::string& name);
    bool contains(std::string_view name) const;
    const std::set<std::string, std::less<>>& get_names() const { return names_; }
    void clear();

private:
    Formatter formatter_ = append_ordinal;
    const NameGenerator* outer_ = nullptr;
    std::set<std::string, std::less<>> names_;
    // By base name, so that generating many names from one base takes linear time.
    std::map<std::string, size_t> collision_counts_;
};

}  // namespace lampc

#include "support/name_generator.h"

namespace lampc {

std::string NameGenerator::append_ordinal(std::string_view base, size_t collision_count) {
    return collision_count == 0 ? std::string(base) : std::string(base) + '_' + std::to_string(collision_count + 1);
}

std::string NameGenerator::generate(std::string_view base) {
    std::string name = formatter_(base, 0);
    while (!reserve(name)) name = formatter_(base, ++collision_counts_[std::string(base)]);
    return name;
}

bool NameGenerator::reserve(const std::string& name) {
    return (outer_ == nullptr || !outer_->contains(name)) && names_.insert(name).second;
}

bool NameGenerator::contains(std::string_view name) const {
    return names_.contains(name) || (outer_ != nullptr && outer_->contains(name));
}

void NameGenerator::clear() {
    names_.clear();
    collision_counts_.clear();
}

}  // namespace lampc

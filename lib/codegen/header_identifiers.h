#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/hash.h"
#include "support/name_generator.h"

namespace lampc {

// Generates the unique identifiers of one header, which all start with one prefix.
class HeaderIdentifiers {
public:
    // Derives the prefix from `name`, which may contain any characters.
    explicit HeaderIdentifiers(std::string_view name);

    const std::string& get_prefix() const { return prefix_; }
    // Returns `base_name` + `_` + `suffix`, with a numeric suffix if that name is already used.
    std::string make_name(std::string_view base_name, std::string_view suffix);
    // Includes a hash of the header's name, so that two headers with the same prefix have different guards.
    std::string make_include_guard(std::string_view base_name);
    std::vector<std::string> list_names() const { return {names_.get_names().begin(), names_.get_names().end()}; }

private:
    Digest name_digest_;
    std::string prefix_;
    NameGenerator names_;
};

}  // namespace lampc

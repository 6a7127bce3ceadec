#pragma once

#include <string>
#include <string_view>

#include "support/name_generator.h"

namespace lampc::wgsl {

// A struct member shadows nothing, so predeclared names such as `length` and `step` are allowed.
std::string make_member_name(std::string_view preferred_name);

// Generates unique identifiers that do not shadow WGSL's predeclared names.
class Namer {
public:
    Namer();
    Namer(const Namer&) = delete;

    // Uses `fallback` if `preferred_name` is not an identifier.
    std::string make_global_name(std::string_view preferred_name, std::string_view fallback);
    // The result is unique in the current function, and differs from every global name generated so far.
    std::string make_local_name(std::string_view preferred_name, std::string_view fallback);
    void begin_function() { locals_.clear(); }

private:
    NameGenerator globals_;
    NameGenerator locals_;
};

}  // namespace lampc::wgsl

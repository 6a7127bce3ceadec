#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "backend/wgsl/namer.h"

namespace lampc::wgsl {

// Definitions of the GLSL functions that WGSL lacks. Each is emitted once per argument type.
class Polyfills {
public:
    explicit Polyfills(Namer& namer) : namer_(namer) {}

    // Returns the name of the polyfill. `type` is the type of its first argument.
    const std::string& get_or_define(std::string_view function, const std::string& type, uint32_t component_count);

    std::string definitions;

private:
    Namer& namer_;
    std::map<std::pair<std::string_view, std::string>, std::string> names_;
};

}  // namespace lampc::wgsl

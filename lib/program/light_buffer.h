#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "asset/project.h"
#include "program/stage_interface.h"
#include "source/diagnostic.h"
#include "source/preprocessor/token.h"

namespace lampc {

inline constexpr std::string_view light_buffer_name = "LightBuffer";

// Returns the length of `lights` if `resource` is a LightBuffer block, and nullopt otherwise.
std::optional<uint32_t> get_light_capacity(const Resource& resource);

// Checks that a block named LightBuffer has the built-in layout.
void check_light_buffer(const StageInterface& interface, const TokenStream& source, const Project& project,
                        Diagnostics& diagnostics);

}  // namespace lampc

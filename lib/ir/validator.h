#pragma once

#include <optional>
#include <string>

#include <spirv-tools/libspirv.h>

#include "ir/function.h"

namespace lampc::spirv {

// The oldest Vulkan environment that supports the SPIR-V version of `words`.
spv_target_env get_target_environment(const Words& words);

// The validator's first error under Vulkan's rules. `scalar_layout` allows the layouts of GL_EXT_scalar_block_layout.
std::optional<std::string> find_validation_error(const Words& words, bool scalar_layout);
// The same without Vulkan's rules and block layout rules, which do not apply before linking or to other targets.
std::optional<std::string> find_universal_validation_error(const Words& words);

}  // namespace lampc::spirv

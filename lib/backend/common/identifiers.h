#pragma once

#include <string>
#include <string_view>

#include "asset/target.h"

namespace lampc {

// Returns `name`, or a replacement if `language` reserves it. The result does not depend on the stage.
std::string escape_identifier(Language language, std::string_view name);

// Whether `name` is unusable as a struct member in a C or C++ header.
bool is_reserved_in_c(std::string_view name);

}  // namespace lampc

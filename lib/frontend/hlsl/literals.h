#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/hlsl/types.h"

namespace lampc::fx {

struct Number {
    // Infinity if the literal exceeds the range of float.
    double value;
    BaseType base;
};

// Parses an HLSL numeric literal such as `1.5e3f`, `0x1Fu` or `017`.
std::optional<Number> parse_number(std::string_view literal);
// Returns the UTF-8 text of a quoted string. A single backslash is preserved, because texture paths contain them.
std::string decode_string_literal(std::string_view literal);
// Returns the major version of a case-insensitive profile (3 for ps_3_0), or 0 if `profile` is unknown.
uint32_t parse_shader_model(std::string_view profile);

}  // namespace lampc::fx

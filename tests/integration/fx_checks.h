#pragma once

#include <string>
#include <string_view>

#include "support/sandbox.h"

namespace test {

inline const std::string sprite_pass = "\ntechnique T { pass P { PixelShader = compile ps_3_0 PS(); } }\n";
inline const std::string white_shader = "float4 PS() : COLOR { return 1; }";

// Returns the diagnostics of `lampc check` for an effect whose pixel shader is PS.
inline std::string check_effect(const std::string& text, const std::string& options = "") {
    return check_file("a.fx", text + sprite_pass, options);
}

// The globals are on line 1, and the body is on line 2.
inline std::string check_shader_body(std::string_view body, std::string_view globals = "") {
    return check_effect(fmt::format("{}float4 PS(float4 v : TEXCOORD0) : COLOR {{\n{}\nreturn v; }}", globals, body));
}

}  // namespace test

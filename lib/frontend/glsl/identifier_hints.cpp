#include <algorithm>

#include <fmt/format.h>

#include "frontend/glsl/messages.h"

namespace lampc {
namespace {

constexpr std::pair<std::string_view, std::string_view> hlsl_functions[] = {{"lerp", "mix"},
                                                                            {"frac", "fract"},
                                                                            {"rsqrt", "inversesqrt"},
                                                                            {"atan2", "atan"},
                                                                            {"saturate", "clamp(x, 0.0, 1.0)"},
                                                                            {"ddx", "dFdx"},
                                                                            {"ddy", "dFdy"},
                                                                            {"mul", "a * b"},
                                                                            {"tex2D", "texture"},
                                                                            {"texCUBE", "texture"}};

constexpr std::pair<std::string_view, std::string_view> hlsl_vectors[] = {
    {"float", "vec"}, {"half", "vec"}, {"int", "ivec"}, {"uint", "uvec"}, {"bool", "bvec"}};

// Prefixes of the fixed-function built-ins.
constexpr std::string_view fixed_function_prefixes[] = {
    "ftransform",       "gl_Color",         "gl_FrontColor",    "gl_BackColor", "gl_SecondaryColor",
    "gl_Normal",        "gl_MultiTexCoord", "gl_TexCoord",      "gl_ModelView", "gl_ProjectionMatrix",
    "gl_TextureMatrix", "gl_LightSource",   "gl_FrontMaterial", "gl_Fog",       "gl_DepthRange"};

std::optional<std::string> find_glsl_equivalent(std::string_view name) {
    for (const auto& [hlsl, glsl] : hlsl_functions) {
        if (name == hlsl) return std::string(glsl);
    }
    const auto is_size = [](char c) { return c >= '2' && c <= '4'; };
    for (const auto& [scalar, vector] : hlsl_vectors) {
        const std::string_view dimensions = name.substr(std::min(scalar.size(), name.size()));
        if (!name.starts_with(scalar) || dimensions.empty() || !is_size(dimensions[0])) continue;
        if (dimensions.size() == 1) return fmt::format("{}{}", vector, dimensions);
        if (vector == "vec" && dimensions == fmt::format("{0}x{0}", dimensions[0]))
            return fmt::format("mat{}", dimensions[0]);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> find_identifier_hint(std::string_view name) {
    if (name == "gl_FragColor" || name == "gl_FragData") return "; declare an output, such as 'out vec4 color;'";
    if (name == "gl_Vertex" ||
        std::ranges::any_of(fixed_function_prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }))
        return "; it does not exist in Vulkan SPIR-V, from which every target is built, so declare an input or a "
               "uniform";
    const std::optional<std::string> glsl = find_glsl_equivalent(name);
    return glsl ? std::optional(fmt::format("; in GLSL, write '{}'", *glsl)) : std::nullopt;
}

}  // namespace lampc

#include <fmt/format.h>

#include "frontend/glsl/rewrites.h"
#include "glslang/reserved_names.h"
#include "support/strings.h"

namespace lampc {
namespace {

// These allow explicit bindings and locations before GLSL 420, as drivers do.
constexpr std::string_view layout_extensions[] = {"GL_ARB_shading_language_420pack", "GL_ARB_separate_shader_objects",
                                                  "GL_ARB_explicit_attrib_location"};

// Keywords of Vulkan GLSL only.
constexpr std::string_view vulkan_keywords[] = {"sampler",          "samplerShadow", "texture1D",      "texture2D",
                                                "texture3D",        "textureCube",   "texture1DArray", "texture2DArray",
                                                "textureCubeArray", "texture2DRect", "textureBuffer",  "texture2DMS",
                                                "subpassInput"};

// Keywords and functions that GLSL ES 310 adds to 300.
const std::vector<std::string_view> added_in_es_310 = split_string(
    "buffer shared precise frexp ldexp packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 bitfieldExtract "
    "bitfieldInsert bitfieldReverse bitCount findLSB findMSB uaddCarry usubBorrow umulExtended imulExtended "
    "textureGather textureGatherOffset fma",
    " ");

// Keywords of GLSL 140 that legacy shaders may use as identifiers.
constexpr std::string_view added_in_140[] = {"flat",   "smooth", "noperspective", "centroid", "layout",    "uint",
                                             "case",   "filter", "active",        "common",   "partition", "superp",
                                             "sample", "patch",  "buffer",        "shared",   "precise",   "resource"};

// Built-in functions of GLSL 140 that legacy shaders may define.
constexpr std::string_view functions_added_in_140[] = {
    "round", "roundEven", "trunc", "modf",  "transpose", "inverse", "determinant", "outerProduct", "sinh",      "cosh",
    "tanh",  "asinh",     "acosh", "atanh", "isnan",     "isinf",   "texelFetch",  "textureSize",  "textureLod"};

// Removed from the core profile, but drivers still accept them.
constexpr std::pair<std::string_view, std::string_view> legacy_texture_functions[] = {
    {"texture1D", "texture"},
    {"texture2D", "texture"},
    {"texture3D", "texture"},
    {"textureCube", "texture"},
    {"texture2DLod", "textureLod"},
    {"texture3DLod", "textureLod"},
    {"textureCubeLod", "textureLod"},
    {"texture2DProj", "textureProj"},
    {"texture2DProjLod", "textureProjLod"},
    {"texture2DArray", "texture"},
    {"texture2DLodEXT", "textureLod"},
    {"textureCubeLodEXT", "textureLod"},
    {"texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGradEXT", "textureGrad"},
    {"textureCubeGradEXT", "textureGrad"},
    {"shadow2DEXT", "texture"},
    {"shadow2DProjEXT", "textureProj"}};

// Maps each declared identifier to whether any of its declarations is a function.
std::map<std::string_view, bool> collect_declared_names(std::span<const Token> tokens) {
    std::map<std::string_view, bool> names;
    for (size_t i = 2; i + 1 < tokens.size(); ++i) {
        const Token& previous = tokens[i - 1];
        const Token& next = tokens[i + 1];
        if (!tokens[i].is(Token::Kind::Identifier) || !next.is(Token::Kind::Punctuation)) continue;
        const bool follows_type = previous.is(Token::Kind::Identifier) && !previous.is("return") &&
                                  !previous.is("else") && !tokens[i - 2].is("precision");
        const bool is_listed =
            previous.is(",") && (next.is("=") || next.is(";") || (next.is(",") && !tokens[i].is("shared")));
        if (follows_type || is_listed) names[tokens[i].text] |= next.is("(");
    }
    return names;
}

}  // namespace

void adapt_dialect(const GlslSource& source, TokenEdits& edits) {
    const std::vector<Token>& tokens = source.stream.tokens;
    edits.rename(0, source.version.format_vulkan_directive());
    if (source.version.is_legacy() || (!source.version.is_es && source.version.number < 420)) {
        for (const std::string_view extension : layout_extensions)
            edits.insert_before(1, fmt::format("#extension {} : enable", extension), 0);
    }

    adapt_legacy_interface(source, edits);

    std::map<std::string_view, std::string> renames;
    const std::map<std::string_view, bool> declared = collect_declared_names(tokens);
    const bool is_es_300 = source.version.is_es && source.version.number == 300;
    for (const auto& [name, is_function] : declared) {
        const bool is_newer = contains(added_in_140, name) || (is_function && contains(functions_added_in_140, name));
        // A variable named `texture` would shadow the function that replaces the legacy texture functions.
        if (contains(vulkan_keywords, name) || (is_es_300 && contains(added_in_es_310, name)) ||
            (source.version.is_legacy() && is_newer) || name == "texture") {
            renames[name] = fmt::format("{}{}", escape_prefix, name);
        }
    }
    for (TokenIndex i = 1; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        // Includes are already expanded, and glslang would record the extension in the module.
        if (token.is(Token::Kind::Directive) && token.contains("_include")) edits.remove({i, i + 1});
        if (!token.is(Token::Kind::Identifier)) continue;
        const bool is_call = i + 1 < tokens.size() && tokens[i + 1].is("(");
        if (const auto rename = renames.find(token.text);
            rename != renames.end() && !(is_call && token.is("texture"))) {
            edits.rename(i, rename->second);
        } else if (is_call && !declared.contains(token.text)) {
            for (const auto& [legacy_name, core_name] : legacy_texture_functions) {
                if (token.is(legacy_name)) edits.rename(i, std::string(core_name));
            }
        }
    }
}

}  // namespace lampc

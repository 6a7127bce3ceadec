#include <fmt/format.h>

#include "frontend/glsl/rewrites.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Declares one output for each color that the shader writes, or one array if an index is not a literal.
void declare_color_outputs(std::span<const Token> tokens, TokenEdits& edits) {
    const auto find_literal_index = [&](TokenIndex use) -> std::optional<uint32_t> {
        if (tokens[use].is("gl_FragColor")) return 0;
        const bool is_indexed = use + 3 < tokens.size() && tokens[use + 1].is("[") && tokens[use + 3].is("]");
        return is_indexed ? parse_unsigned(tokens[use + 2].text) : std::nullopt;
    };
    std::vector<TokenIndex> uses;
    for (TokenIndex i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("gl_FragColor") || tokens[i].is("gl_FragData")) uses.push_back(i);
    }
    const bool needs_array =
        !std::ranges::all_of(uses, [&](TokenIndex use) { return find_literal_index(use).has_value(); });
    std::map<std::string, TokenIndex> declarations;
    for (const TokenIndex use : uses) {
        const uint32_t index = find_literal_index(use).value_or(0);
        const bool is_data = tokens[use].is("gl_FragData");
        edits.rename(
            use, needs_array ? (is_data ? "lampc_colors" : "lampc_colors[0]") : fmt::format("lampc_color{}", index));
        if (is_data && !needs_array) edits.remove({use + 1, use + 4});
        declarations.try_emplace(needs_array ? "out vec4 lampc_colors[4];"
                                             : fmt::format("layout(location = {0}) out vec4 lampc_color{0};", index),
                                 use);
    }
    for (const auto& [declaration, use] : declarations) edits.insert_before(1, declaration, use);
}

}  // namespace

bool is_promoted_legacy_extension(std::string_view extension) {
    constexpr std::string_view extensions[] = {"GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod",
                                               "GL_EXT_frag_depth",           "GL_EXT_draw_buffers",
                                               "GL_EXT_shadow_samplers",      "GL_OES_texture_3D",
                                               "GL_EXT_texture_array",        "GL_ARB_shader_texture_lod"};
    return contains(extensions, extension);
}

void adapt_legacy_interface(const GlslSource& source, TokenEdits& edits) {
    if (!source.version.is_legacy() && (source.version.is_es || source.version.number >= 420)) return;
    const std::vector<Token>& tokens = source.stream.tokens;
    for (TokenIndex i = 1; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is("attribute") && source.stage == Stage::Vertex) edits.rename(i, "in");
        if (token.is("varying")) edits.rename(i, source.stage == Stage::Fragment ? "in" : "out");
        if (token.is("gl_FragDepthEXT")) edits.rename(i, "gl_FragDepth");
        if (token.is(Token::Kind::Directive) &&
            std::ranges::any_of(split_string(token.text, " :"), is_promoted_legacy_extension))
            edits.remove({i, i + 1});
    }
    if (source.stage == Stage::Fragment) declare_color_outputs(tokens, edits);
}

}  // namespace lampc

#include "frontend/glsl/version_lowering.h"

#include <algorithm>

namespace lampc {
namespace {

bool needs_declared_version(const Token& token) {
    constexpr std::string_view older_extensions[] = {"_include", "GL_ARB_separate_shader_objects",
                                                     "GL_ARB_shading_language_420pack"};
    const auto contains_text = [&](std::string_view name) { return token.contains(name); };
    if (token.is(Token::Kind::Directive) && contains_text("invariant")) return true;
    return token.text.starts_with("#extension") && std::ranges::none_of(older_extensions, contains_text);
}

bool has_token(const GlslSource& source, std::string_view name) {
    return std::ranges::any_of(source.stream.tokens, [&](const Token& token) { return token.is(name); });
}

// Vulkan requires identical gl_PerVertex blocks in adjacent stages, and the next stage may be compiled as 450.
void add_cull_distance(spirv::Module& module) {
    constexpr uint32_t clip_distance = 2;
    constexpr uint32_t cull_distance = 3;
    const auto block = std::ranges::find_if(module.get_globals(), [&](const spirv::Instruction& global) {
        return global.op == spv::OpTypeStruct && module.get_name(global.id) == "gl_PerVertex";
    });
    if (block == module.get_globals().end()) return;
    const spirv::Id id = block->id;
    module.get_mutable_global(id).operands.push_back((*block)[clip_distance]);
    module.set_member_name(id, cull_distance, "gl_CullDistance");
    module.set_member_decoration(id, cull_distance, spv::DecorationBuiltIn, spv::BuiltInCullDistance);
}

}  // namespace

bool can_lower_version(const GlslSource& source) {
    return !source.version.is_es && source.version.number >= 450 && !is_intermediate_stage(source.stage) &&
           std::ranges::none_of(source.stream.tokens, needs_declared_version) && !has_token(source, "gl_ClipDistance");
}

void restore_declared_version(spirv::Module& module, const GlslSource& source) {
    std::ranges::find(module.sources, spv::OpSource, &spirv::Instruction::op)->operands[1] = source.version.number;
    if (!has_token(source, "gl_PerVertex")) add_cull_distance(module);
}

}  // namespace lampc

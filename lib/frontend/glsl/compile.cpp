#include <algorithm>

#include "frontend/glsl/glsl_frontend.h"
#include "frontend/glsl/messages.h"
#include "frontend/glsl/rewrites.h"
#include "frontend/glsl/token_checks.h"
#include "frontend/glsl/version_lowering.h"
#include "glslang/reserved_names.h"
#include "ir/analysis/size.h"
#include "ir/pass_manager.h"
#include "ir/passes/passes.h"
#include "program/reflect.h"
#include "program/stage_size.h"

namespace lampc {
namespace {

using spirv::Instruction;

// Converts line numbers to token indices, removes the generated source text, and unescapes identifiers.
void restore_debug_info(spirv::Module& module, const RenderedGlsl& rendered) {
    for (Instruction& instruction : module.get_instructions())
        instruction.line = rendered.get_token_index(instruction.line);

    const auto source = std::ranges::find(module.sources, spv::OpSource, &Instruction::op);
    const spirv::Id file_name = source->operands.size() > 2 ? (*source)[2] : 0;
    source->operands.resize(2);
    std::erase_if(module.sources, [&](const Instruction& instruction) {
        return instruction.op == spv::OpString ? instruction.id == file_name : instruction.op != spv::OpSource;
    });

    for (Instruction& name : module.names) {
        const size_t text_start = name.op == spv::OpName ? 1 : 2;
        const std::string text = name.get_string(text_start);
        if (!text.starts_with(escape_prefix)) continue;
        name.operands.resize(text_start);
        spirv::append_string(name.operands, unescape_identifier(text));
    }
}

// GL drivers and DXC reject `gl_WorkGroupSize.x` as an array length, but accept the specialization constant that it is
// extracted from.
void use_spec_constants_directly(spirv::Module& module) {
    for (const Instruction& global : module.get_globals()) {
        const bool is_extract =
            global.op == spv::OpSpecConstantOp && global[0] == spv::OpCompositeExtract && global.operands.size() == 3;
        if (!is_extract || module[global.type].op != spv::OpTypeInt ||
            module[global[1]].op != spv::OpSpecConstantComposite)
            continue;
        const spirv::Id constituent = module[global[1]][global[2]];
        module.get_mutable_global(global.id).operands = {spv::OpBitwiseOr, constituent, constituent};
    }
}

bool has_error(const std::vector<StageDiagnostic>& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const StageDiagnostic& diagnostic) {
        return get_code_info(diagnostic.code).severity == Severity::Error;
    });
}

bool uses_extension(const GlslSource& source, std::string_view substring) {
    return std::ranges::any_of(source.stream.tokens, [&](const Token& token) {
        return token.is(Token::Kind::Directive) && token.contains(substring);
    });
}

// Returns the lowest SPIR-V version that supports the stage's extensions, as 10 * major + minor.
uint32_t get_min_spirv_version(const GlslSource& source) {
    if (uses_extension(source, "GL_EXT_ray_") || uses_extension(source, "GL_EXT_shared_memory_block")) return 14;
    return uses_extension(source, "_shader_subgroup") || uses_extension(source, "GL_KHR_memory_scope_semantics") ? 13
                                                                                                                 : 10;
}

struct GlslangOutput {
    RenderedGlsl rendered;
    glslang_api::Result result;
    bool is_version_lowered = false;
};

GlslangOutput run_glslang(const GlslSource& source, const TokenEdits& edits) {
    const auto compile_edits = [&](const TokenEdits& token_edits, bool is_version_lowered) {
        GlslangOutput output{token_edits.render_text(), {}, is_version_lowered};
        output.result =
            glslang_api::compile_for_vulkan(output.rendered.text, source.stage, get_min_spirv_version(source));
        return output;
    };
    if (can_lower_version(source)) {
        TokenEdits lowered_edits = edits;
        lowered_edits.rename(0, std::string(lowered_version_line));
        if (GlslangOutput output = compile_edits(lowered_edits, true);
            output.result.succeeded && output.result.messages.empty())
            return output;
    }
    return compile_edits(edits, false);
}

}  // namespace

CompiledStage compile_glsl(const GlslSource& source) {
    CompiledStage compiled{source.compute_digest()};
    const auto fail_with_error = [&](StageDiagnostic error) {
        compiled.diagnostics.push_back(std::move(error));
        return compiled;
    };
    if (const auto error = check_nesting(source.stream.tokens)) return fail_with_error(*error);
    if (const auto error = check_complexity_limits(source.stream.tokens)) return fail_with_error(*error);

    GlobalScope scope = scan_global_scope(source.stream.tokens);
    TokenEdits edits(source.stream.tokens);
    adapt_dialect(source, edits);
    compiled.diagnostics = collect_syntax_hints(source.stream.tokens);
    std::ranges::move(adapt_loose_uniforms(source.stream.tokens, scope, edits),
                      std::back_inserter(compiled.diagnostics));
    if (has_error(compiled.diagnostics)) return compiled;

    const auto [rendered, result, is_version_lowered] = run_glslang(source, edits);
    std::ranges::move(translate_messages(result.messages, rendered, source), std::back_inserter(compiled.diagnostics));
    if (!result.succeeded && has_error(compiled.diagnostics)) return compiled;
    if (!result.succeeded) return fail_with_error({Code::ShaderError, no_index, "the shader does not compile"});
    if (spirv::has_overlong_instruction(result.spirv))
        return fail_with_error(
            {Code::Limit, no_index,
             "an initializer, struct or switch exceeds SPIR-V's limit of 65535 words in one instruction"});

    spirv::Module module(result.spirv);
    restore_debug_info(module, rendered);
    if (is_version_lowered) restore_declared_version(module, source);
    if (const auto error = check_stage_size(module)) return fail_with_error(*error);
    spirv::PassManager passes(module);
    passes.run("convert_layout_copies", spirv::convert_layout_copies);
    passes.run("hoist_switch_continues", spirv::hoist_switch_continues);
    passes.run("use_spec_constants_directly", use_spec_constants_directly);
    reflect_stage(source.stage, scope.declarations, module, compiled);
    compiled.module = module.serialize();
    compiled.spirv_version = module.get_version();
    compiled.scalar_layout = uses_extension(source, "GL_EXT_scalar_block_layout");
    compiled.succeeded = !has_error(compiled.diagnostics);
    return compiled;
}

}  // namespace lampc

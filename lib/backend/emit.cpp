#include "backend/emit.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <spirv_parser.hpp>

#include "backend/common/passes.h"
#include "ir/analysis/def_use.h"
#include "ir/pass_manager.h"
#include "ir/validator.h"
#include "program/slot_limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::Instruction;
using spirv::LineInfo;
using spirv::Module;

spirv::Words optimize_stage(const Module& linked, EmitOptions options, LineInfo lines) {
    spirv::Words words = optimize_module(
        linked, options.optimize ? spirv::OptimizationLevel::Full : spirv::OptimizationLevel::None, lines);
    // The optimizer fuses a * b + c. For GL versions without fma, SPIRV-Cross can print `x = fma(x, b, c)` as
    // `x *= b + c`. Only `precise` code needs the fused form, and `precise` requires a version that has fma.
    const Module module(words);
    if (std::ranges::any_of(module.annotations, [](const Instruction& decoration) {
            return decoration[1] == spv::DecorationNoContraction && decoration.op == spv::OpDecorate;
        }))
        return words;
    spirv::CopyOnWriteModule unfused(module);
    spirv::PassManager(unfused).run("expand_fma", apply_polyfills, std::span<const spv::Op>(),
                                    std::array{GLSLstd450Fma});
    return unfused.is_modified() ? unfused->assemble(lines) : words;
}

spirv_cross::ParsedIR parse_cross_ir(const spirv::Words& words) {
    spirv_cross::Parser parser(words.data(), words.size());
    parser.parse();
    return std::move(parser.get_parsed_ir());
}

// Returns the validator's message without the rule identifier and the disassembled instruction.
std::string summarize_validator_message(std::string_view message) {
    if (message.starts_with('[')) message.remove_prefix(message.find(']') + 1);
    return std::string(trim_whitespace(message.substr(0, message.find('\n'))));
}

// Returns the token of the first id in `message`, such as %12, that has line information.
TokenIndex find_validator_error_token(std::string_view message, const Module& module) {
    const spirv::DefUse def_use(module);
    for (const std::string_view field : split_string(message, " \n[]'")) {
        const std::optional<uint32_t> id = field.starts_with('%') ? parse_unsigned(field.substr(1)) : std::nullopt;
        const Instruction* definition = id ? def_use.find_definition(*id) : nullptr;
        if (definition != nullptr && definition->line != no_index) return definition->line;
    }
    return no_index;
}

// debugPrintfEXT only sends output to Vulkan's validation layer, so removing it does not affect rendering.
void remove_non_semantic_instructions(spirv::CopyOnWriteModule& module) {
    const auto is_import = [](const Instruction& i) {
        return i.op == spv::OpExtInstImport && i.get_string(0).starts_with("NonSemantic.");
    };
    if (std::ranges::none_of(module->preamble, is_import)) return;
    Module& result = module.get_mutable();
    result.erase_instructions([&](const Instruction& i) {
        return i.op == spv::OpExtInst && result.get_instruction_set_name(i[0]).starts_with("NonSemantic.");
    });
    std::erase_if(result.preamble, is_import);
}

class Emitter {
public:
    explicit Emitter(const EmitJob& job) : job_(job), module_(spirv::to_words(job.stage.words.get_bytes())) {}

    Shader emit(const TargetVersion& target) {
        try {
            return run_backend(target, LineInfo::Drop);
        } catch (const BackendError& error) {
            // Line information slows every step, so it is kept only in a second run that locates the error.
            if (error.token == no_index) run_backend(target, LineInfo::Keep);
            throw;
        }
    }

private:
    Shader run_backend(const TargetVersion& target, LineInfo lines,
                       bool validates_passes = spirv::is_pass_validation_enabled()) {
        const Backend& backend = get_backend(target.target.language);
        const bool needs_linked = backend.needs_linked_module != nullptr && backend.needs_linked_module(target.version);
        std::optional<Module> input;
        if (needs_linked) {
            input = job_.load_linked();
        } else if (lines == LineInfo::Keep) {
            input.emplace(optimize_stage(job_.load_linked(), job_.options, lines));
        }
        spirv::CopyOnWriteModule module(input ? *input : module_);
        spirv::PassManager passes(module, validates_passes);
        if (needs_linked && backend.run_lowering_passes != nullptr) backend.run_lowering_passes(passes, lines);
        if (!backend.is_vulkan_module) passes.run("remove_non_semantic_instructions", remove_non_semantic_instructions);
        passes.run("adjust_clip_space", adjust_clip_space, job_.plan.clip_space, backend.clip_space);
        if (backend.run_passes != nullptr) backend.run_passes(passes, job_.plan, target.version);

        // `lower_stage` has validated the shared module.
        if (!input && !module.is_modified()) return print_module(target, lines, module_, job_.stage.words, shared_ir_);
        const spirv::Words words =
            module->assemble(backend.is_vulkan_module && job_.options.debug ? LineInfo::Keep : lines);
        if (const auto error = backend.is_vulkan_module ? spirv::find_validation_error(words, job_.stage.scalar_layout)
                                                        : spirv::find_universal_validation_error(words)) {
            // If a pass is at fault, this run throws an InvalidModuleError that names it.
            if (!validates_passes) return run_backend(target, lines, true);
            // The pass manager does not check Vulkan's rules, and only this pass changes a Vulkan module.
            if (backend.is_vulkan_module) throw spirv::InvalidModuleError("adjust_clip_space", *error);
            throw BackendError(summarize_validator_message(*error), find_validator_error_token(*error, *module));
        }
        std::optional<spirv_cross::ParsedIR> parsed_ir;
        return print_module(target, lines, *module, Blob(std::string(to_byte_view(words))), parsed_ir);
    }

    // `parsed_ir` caches the SPIRV-Cross parse of `module`.
    Shader print_module(const TargetVersion& target, LineInfo lines, const Module& module, const Blob& binary,
                        std::optional<spirv_cross::ParsedIR>& parsed_ir) const {
        const auto get_parsed_ir = [&]() -> const spirv_cross::ParsedIR& {
            if (!parsed_ir) parsed_ir = parse_cross_ir(module.assemble(lines));
            return *parsed_ir;
        };
        const Language language = target.target.language;
        try {
            return get_backend(language).print(
                {module, binary, get_parsed_ir, job_.plan, language, target.version, lines == LineInfo::Keep});
        } catch (const spirv_cross::CompilerError& error) {
            throw BackendError(to_lower_case(error.what()));
        }
    }

    const EmitJob& job_;
    Module module_;
    std::optional<spirv_cross::ParsedIR> shared_ir_;
};

}  // namespace

std::variant<ValidatedStage, BackendError> lower_stage(const Module& linked, bool scalar_layout, EmitOptions options) {
    const LineInfo lines = options.debug ? LineInfo::Keep : LineInfo::Drop;
    const spirv::Words words = optimize_stage(linked, options, lines);
    const auto validation_error = spirv::find_validation_error(words, scalar_layout);
    if (!validation_error)
        return ValidatedStage{Blob(std::string(to_byte_view(words))), collect_features(Module(words)), scalar_layout};
    if (options.optimize) {
        // If the shader itself is invalid, the unoptimized module locates the error.
        auto unoptimized = lower_stage(linked, scalar_layout, {.optimize = false, .debug = options.debug});
        if (std::holds_alternative<BackendError>(unoptimized)) return unoptimized;
        const std::string pass = find_invalidating_pass(linked, spirv::OptimizationLevel::Full, lines, scalar_layout);
        return BackendError(spirv::InvalidModuleError(pass, *validation_error).what());
    }
    return BackendError(summarize_validator_message(*validation_error),
                        find_validator_error_token(*validation_error, linked));
}

void check_source(const TokenStream& source, std::span<const Target> targets, Diagnostics& diagnostics) {
    // Every Vulkan module has OriginUpperLeft, so only the source shows that the shader depends on it.
    const auto qualifier = std::ranges::find(source.tokens, "origin_upper_left", &Token::text);
    const auto target = std::ranges::find_if(
        targets, [](Target candidate) { return get_backend(candidate.language).has_lower_left_origin; });
    if (qualifier == source.tokens.end() || target == targets.end()) return;
    source.report(
        Code::TargetFeature, *qualifier,
        fmt::format(
            "{} ignores 'origin_upper_left', so the origin of gl_FragCoord is the lower left; flip gl_FragCoord.y "
            "with a uniform",
            target->get_name()),
        diagnostics);
}

void check_program(const LinkedProgram& program, const TargetVersion& target, Diagnostics& diagnostics) {
    const Backend& backend = get_backend(target.target.language);
    if (!backend.is_vulkan_module) check_slot_limits(program, target.target, target.version, diagnostics);
    if (backend.check != nullptr) backend.check(program, target.target, target.version, diagnostics);
}

std::vector<std::variant<Shader, BackendError>> emit_stage(const EmitJob& job, std::span<const TargetVersion> targets) {
    Emitter emitter(job);
    std::vector<std::variant<Shader, BackendError>> results;
    for (const TargetVersion& target : targets) {
        try {
            results.emplace_back(emitter.emit(target));
        } catch (const BackendError& error) {
            results.emplace_back(error);
        } catch (const spirv::InvalidModuleError& error) {
            results.emplace_back(BackendError(error.what()));
        }
    }
    return results;
}

void report_lowering_error(const BackendError& error, const TokenStream& source, Diagnostics& diagnostics) {
    // The validator reports no line for an error that a declaration causes, so look for the known causes.
    const auto gl_only_token = std::ranges::find_if(source.tokens, [](const Token& token) {
        return token.is("pixel_center_integer") || token.text.ends_with("sampler2DRect") ||
               token.is("sampler2DRectShadow");
    });
    if (error.is_internal()) {
        source.report(Code::InvalidSpirv, error.token, error.message, diagnostics);
    } else if (error.token != no_index || gl_only_token == source.tokens.end()) {
        source.report(Code::InvalidSpirv, error.token, "this shader is not valid SPIR-V for Vulkan: " + error.message,
                      diagnostics);
    } else {
        source.report(Code::InvalidSpirv, static_cast<TokenIndex>(gl_only_token - source.tokens.begin()),
                      fmt::format("'{}' exists only in desktop OpenGL, and every target is built from Vulkan's SPIR-V",
                                  gl_only_token->text),
                      diagnostics);
    }
}

void report_emit_error(const BackendError& error, Target target, const TokenStream& source, Diagnostics& diagnostics) {
    if (error.is_internal()) return report_lowering_error(error, source, diagnostics);
    source.report(Code::TargetFeature, error.token,
                  fmt::format("{} cannot express this: {}", target.get_name(), error.message), diagnostics);
}

}  // namespace lampc

// The pipeline of a .fx effect: preprocess, parse, check, generate GLSL, and compile that as any GLSL stage.

#include "asset/paths.h"
#include "frontend/frontend.h"
#include "frontend/glsl/glsl_frontend.h"
#include "frontend/glsl/token_checks.h"
#include "frontend/hlsl/checker.h"
#include "frontend/hlsl/effect_checks.h"
#include "frontend/hlsl/glsl_writer.h"
#include "frontend/hlsl/parser.h"
#include "frontend/hlsl/reflection.h"
#include "glslang/reserved_names.h"
#include "source/preprocessor/lexer.h"
#include "source/preprocessor/preprocessor.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

// The macros that MonoGame predefines.
std::optional<std::string> find_predefined_macro(std::string_view name, FxProfile profile) {
    const bool is_defined = name == "MGFX" || (profile == FxProfile::Dx11 ? name == "HLSL" || name == "SM4"
                                                                          : name == "OPENGL" || name == "GLSL");
    return is_defined ? std::optional<std::string>("1") : std::nullopt;
}

std::optional<TokenStream> read_tokens(const FrontendInput& input, Diagnostics& diagnostics) {
    const StageFile& file = input.file;
    const Project& project = input.project;
    const ReadResult read_result = input.files.read_file(file.path);
    if (read_result.file == nullptr)
        report_unreadable(read_result, file.written_path.value, file.written_path.location, diagnostics);
    if (read_result.file == nullptr || !check_encoding(*read_result.file, diagnostics)) return std::nullopt;
    std::optional<TokenStream> stream = preprocess(
        {.file = *read_result.file,
         .reference_location = file.written_path.location,
         .include_resolver = make_include_resolver(project, read_result.file->get_path()),
         .defines = input.defines,
         .find_predefined = [&](std::string_view name) { return find_predefined_macro(name, project.fx_profile); },
         .is_hlsl = true},
        input.files, diagnostics);
    const std::optional<StageDiagnostic> nesting_error = stream ? check_nesting(stream->tokens) : std::nullopt;
    if (!nesting_error) return stream;
    report_stage_diagnostics({*nesting_error}, *stream, diagnostics);
    return std::nullopt;
}

EffectParameter describe_parameter(const Variable& variable, const EffectScope& scope) {
    using Kind = EffectParameter::Kind;
    const BaseType base = variable.type.base;
    EffectParameter parameter{
        .name = std::string(variable.name),
        .kind = base == BaseType::Texture   ? Kind::Texture
                : base == BaseType::Sampler ? Kind::Sampler
                : base == BaseType::String  ? Kind::String
                : base == BaseType::State   ? Kind::StateObject
                                            : Kind::Value,
        .type = base == BaseType::State ? std::string(scope.reporter.get_text(variable.type_name.token))
                                        : variable.type.get_name(),
        .semantic = std::string(variable.semantic != no_index ? scope.reporter.get_text(variable.semantic) : ""),
        .annotations = describe_annotations(variable.annotations),
        .states = describe_states(variable.states, get_state_owner(variable), scope.reporter),
        .slot = variable.slot};
    if (variable.type.has_numbers())
        parameter.block = unescape_identifier(scope.blocks[scope.block_indices.at(&variable)].name);
    if (variable.value) parameter.default_value = *variable.value;
    parameter.text = variable.text;
    return parameter;
}

// Tokenizes the generated GLSL. Each token gets the location of the effect token in the preceding origin marker.
GlslSource tokenize_stage(GlslWriter& writer, const TokenStream& effect) {
    GlslSource source{writer.get_stage()};
    TokenStream& stream = source.stream;
    stream.inclusions = effect.inclusions;
    std::string_view remaining = stream.store_text(writer.emit_source());
    source.version.number = writer.get_version();
    while (!remaining.empty()) {
        const size_t start = remaining.find('\x02') + 1;
        const size_t end = std::min(remaining.find('\x01', start), remaining.size());
        Token token = effect.tokens[parse_unsigned(remaining.substr(1, start - 2)).value()];
        if (token.spelling != no_index) {
            stream.macro_spellings.push_back(effect.macro_spellings[token.spelling]);
            token.spelling = static_cast<uint32_t>(stream.macro_spellings.size() - 1);
        }
        const auto append_token = [&](std::string_view text, Token::Kind kind) {
            token.text = text;
            token.kind = kind;
            stream.tokens.push_back(token);
        };
        if (stream.tokens.empty()) {
            append_token(stream.store_text(source.version.format_vulkan_directive()), Token::Kind::Directive);
            append_token("#extension GL_EXT_samplerless_texture_functions : require", Token::Kind::Directive);
        }
        Lexer lexer(remaining.substr(start, end - start), 0, stream);
        for (Token next = lexer.read_token(); !next.is(Token::Kind::End); next = lexer.read_token())
            append_token(next.text, next.kind);
        remaining.remove_prefix(end);
    }
    return source;
}

StageSource make_stage_source(GlslSource generated) {
    const auto source = std::make_shared<const GlslSource>(std::move(generated));
    const auto compile_stage = [source] {
        CompiledStage compiled = compile_glsl(*source);
        // glslang's warnings refer to generated GLSL, which the user did not write.
        std::erase_if(compiled.diagnostics,
                      [](const StageDiagnostic& diagnostic) { return diagnostic.code == Code::ShaderWarning; });
        return compiled;
    };
    return {Hasher().add("hlsl", source->compute_digest()).get_digest(), {source, &source->stream}, compile_stage};
}

// Generates each distinct shader once.
class StageWriters {
public:
    StageWriters(EffectScope& scope, const std::vector<ShaderPair>& pairs) : scope_(scope) {
        for (const ShaderPair& pair : pairs) {
            std::vector<size_t>& stages = programs.emplace_back(1, add_stage(Stage::Vertex, pair.vertex, pair.pass));
            if (pair.pixel != nullptr) stages.push_back(add_stage(Stage::Fragment, pair.pixel, pair.pass));
        }
    }

    std::deque<GlslWriter> writers;
    std::vector<std::vector<size_t>> programs;

private:
    size_t add_stage(Stage stage, const Expression* shader, TokenIndex pass) {
        // A shader without arguments is identified by its function and profile.
        const bool has_no_arguments = shader != nullptr && shader->operands.empty();
        const auto [entry, is_new] =
            writer_indices_.try_emplace({has_no_arguments ? static_cast<const void*>(shader->function) : shader,
                                         has_no_arguments ? scope_.reporter.get_text(shader->profile) : ""},
                                        writers.size());
        if (is_new) writers.emplace_back(scope_, stage, shader, pass);
        return entry->second;
    }

    EffectScope& scope_;
    std::map<std::pair<const void*, std::string_view>, size_t> writer_indices_;
};

// Limits memory use: every program stores every parameter and a copy of its default value.
void check_size(const EffectScope& scope, const std::vector<ShaderPair>& pairs) {
    constexpr size_t scalars_per_parameter = 64;
    size_t size = 0;
    for (const Variable* parameter : scope.parameters)
        size += 1 + parameter->type.get_leaf_count() / scalars_per_parameter;
    if (size * pairs.size() <= limits::effect_program_parameters) return;
    throw LimitExceededError{pairs[limits::effect_program_parameters / size].pass,
                             fmt::format("the effect's program count times its parameter count exceeds the limit of {}",
                                         limits::effect_program_parameters)};
}

std::optional<Translation> translate_tokens(TokenStream& stream, const FrontendInput& input, Reporter& reporter) {
    SyntaxTree syntax = Parser(stream.tokens, reporter).parse_effect();
    Checker(syntax, reporter).check_effect();
    if (reporter.get_error_count() > 0) return std::nullopt;

    EffectScope scope(syntax, reporter, input.project.fx_profile == FxProfile::Dx11);
    Translation translation;
    std::vector<ShaderPair> pairs;
    for (const Variable* parameter : scope.parameters) {
        if (parameter->type.base != BaseType::Shader)
            translation.effect.parameters.push_back(describe_parameter(*parameter, scope));
    }
    translation.effect.techniques = describe_techniques(syntax, input.material.constants, reporter, pairs);
    if (reporter.get_error_count() > 0) return std::nullopt;
    check_size(scope, pairs);

    std::optional<StageWriters> stage_writers(std::in_place, scope, pairs);
    // If a sampler turned out to be split, regenerate: earlier stages must now combine it with a separate texture.
    if (std::ranges::any_of(scope.uses, [&](const auto& use) { return scope.is_split_sampler(*use.first); }))
        stage_writers.emplace(scope, pairs);
    check_registers(scope);
    for (size_t i = 0; i < pairs.size() && reporter.get_error_count() == 0; ++i) {
        if (pairs[i].pixel != nullptr)
            check_varyings(pairs[i], stage_writers->writers[stage_writers->programs[i][0]].get_varyings(),
                           stage_writers->writers[stage_writers->programs[i][1]].get_varyings(), reporter);
    }
    if (reporter.get_error_count() > 0) return std::nullopt;
    for (GlslWriter& writer : stage_writers->writers)
        translation.stages.push_back(make_stage_source(tokenize_stage(writer, stream)));
    translation.programs = std::move(stage_writers->programs);
    return translation;
}

std::optional<Translation> translate_effect(const FrontendInput& input, Diagnostics& diagnostics) {
    std::optional<TokenStream> stream = read_tokens(input, diagnostics);
    if (!stream) return std::nullopt;
    Reporter reporter(*stream, diagnostics);
    std::optional<Translation> translation;
    try {
        translation = translate_tokens(*stream, input, reporter);
    } catch (const LimitExceededError& error) {
        reporter.report(Code::Limit, error.token, "{}", error.message);
    }
    if (translation && translation->programs.empty()) {
        const SourceFile& file = *input.files.read_file(input.file.path).file;
        diagnostics.add(Code::NoTechnique, ResolvedLocation::from_file(file.get_name()),
                        trim_whitespace(file.get_text()).empty()
                            ? "the file is empty, so it produces no output"
                            : "the effect has no technique with a shader, so it is checked but produces no output");
    }
    return translation;
}

std::vector<std::string> scan_includes(const SourceFile& file) {
    std::vector<std::string> names;
    TokenStream scratch;
    Lexer lexer(file.get_text(), 0, scratch);
    for (Token token = lexer.read_token(); !token.is(Token::Kind::End); token = lexer.read_token()) {
        if (!token.is("#")) continue;
        const std::vector<Token> line = lexer.read_line_tokens();
        if (line.size() < 2 || !line[0].is("include")) continue;
        const std::string_view spelling =
            file.get_text().substr(line[1].offset, line.back().offset + line.back().length - line[1].offset);
        if (const std::vector<std::string_view> parts = split_string(spelling, "\"<>"); !parts.empty())
            names.emplace_back(parts[0]);
    }
    return names;
}

bool has_technique_keyword(const SourceFile& file) {
    TokenStream scratch;
    Lexer lexer(file.get_text(), 0, scratch);
    for (Token token = lexer.read_token(); !token.is(Token::Kind::End); token = lexer.read_token()) {
        if (to_lower_case(token.text).starts_with("technique")) return true;
    }
    return false;
}

}  // namespace
}  // namespace lampc::fx

namespace lampc {

extern const Frontend hlsl_frontend = {.extension = ".fx",
                                       .declares_programs = true,
                                       .translate = fx::translate_effect,
                                       .list_includes = fx::scan_includes,
                                       .has_entry_points = fx::has_technique_keyword};

}  // namespace lampc

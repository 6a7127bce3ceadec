#include "frontend/glsl/glsl_frontend.h"

#include <map>

#include <fmt/format.h>

#include "asset/paths.h"
#include "frontend/frontend.h"
#include "frontend/glsl/rewrites.h"
#include "glslang/glslang.h"
#include "source/preprocessor/lexer.h"
#include "source/preprocessor/preprocessor.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

constexpr uint32_t desktop_versions[] = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
constexpr uint32_t es_versions[] = {100, 300, 310, 320};

std::optional<GlslVersion> parse_version(const SourceFile& file, Diagnostics& diagnostics) {
    TokenStream scratch;
    Lexer lexer(file.get_text(), 0, scratch, false);
    const Token first = lexer.read_token();
    const std::vector<Token> line = first.is("#") ? lexer.read_line_tokens() : std::vector<Token>();
    const auto report_error = [&](const Token& token, std::string message) {
        diagnostics.add(Code::ShaderError, SourceLocation{&file, token.offset, token.length}, std::move(message));
        return std::nullopt;
    };
    if (first.is(Token::Kind::End)) return report_error(first, "the shader is empty");
    if (line.empty() || !line[0].is("version")) return GlslVersion{.number = 110, .is_explicit = false};
    if (line.size() < 2) return report_error(line[0], "#version requires a number, such as 450");

    const GlslVersion version{parse_unsigned(line[1].text).value_or(0),
                              line[1].is("100") || (line.size() > 2 && line[2].is("es"))};
    if (line.size() > 2 && !version.is_es && !line[2].is("core") && !line[2].is("compatibility")) {
        return report_error(line[2],
                            fmt::format("the profile must be 'core', 'compatibility' or 'es', not '{}'", line[2].text));
    }
    if (version.is_es ? contains(es_versions, version.number) : contains(desktop_versions, version.number))
        return version;
    if (contains(es_versions, version.number))
        return report_error(line[1], fmt::format("write '#version {} es'", version.number));
    return report_error(
        line[1], fmt::format("the versions of GLSL are 100 to 150, 330, 400 to 460, and 300 es to 320 es, not {}{}",
                             line[1].text, version.is_es ? " es" : ""));
}

// For a stage that the version does not support, glslang would print all its built-ins to standard output.
bool check_stage_supported(GlslVersion version, Stage stage, const SourceFile& file, Diagnostics& diagnostics) {
    if (stage == Stage::Vertex || stage == Stage::Fragment || version.number >= 150) return true;
    diagnostics.add(
        Code::ShaderError, ResolvedLocation::from_file(file.get_name()),
        fmt::format("{} has no {} stage; start the file with '#version 450' or '#version 320 es'",
                    version.is_explicit ? fmt::format("version {}", version.number) : "GLSL without a #version line",
                    get_info(stage).display_name));
    return false;
}

// Establishes the invariant that token 0, and no other, is a #version directive.
bool normalize_version_directive(TokenStream& stream, GlslVersion version, Diagnostics& diagnostics) {
    if (!version.is_explicit)
        stream.tokens.insert(stream.tokens.begin(), Token{.text = "#version", .kind = Token::Kind::Directive});
    const auto misplaced = std::find_if(stream.tokens.begin() + 1, stream.tokens.end(),
                                        [](const Token& token) { return token.text.starts_with("#version"); });
    if (misplaced == stream.tokens.end()) return true;
    stream.report(Code::ShaderError, *misplaced, "#version must appear once, at the start of the stage's main file",
                  diagnostics);
    return false;
}

std::optional<std::string> find_predefined_macro(std::string_view name, GlslVersion version, const Project& project,
                                                 const std::function<bool(std::string_view)>& is_glslang_macro) {
    if (name == "__VERSION__") return std::to_string(version.number);
    if (name == "__FILE__") return "0";
    if (name == "VULKAN") return "100";
    if (name == "LAMPC_MAX_COUNT") return std::to_string(project.max_light_count);
    if (!name.starts_with("GL_")) return std::nullopt;
    const bool is_defined = name == "GL_ES"
                                ? version.is_es
                                : (version.is_legacy() && is_promoted_legacy_extension(name)) || is_glslang_macro(name);
    return is_defined ? std::optional<std::string>("1") : std::nullopt;
}

std::optional<Translation> translate_glsl(const FrontendInput& input, Diagnostics& diagnostics) {
    const StageFile& stage = input.file;
    const Project& project = input.project;
    const ReadResult read_result = input.files.read_file(stage.path);
    if (read_result.file == nullptr) {
        report_unreadable(read_result, stage.written_path.value, stage.written_path.location, diagnostics,
                          get_missing_file_hint(stage.written_path.value, project));
        return std::nullopt;
    }
    const SourceFile& file = *read_result.file;
    if (!check_encoding(file, diagnostics)) return std::nullopt;
    const std::optional<GlslVersion> version = parse_version(file, diagnostics);
    if (!version) return std::nullopt;

    // Each query costs one glslang compilation.
    std::map<std::string_view, bool> query_results;
    const std::function<bool(std::string_view)> is_glslang_macro = [&](std::string_view macro) {
        const auto [entry, is_new] = query_results.try_emplace(macro);
        if (query_results.size() > limits::extension_macros) {
            diagnostics.add(Code::Limit, ResolvedLocation::from_file(file.get_name()),
                            fmt::format("the number of identifiers that start with GL_ exceeds the limit of {}",
                                        limits::extension_macros));
            throw PreprocessingAborted();
        }
        if (!is_new) return entry->second;
        const std::string directive = version->format_vulkan_directive();
        entry->second = input.query_cache(Hasher().add("predefined", directive, macro).get_digest(),
                                          [&] { return glslang_api::is_predefined(directive, macro); });
        return entry->second;
    };
    const PreprocessorInput preprocessor_input{
        .file = file,
        .reference_location = stage.written_path.location,
        .include_resolver = make_include_resolver(project, file.get_path()),
        .defines = input.defines,
        .find_predefined =
            [&](std::string_view name) { return find_predefined_macro(name, *version, project, is_glslang_macro); },
        .allows_comment_continuation = version->is_es || version->number >= 420,
    };
    std::optional<TokenStream> stream = preprocess(preprocessor_input, input.files, diagnostics);
    if (!stream || !normalize_version_directive(*stream, *version, diagnostics) ||
        !check_stage_supported(*version, stage.stage, file, diagnostics))
        return std::nullopt;
    const auto source = std::make_shared<const GlslSource>(GlslSource{stage.stage, *version, std::move(*stream)});
    return Translation{
        {{source->compute_digest(), {source, &source->stream}, [source] { return compile_glsl(*source); }}}};
}

}  // namespace

std::string GlslVersion::format_vulkan_directive() const {
    if (is_legacy()) return "#version 140";
    return is_es ? fmt::format("#version {} es", std::max(number, 310U)) : fmt::format("#version {}", number);
}

Digest GlslSource::compute_digest() const {
    std::string text;
    for (const Token& token : stream.tokens) text.append(token.text) += '\n';
    return Hasher().add(stage, text).get_digest();
}

extern const Frontend glsl_frontend = {.translate = translate_glsl};

}  // namespace lampc

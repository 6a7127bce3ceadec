// libFuzzer entry points for lampc's parsers. tools/fuzz runs them.

#include <cstdlib>
#include <deque>

#include <fmt/format.h>

#include "asset/defold/readers.h"
#include "asset/json/readers.h"
#include "codegen/reflection.h"
#include "driver/file_types.h"
#include "driver/manifest.h"
#include "frontend/frontend.h"
#include "glslang/crash_isolation.h"
#include "source/text_format.h"
#include "source/tool_formats.h"
#include "support/glob.h"
#include "support/strings.h"

namespace {

using namespace lampc;

// Splits the input into files at form feeds. The first is the main file, and the length of a path selects a file.
class FuzzFileReader final : public FileReader {
public:
    explicit FuzzFileReader(std::string_view input) {
        for (const std::string_view text : split_string(input, "\f"))
            files_.emplace_back(fmt::format("/{}", files_.size()), "input", std::string(text));
        if (files_.empty()) files_.emplace_back("/0", "input", "");
    }

    const SourceFile& get_first_file() const { return files_.front(); }
    ReadResult find_file(std::span<const fs::path> candidates) override {
        const size_t index = candidates.empty() ? 0 : candidates.front().native().size() % (files_.size() + 1);
        if (index == 0) return {nullptr, std::make_error_code(std::errc::no_such_file_or_directory)};
        return {&files_[index - 1]};
    }
    bool exists(const fs::path& path) override { return read_file(path).file != nullptr; }

    // The path of the result selects the first file.
    static StageFile make_stage_file(Stage stage) { return {stage, "/"}; }

private:
    std::deque<SourceFile> files_;
};

void check_invariant(bool condition) {
    if (!condition) std::abort();
}

void read_asset(const char* name, FuzzFileReader& files, Diagnostics& diagnostics) {
    const FileType type = classify_file(name).value().type;
    const Project project{.root = "/"};
    const size_t initial_error_count = diagnostics.get_error_count();
    if (const auto* light = std::get_if<LightFormat>(&type)) {
        const auto document = light->read(files.get_first_file(), diagnostics);
        check_invariant(document.has_value() || diagnostics.get_error_count() > initial_error_count);
        check_invariant(!document || (document->light.intensity >= 0 &&
                                      document->light.inner_cone_angle <= document->light.outer_cone_angle));
    } else if (const auto* scene = std::get_if<SceneFormat>(&type)) {
        pack_scene(scene->read(files.get_first_file(), project, files, diagnostics), project.max_light_count,
                   diagnostics);
    } else {
        std::get<MaterialFormat>(type).read(files.get_first_file(), project.root, diagnostics);
    }
}

void fuzz_json(FuzzFileReader& files, Diagnostics& diagnostics) {
    for (const char* name : {"a.light.json", "a.scene.json", "a.material.json"}) read_asset(name, files, diagnostics);
    Project project;
    read_project_file(files.get_first_file(), project, diagnostics);
    const std::string current_reflections[] = {
        R"({"format": 1, "program": "a", "blocks": [{"name": "B", "size": 16, "members": []}]})"};
    compare_reflections(files.get_first_file(), current_reflections, diagnostics);
}

void fuzz_defold(FuzzFileReader& files, Diagnostics& diagnostics) {
    for (const char* name : {"a.spot_light", "a.go", "a.collection", "a.material", "a.compute"})
        read_asset(name, files, diagnostics);
    Project project;
    defold::read_game_project(files.get_first_file(), files, project, diagnostics);
}

std::optional<Translation> preprocess_glsl(FuzzFileReader& files, Diagnostics& diagnostics) {
    const auto stage = static_cast<Stage>(files.get_first_file().get_text().size() % std::size(all_stages));
    const StageFile file = FuzzFileReader::make_stage_file(stage);
    const Material material{.stages = {file}};
    // Returns an arbitrary result instead of calling glslang.
    const QueryCache query_cache = [](const Digest& key, const auto& /*query*/) { return key.low % 2 == 0; };
    std::optional<Translation> translation =
        select_frontend(material, file).translate({file, material, {}, {}, files, query_cache}, diagnostics);
    check_invariant(translation.has_value() != diagnostics.has_errors());
    return translation;
}

void fuzz_preprocessor(FuzzFileReader& files, Diagnostics& diagnostics) { preprocess_glsl(files, diagnostics); }

// Covers the declaration scanner, the token edits, and the parsers of glslang's log and SPIR-V.
void fuzz_glsl(FuzzFileReader& files, Diagnostics& diagnostics) {
    const std::optional<Translation> translation = preprocess_glsl(files, diagnostics);
    if (!translation) return;
    const StageSource& source = translation->stages.front();
    const CompiledStage compiled = source.compile();
    report_stage_diagnostics(compiled.diagnostics, *source.tokens, diagnostics);
    check_invariant(compiled.succeeded != diagnostics.has_errors());
}

void fuzz_fx(FuzzFileReader& files, Diagnostics& diagnostics) {
    StageFile file = FuzzFileReader::make_stage_file(Stage::Vertex);
    file.written_path.value = "a.fx";
    const Material material{.stages = {file}, .declares_programs = true};
    const Project project{.fx_profile = static_cast<FxProfile>(files.get_first_file().get_text().size() % 2)};
    const bool is_translated =
        select_frontend(material, file).translate({file, material, project, {}, files}, diagnostics).has_value();
    check_invariant(is_translated != diagnostics.has_errors());
}

void fuzz_paths(FuzzFileReader& files, Diagnostics& /*diagnostics*/) {
    const std::string_view text = files.get_first_file().get_text();
    matches_glob(text.substr(0, text.size() / 2), text.substr(text.size() / 2));
    const Manifest manifest = parse_manifest(std::string("lampc outputs 1").append(1, '\0').append(text));
    check_invariant(parse_manifest(serialize_manifest(manifest)) == manifest);
    for (const auto& [output, origin] : manifest)
        check_invariant((fs::path("/out") / output).lexically_normal().native().starts_with("/out"));
}

struct FuzzTarget {
    std::string_view option;
    void (*run)(FuzzFileReader&, Diagnostics&);
};

constexpr FuzzTarget targets[] = {
    {"--json", fuzz_json}, {"--defold", fuzz_defold}, {"--preprocessor", fuzz_preprocessor},
    {"--glsl", fuzz_glsl}, {"--fx", fuzz_fx},         {"--paths", fuzz_paths},
};

const FuzzTarget* selected_target = nullptr;

}  // namespace

// libFuzzer ignores options that start with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    glslang_api::initialize_crash_isolation({*arguments, *arguments + *count}, true);
    selected_target = std::ranges::find(targets, *count > 1 ? (*arguments)[1] : "", &FuzzTarget::option);
    if (selected_target != std::end(targets)) return 0;
    fmt::print(stderr, "The first argument must name a target, as --json does.\n");
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    FuzzFileReader files({data, size});
    Diagnostics diagnostics;
    selected_target->run(files, diagnostics);
    for (const Diagnostic& diagnostic :
         std::span(diagnostics.get_entries()).first(std::min<size_t>(diagnostics.get_entries().size(), 4))) {
        format_as_text(diagnostic, false);
        check_invariant(std::ranges::count(format_for_github(diagnostic), '\n') == 1);
    }
    return 0;
}

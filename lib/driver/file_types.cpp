#include "driver/file_types.h"

#include "asset/defold/readers.h"
#include "asset/json/readers.h"
#include "support/strings.h"

namespace lampc {
namespace {

struct FileExtension {
    std::string_view text;
    FileType type;
    DiscoveryScope scope = DiscoveryScope::AnyDirectory;
    bool is_part_of_name = false;
};

template <LightType type>
constexpr FileExtension make_defold_light_extension(std::string_view text) {
    const auto read = [](const SourceFile& file, Diagnostics& diagnostics) {
        return defold::read_light_file(file, type, diagnostics);
    };
    return {text, LightFormat{read}, DiscoveryScope::AnyDirectory, true};
}

using Packing = SceneFormat::Packing;

// Shader extensions are also listed in `all_stages` and in each Frontend.
constexpr FileExtension file_extensions[] = {
    {".light.json", LightFormat{read_light_file}},
    {".scene.json", SceneFormat{read_scene_file}},
    {".material.json", MaterialFormat{read_material_file}},
    make_defold_light_extension<LightType::Ambient>(".ambient_light"),
    make_defold_light_extension<LightType::Directional>(".directional_light"),
    make_defold_light_extension<LightType::Point>(".point_light"),
    make_defold_light_extension<LightType::Spot>(".spot_light"),
    {".collection", SceneFormat{defold::read_collection_file, Packing::WithLights}, DiscoveryScope::OptInProject},
    {".go", SceneFormat{defold::read_game_object_file, Packing::Never}, DiscoveryScope::OptInProject},
    {".material", MaterialFormat{defold::read_material_file}, DiscoveryScope::OptInProject},
    {".compute", MaterialFormat{defold::read_compute_file}, DiscoveryScope::OptInProject},
    {".vp", ShaderFormat{Stage::Vertex}, DiscoveryScope::CommandLine},
    {".fp", ShaderFormat{Stage::Fragment}, DiscoveryScope::CommandLine},
    {".cp", ShaderFormat{Stage::Compute}, DiscoveryScope::CommandLine},
};

}  // namespace

std::optional<FileClassification> classify_file(const fs::path& path) {
    const std::string& full_path = path.native();
    const std::string name = to_lower_case(std::string_view(full_path).substr(full_path.rfind('/') + 1));
    const auto remove_suffix = [&](size_t length) { return full_path.substr(0, full_path.size() - length); };
    for (const FileExtension& extension : file_extensions) {
        if (name.ends_with(extension.text) && name.size() > extension.text.size())
            return FileClassification{extension.type, extension.scope,
                                      remove_suffix(extension.is_part_of_name ? 0 : extension.text.size())};
    }
    const size_t dot = name.rfind('.');
    if (dot == 0 || dot == std::string::npos) return std::nullopt;
    const std::string_view suffix = std::string_view(name).substr(dot + 1);
    for (const Frontend* frontend : get_frontends()) {
        if (frontend->declares_programs && std::string_view(name).substr(dot) == frontend->extension)
            return FileClassification{ShaderFormat{.frontend = frontend}, DiscoveryScope::AnyDirectory,
                                      remove_suffix(frontend->extension.size())};
    }
    for (const StageInfo& stage : all_stages) {
        if (suffix == stage.extension)
            return FileClassification{ShaderFormat{stage.stage}, DiscoveryScope::AnyDirectory,
                                      remove_suffix(suffix.size() + 1)};
    }
    return std::nullopt;
}

}  // namespace lampc

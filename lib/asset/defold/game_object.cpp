#include "asset/defold/game_object.h"

#include "asset/defold/readers.h"
#include "asset/paths.h"
#include "support/strings.h"

namespace lampc::defold {
namespace {

// Avoids parsing the many objects that contain only sprites and scripts.
bool can_contain_light(std::string_view text) { return to_lower_case(text).find("_light") != std::string::npos; }

}  // namespace

ReadResult ObjectLoader::find_file(const JsonField& path) {
    return files_.find_file(
        list_path_candidates(path.get_json().string, path.get_location().file->get_path(), project_));
}

const SourceFile* ObjectLoader::open_file(const JsonField& path) {
    const std::optional<std::string> written_path = path.read_string();
    if (!written_path) return nullptr;
    const ReadResult result = find_file(path);
    if (result.is_missing() && project_.has_dependencies) {
        dependency_paths.push_back({*written_path, path.get_location()});
    } else if (result.file == nullptr) {
        report_unreadable(result, *written_path, path.get_location(), diagnostics_);
    }
    return result.file;
}

std::optional<Light> ObjectLoader::load_light(const JsonField& path) {
    const std::string written_path = path.read_string().value_or("");
    const std::optional<LightType> type = parse_light_type(written_path.substr(written_path.rfind('.') + 1));
    if (!type) return std::nullopt;
    const ReadResult result = find_file(path);
    if (result.file == nullptr) {
        report_unreadable(result, written_path, path.get_location(), diagnostics_,
                          get_missing_file_hint(written_path, project_));
        return std::nullopt;
    }
    const auto [iterator, is_new] = light_files_.try_emplace(result.file);
    if (const auto document = is_new ? read_light_file(*result.file, *type, diagnostics_) : std::nullopt)
        iterator->second = document->light;
    return iterator->second;
}

ObjectLoader::Lights ObjectLoader::read_lights(const MappedText& text) {
    Lights lights;
    const TextNode object = parse_text(text, diagnostics_).value_or(TextNode());
    for (const TextNode& component : object.fields) {
        const JsonField path = component.get_field("component", diagnostics_);
        const JsonField type = component.get_field("type", diagnostics_);
        const TextNode* data = component.find_field("data");
        if (const auto light = load_light(path)) {
            lights.push_back({*light, path.get_location()});
        } else if (const auto light_type = parse_light_type(type.read_string().value_or(""))) {
            const auto document =
                read_light(extract_embedded_text(text, data != nullptr ? *data : TextNode{.value = type.get_json()}),
                           *light_type, diagnostics_);
            if (document) lights.push_back({document->light, type.get_location()});
        }
    }
    return lights;
}

const ObjectLoader::Lights& ObjectLoader::load_lights(const SourceFile& file) {
    const auto [iterator, is_new] = objects_.try_emplace(&file);
    const std::optional<MappedText> text = is_new ? read_text(file, diagnostics_) : std::nullopt;
    if (text && can_contain_light(text->characters)) iterator->second = read_lights(*text);
    return iterator->second;
}

const ObjectLoader::Lights& ObjectLoader::load_embedded_lights(const MappedText& parent, const TextNode& data) {
    return embedded_lights_.emplace_back(
        can_contain_light(data.value.string) ? read_lights(extract_embedded_text(parent, data)) : Lights());
}

}  // namespace lampc::defold

#include "driver/project_settings.h"

#include <fmt/format.h>

#include "asset/defold/readers.h"
#include "asset/json/readers.h"
#include "support/strings.h"

namespace lampc {

// In reading order: lampc.json overrides game.project.
constexpr std::string_view project_file_names[] = {defold::project_file_name, "lampc.json"};

bool is_project_file(const fs::path& name) { return contains(project_file_names, to_lower_case(name.string())); }

const std::vector<fs::path>& ProjectLoader::list_project_files(const fs::path& directory) {
    const auto [cached, is_new] = project_files_.try_emplace(directory);
    for (const std::string_view name : project_file_names) {
        const std::optional<fs::path> path = is_new ? files_.resolve_case(directory / name) : std::nullopt;
        if (path && !files_.get_file_system().is_directory(*path)) cached->second.push_back(*path);
    }
    return cached->second;
}

std::optional<fs::path> ProjectLoader::find_project_directory(const fs::path& directory) {
    if (!list_project_files(directory).empty()) return directory;
    return directory.has_relative_path() ? find_project_directory(directory.parent_path()) : std::nullopt;
}

void ProjectLoader::read_file(const fs::path& path, ProjectSettings& settings) {
    Diagnostics file_diagnostics;
    const ReadResult result = files_.read_file(path);
    if (result.file == nullptr) {
        report_unreadable(result, files_.get_display_name(path), {}, file_diagnostics);
    } else if (equals_ignoring_case(path.filename().string(), defold::project_file_name)) {
        defold::read_game_project(*result.file, files_, settings.project, file_diagnostics);
    } else {
        read_project_file(*result.file, settings.project, file_diagnostics);
    }
    if (result.file != nullptr)
        settings.files_digest =
            Hasher().add(settings.files_digest, path.string(), result.file->get_digest()).get_digest();
    file_diagnostics.apply_warning_levels(settings.project.warnings);
    settings.is_unreadable |= result.file == nullptr || file_diagnostics.has_code(Code::JsonSyntax) ||
                              file_diagnostics.has_code(Code::Encoding);
    settings.has_errors |=
        file_diagnostics.has_errors() || (options_.strict && file_diagnostics.get_warning_count() > 0);
    diagnostics_.append(std::move(file_diagnostics));
}

void ProjectLoader::apply_options(ProjectSettings& settings) {
    Project& project = settings.project;
    if (!options_.targets.empty()) project.targets = options_.targets;
    project.max_light_count = options_.max_light_count.value_or(project.max_light_count);
    project.fx_profile = options_.fx_profile.value_or(project.fx_profile);
    if (options_.builtins) project.builtins = files_.make_absolute(*options_.builtins);
    std::vector<fs::path> directories;
    for (const fs::path& directory : options_.include_dirs) directories.push_back(files_.make_absolute(directory));
    project.include_dirs.insert(project.include_dirs.begin(), directories.begin(), directories.end());

    Hasher hasher;
    hasher.add(project.root.string(), options_.max_light_count.value_or(UINT32_MAX),
               options_.builtins.value_or("").string(), options_.targets.size(), directories.size(),
               project.fx_profile);
    for (const Target target : options_.targets) hasher.add(target.get_name());
    for (const fs::path& directory : directories) hasher.add(directory.string());
    for (const auto& [name, value] : options_.defines) hasher.add(name, value.value);
    settings.options_digest = hasher.get_digest();
}

std::shared_ptr<const ProjectSettings> ProjectLoader::load_settings(const fs::path& directory) {
    std::shared_ptr<const ProjectSettings>& cached = settings_[directory];
    if (cached) return cached;
    ProjectSettings settings{.project = {.root = options_.root ? files_.make_absolute(*options_.root) : directory},
                             .forced_defines = options_.defines,
                             .targets_forced = !options_.targets.empty()};
    for (const fs::path& path : list_project_files(directory)) read_file(path, settings);
    apply_options(settings);
    return cached = std::make_shared<const ProjectSettings>(std::move(settings));
}

}  // namespace lampc

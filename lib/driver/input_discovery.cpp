#include "driver/input_discovery.h"

#include <map>

#include <fmt/format.h>

#include "asset/json/readers.h"
#include "support/glob.h"
#include "support/limits.h"
#include "support/sort.h"
#include "support/strings.h"

namespace lampc {
namespace {

fs::path find_common_directory(const fs::path& a, const fs::path& b) {
    fs::path common;
    for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end() && *x == *y; ++x, ++y) common /= *x;
    return common;
}

bool is_excluded(const fs::path& path, const Project& project) {
    if (project.exclude.empty()) return false;
    const std::string relative = path.lexically_relative(project.exclude_base).generic_string();
    return std::ranges::any_of(project.exclude, [&](const std::string& glob) { return matches_glob(glob, relative); });
}

class InputDiscovery {
public:
    InputDiscovery(const Options& options, SourceManager& files, Diagnostics& diagnostics)
        : options_(options), files_(files), diagnostics_(diagnostics), projects_(options, files, diagnostics) {}

    DiscoveredInputs run() {
        std::vector<fs::path> explicit_files;
        for (const fs::path& argument : options_.paths) {
            const fs::path path = files_.make_absolute(argument);
            const FileStatus status = files_.get_file_system().get_status(path);
            const bool is_directory = status.type == fs::file_type::directory;
            if (status.error) {
                report_io_failure("read", argument.string(), status.error, diagnostics_);
            } else if (is_directory || is_project_file(path.filename())) {
                scan_argument_directory(is_directory ? path : path.parent_path());
            } else {
                explicit_files.push_back(path);
            }
        }
        add_explicit_files(explicit_files);

        std::vector<Input>& inputs = discovered_.inputs;
        if (is_limit_exceeded_) inputs.clear();
        sort_by_text(inputs, [](const Input& input) -> const std::string& { return input.path.native(); });
        const auto has_same_path = [](const Input& a, const Input& b) { return a.path.native() == b.path.native(); };
        inputs.erase(std::unique(inputs.begin(), inputs.end(), has_same_path), inputs.end());
        return std::move(discovered_);
    }

private:
    using SettingsPointer = std::shared_ptr<const ProjectSettings>;

    // A root affects the base directory even if it has no inputs, so that adding a file renames no output.
    SettingsPointer add_root(const fs::path& directory) {
        SettingsPointer settings = projects_.load_settings(directory);
        discovered_.base_directory = discovered_.base_directory.empty()
                                         ? settings->project.root
                                         : find_common_directory(discovered_.base_directory, settings->project.root);
        return settings;
    }

    bool check_in_root(const fs::path& path, const Project& project) {
        if (is_in_directory(path, project.root)) return true;
        diagnostics_.add(Code::Usage, {},
                         fmt::format("'{}' is outside the root '{}'", files_.get_display_name(path),
                                     files_.get_display_name(project.root)));
        return false;
    }

    void add_explicit_files(const std::vector<fs::path>& paths) {
        std::optional<fs::path> common;
        for (const fs::path& path : paths) {
            if (!projects_.find_project_directory(path.parent_path()))
                common = find_common_directory(common.value_or(path.parent_path()), path.parent_path());
        }
        for (const fs::path& path : paths) {
            const SettingsPointer settings =
                add_root(projects_.find_project_directory(path.parent_path()).value_or(common.value_or("")));
            std::optional<FileClassification> classification = classify_file(path);
            if (!classification) classification = classify_light_json(path);
            if (classification && check_in_root(path, settings->project))
                discovered_.inputs.push_back({*classification, path, settings});
        }
    }

    std::optional<FileClassification> classify_light_json(const fs::path& path) {
        const ResolvedLocation location = files_.locate_file(path);
        if (to_lower_case(path.extension().string()) != ".json") {
            diagnostics_.add(Code::NoInput, location,
                             "unsupported file extension; lampc accepts *.light.json, *.scene.json, *.material.json, "
                             "Defold's files, *.fx, and shaders that end in .vert, .tesc, .tese, .geom, .frag or "
                             ".comp; a material can reference shaders with any extension");
            return std::nullopt;
        }
        const ReadResult result = files_.read_file(path);
        if (result.file == nullptr) report_unreadable(result, location.file, {}, diagnostics_);
        const std::optional<Json> json = result.file != nullptr ? parse_json(*result.file, diagnostics_) : std::nullopt;
        if (!json) return std::nullopt;
        if (has_light_type(*json))
            return FileClassification{LightFormat{read_light_file}, DiscoveryScope::CommandLine,
                                      fs::path(path).replace_extension().string()};
        diagnostics_.add(Code::NoInput, location,
                         "this file has no light \"type\" (ambient, directional, point or spot); a scene ends in "
                         ".scene.json, and a material in .material.json");
        return std::nullopt;
    }

    void scan_argument_directory(const fs::path& directory) {
        const SettingsPointer settings = add_root(projects_.find_project_directory(directory).value_or(directory));
        if (check_in_root(directory, settings->project)) scan_directory(directory, settings);
    }

    bool can_enter(const fs::path& directory, const fs::path& real_path) {
        // A symbolic link to a directory that is being scanned, or to its ancestor, would recurse forever.
        if (std::ranges::any_of(directory_stack_,
                                [&](const fs::path& ancestor) { return is_in_directory(ancestor, real_path); }))
            return false;
        if (!is_limit_exceeded_ && ++visit_counts_[real_path] > limits::directory_visits) {
            is_limit_exceeded_ = true;
            diagnostics_.add(Code::Limit, files_.locate_file(directory),
                             fmt::format("the symbolic links to this directory exceed the limit of {} paths",
                                         limits::directory_visits));
        }
        return !is_limit_exceeded_;
    }

    void scan_directory(const fs::path& directory, const SettingsPointer& settings) {
        const DirectoryListing& listing = files_.list_directory(directory);
        if (listing.error)
            return report_io_failure("read", files_.get_display_name(directory), listing.error, diagnostics_);
        fs::path real_path = files_.get_file_system().resolve_links(directory);
        if (!can_enter(directory, real_path)) return;
        directory_stack_.push_back(std::move(real_path));
        discovered_.directories.push_back(directory);
        std::vector<fs::path> subdirectories;
        for (const auto& [name, is_directory] : listing.entries) {
            fs::path path = directory / name;
            std::optional<FileClassification> classification = is_directory ? std::nullopt : classify_file(path);
            const bool is_input = classification && (classification->scope == DiscoveryScope::AnyDirectory ||
                                                     (classification->scope == DiscoveryScope::OptInProject &&
                                                      settings->project.discovers_ambiguous_extensions));
            if ((!is_directory && !is_input) || name.starts_with('.') || is_excluded(path, settings->project)) continue;
            if (is_input) {
                discovered_.inputs.push_back({std::move(*classification), std::move(path), settings});
            } else {
                subdirectories.push_back(std::move(path));
            }
        }
        std::ranges::sort(subdirectories);
        for (const fs::path& subdirectory : subdirectories) {
            if (files_.get_file_system().exists(get_output_marker_path(subdirectory))) continue;
            scan_directory(subdirectory, projects_.find_project_directory(subdirectory) == subdirectory
                                             ? projects_.load_settings(subdirectory)
                                             : settings);
        }
        directory_stack_.pop_back();
    }

    const Options& options_;
    SourceManager& files_;
    Diagnostics& diagnostics_;
    ProjectLoader projects_;
    // With symbolic links resolved.
    std::vector<fs::path> directory_stack_;
    std::map<fs::path, size_t> visit_counts_;
    bool is_limit_exceeded_ = false;
    DiscoveredInputs discovered_;
};

}  // namespace

fs::path get_state_directory(const fs::path& output_directory) { return output_directory / ".lampc"; }

fs::path get_output_marker_path(const fs::path& directory) { return get_state_directory(directory) / "outputs-only"; }

DiscoveredInputs discover_inputs(const Options& options, SourceManager& files, Diagnostics& diagnostics) {
    return InputDiscovery(options, files, diagnostics).run();
}

}  // namespace lampc

#include "driver/watch.h"

#include "driver/output_files.h"
#include "platform/disk.h"
#include "support/strings.h"

namespace lampc {
namespace {

using namespace std::chrono_literals;

// An editor that saves by rename briefly leaves the file missing, which must not remove its outputs.
constexpr auto debounce_time = 50ms;
// A continuously changing file must not delay the rebuild indefinitely.
constexpr auto max_debounce_time = 1s;
constexpr size_t max_fast_rebuild_outputs = 256;

bool has_same_names(const BuildResult& a, const BuildResult& b) {
    return a.identifiers == b.identifiers && std::ranges::equal(a.outputs, b.outputs, {}, &Output::path, &Output::path);
}

}  // namespace

// Watches `start`, its ancestors, and the target of any symbolic link among them.
void InputWatcher::watch_path(const fs::path& start) {
    for (fs::path path = start; path.has_relative_path() && watched_paths_.insert(path.string()).second;
         path = path.parent_path()) {
        lowercase_paths_.insert(to_lower_case(path.string()));
        watch_directory(path.parent_path());
        if (const std::optional<fs::path> target = os::read_link(path))
            watch_path(make_absolute(*target, get_disk().resolve_links(path.parent_path())));
    }
}

void InputWatcher::watch_directory(const fs::path& directory) {
    if (watched_directories_.insert(directory.string()).second) has_new_directory_ |= watcher_.add(directory);
}

void InputWatcher::watch_inputs(BuildSession& session) {
    for (auto* paths : {&watched_paths_, &watched_directories_, &scanned_directories_, &lowercase_paths_})
        paths->clear();
    has_new_directory_ = false;
    for (const fs::path& directory : session.discovered.directories) {
        scanned_directories_.insert(directory.string());
        watch_directory(directory);
        watch_path(directory);
    }
    for (const fs::path& file : session.files.list_queried_paths()) watch_path(file);
    for (const fs::path& argument : session.options.paths) watch_path(session.files.make_absolute(argument));
    watch_path(session.options.output_directory);
}

bool InputWatcher::is_relevant(const fs::path& path) const {
    if (path.empty() || is_project_file(path.filename()) || lowercase_paths_.contains(to_lower_case(path.string())))
        return true;
    return scanned_directories_.contains(path.parent_path().string()) && !path.filename().string().starts_with('.') &&
           (classify_file(path) || get_disk().is_directory(path));
}

std::vector<fs::path> InputWatcher::wait_for_changes(BuildSession& session) {
    watch_inputs(session);
    // A file in that directory may have changed before the watch was added.
    if (has_new_directory_) return {};
    std::map<fs::path, bool> is_saved_by_path;
    const auto poll_changes = [&](std::optional<std::chrono::milliseconds> timeout) {
        const std::vector<os::DirectoryWatcher::Change> changes = watcher_.wait(timeout);
        for (const os::DirectoryWatcher::Change& change : changes) {
            if (is_relevant(change.path)) is_saved_by_path[change.path] = change.is_saved;
        }
        return !changes.empty();
    };
    const auto are_all_saved = [&] {
        return std::ranges::all_of(is_saved_by_path, [](const auto& file) { return file.second; });
    };
    while (is_saved_by_path.empty()) poll_changes(std::nullopt);
    const auto deadline = std::chrono::steady_clock::now() + max_debounce_time;
    while (poll_changes(are_all_saved() ? 0ms : debounce_time) && std::chrono::steady_clock::now() < deadline) {
    }

    std::vector<fs::path> saved_paths;
    for (const auto& [path, is_saved] : is_saved_by_path) saved_paths.push_back(path);
    return are_all_saved() ? saved_paths : std::vector<fs::path>();
}

void warm_up_glslang(BuildSession& session) {
    CompilerOptions uncached_options = session.options;
    uncached_options.cache = {};
    Compiler compiler(get_disk(), session.pool, uncached_options);
    for (const BuildUnit& unit : session.units) {
        if (!unit.is_program() || !session.has_succeeded(unit)) continue;
        BuildUnit single_variant_unit = unit;
        for (VariantAxis& axis : single_variant_unit.material.axes) axis.values.resize(1);
        compiler.compile(single_variant_unit, OutputMode::Preview);
        return;
    }
}

FastRebuildStatistics rebuild_dependents(BuildSession& last_session, std::span<const fs::path> saved_paths) {
    std::vector<size_t> dependents;
    size_t output_count = 0;
    for (const fs::path& path : saved_paths) {
        const size_t previous_count = dependents.size();
        for (size_t i = 0; i < last_session.units.size() && output_count <= max_fast_rebuild_outputs; ++i) {
            if (!contains(last_session.results[i].read_paths, path.native())) continue;
            dependents.push_back(i);
            output_count += last_session.results[i].outputs.size();
        }
        // A path that no program read may be a material or a project file, which invalidates the units.
        if (dependents.size() == previous_count || output_count > max_fast_rebuild_outputs) return {};
    }
    const Options& options = last_session.options;
    if (options.compilers.has_any()) return {};

    Compiler compiler(get_disk(), last_session.pool, options);
    std::atomic<size_t> written_count = 0;
    std::ranges::sort(dependents);
    dependents.erase(std::unique(dependents.begin(), dependents.end()), dependents.end());
    last_session.pool.for_each(dependents.size(), [&](size_t i) {
        BuildUnit unit = last_session.units[dependents[i]];
        const BuildResult& old_result = last_session.results[dependents[i]];
        const BuildResult new_result = build_unit(unit, OutputMode::Files, compiler, options);
        unit.diagnostics.apply_warning_levels(unit.settings->project.warnings);
        if (last_session.has_succeeded(unit) && has_same_names(new_result, old_result))
            written_count += replace_outputs(options.output_directory, old_result, new_result);
    });
    StageCompiler& stage_compiler = compiler.get_stage_compiler();
    stage_compiler.cache.trim();
    return {written_count, stage_compiler.compile_statistics.computed_count,
            stage_compiler.emit_statistics.computed_count};
}

}  // namespace lampc

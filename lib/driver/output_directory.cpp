#include <set>

#include <fmt/format.h>

#include "codegen/c_syntax.h"
#include "driver/manifest.h"
#include "driver/output_files.h"
#include "platform/disk.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Holds new outputs until all of them are written. The caller must hold the lock on the output directory.
class StagingDirectory {
public:
    // If the directory cannot be created, every write_file returns that error.
    explicit StagingDirectory(const fs::path& state_directory) : directory_(state_directory / "tmp", error_) {}

    // Large indices are sharded, because threads that create files in one directory contend for its lock.
    fs::path get_path(size_t index) const {
        constexpr size_t shard_count = 64;
        const std::string shard = index < shard_count ? "" : "part" + std::to_string(index % shard_count) + '/';
        return directory_.get_path() / (shard + std::to_string(index));
    }
    std::error_code write_file(size_t index, std::string_view bytes) const {
        return error_ ? error_ : os::write_new_file(get_path(index), bytes);
    }

private:
    std::error_code error_;
    os::TemporaryDirectory directory_;
};

bool is_up_to_date(const fs::path& directory, const Output& output) {
    const Blob& content = *output.content;
    return os::has_content(directory.string() + '/' + output.path, content.get_digest(), content.size());
}

bool is_output_subdirectory_name(std::string_view name) {
    constexpr std::string_view names[] = {".lampc", "reflection", "include", "lights", "scenes"};
    return contains(names, name) || parse_target(name);
}

// `glsl/m/lit.frag.glsl` is the stage `m/lit.frag` for the target `glsl`.
struct ShaderPath {
    Target target;
    std::string_view stage;
};

std::optional<ShaderPath> parse_shader_path(std::string_view path) {
    const size_t slash = path.find('/');
    const std::optional<Target> target = parse_target(path.substr(0, slash));
    if (!target) return std::nullopt;
    return ShaderPath{*target, path.substr(slash + 1, path.rfind('.') - slash - 1)};
}

std::string format_short_digest(const Digest& digest) {
    return fmt::format("{:08x}", static_cast<uint32_t>(digest.low));
}

std::string compute_options_digest(const Options& options) {
    Hasher hasher;
    hasher.add(options.max_light_count.value_or(UINT32_MAX), options.fx_profile.value_or(FxProfile::OpenGl));
    for (const auto& [name, value] : options.defines) hasher.add(name, value.value);
    for (const fs::path& directory : options.include_dirs) hasher.add(directory.string());
    return format_short_digest(hasher.get_digest());
}

class OutputDirectoryUpdate {
public:
    explicit OutputDirectoryUpdate(BuildSession& session) : session_(session) {
        for (const Input& input : session.discovered.inputs) sources_[to_manifest_path(input.path)] = {};
        contains_sources_ =
            std::ranges::any_of(sources_, [](const auto& source) { return !source.first.starts_with("../"); });
        for (const BuildUnit& unit : session.units) {
            for (const StageFile& stage : unit.material.stages)
                material_stage_paths_.insert(to_manifest_path(stage.path));
        }
        for (size_t i = 0; i < session.units.size(); ++i) {
            for (const fs::path& source : session.units[i].sources) sources_[to_manifest_path(source)] = i;
        }
    }

    void run() {
        const bool has_outputs =
            std::ranges::any_of(session_.results, [](const BuildResult& result) { return !result.outputs.empty(); });
        if (!has_outputs && !disk_.exists(state_directory_)) return;
        std::error_code error = os::create_directories(state_directory_);
        if (error) return session_.report_write_error(directory_, error);
        const os::FileLock lock(state_directory_ / "lock", error);
        if (error) return session_.report_write_error(directory_, error);

        old_manifest_ = parse_manifest(os::read_file(state_directory_ / "outputs", UINT64_MAX, error));
        for (const auto& [output, entry] : old_manifest_) {
            if (parse_shader_path(output)) stages_by_name_.emplace(entry.name, &entry);
        }
        for (size_t i = 0; i < session_.units.size(); ++i) check_ownership(i);
        Manifest manifest;
        for (size_t i = 0; i < session_.units.size(); ++i) register_outputs(i, manifest);
        // With this order, a full disk leaves the previous build intact, and a killed build leaves no output that is
        // missing from the manifest.
        const StagingDirectory staging(state_directory_);
        if (!stage_outputs(staging)) return;
        remove_stale_outputs(manifest);
        if (save_manifest(manifest, staging)) move_outputs(staging);
    }

    size_t get_changed_count() const { return changed_count_; }

private:
    std::string to_manifest_path(const fs::path& source) const {
        return source.lexically_relative(directory_).generic_string();
    }
    fs::path to_source_path(const std::string& manifest_path) const {
        return (directory_ / manifest_path).lexically_normal();
    }

    bool is_known_source(const std::string& manifest_path) const {
        return sources_.contains(manifest_path) || material_stage_paths_.contains(manifest_path);
    }

    bool is_deleted(const std::string& manifest_path) {
        const auto [cached, is_new] = deleted_sources_.try_emplace(manifest_path);
        if (is_new) cached->second = disk_.get_status(to_source_path(manifest_path)).type == fs::file_type::not_found;
        return cached->second;
    }

    bool is_from_other_invocation(const ManifestEntry& entry, const BuildUnit& unit) {
        return !is_known_source(entry.source) && !is_deleted(entry.source) &&
               !disk_.is_same_file(to_source_path(entry.source), unit.sources.front());
    }

    // Returns the reason why the existing file must not be overwritten, if there is one.
    std::optional<std::string> find_overwrite_conflict(const Output& output, const BuildUnit& unit) {
        const fs::path path = directory_ / output.path;
        const auto owner = old_manifest_.find(output.path);
        const bool is_recorded = owner != old_manifest_.end();
        if (is_recorded ? session_.files.was_read(path) : session_.files.is_input(path)) return "is an input";
        // If the directory also contains sources, a file that is not in the manifest is the user's. Otherwise it is an
        // output whose entry was lost.
        const bool is_user_file =
            output.path.ends_with(".h")
                ? os::lacks_signature(path, generated_header_marker)
                : !is_recorded && contains_sources_ && disk_.exists(path) && !is_up_to_date(directory_, output);
        if (is_user_file) return "lampc did not write";
        const ManifestEntry* other_entry =
            is_recorded && is_from_other_invocation(owner->second, unit) ? &owner->second : nullptr;
        // Stages that discovery grouped into a program share a header, so none can be rebuilt on its own.
        for (auto [stage, last] = stages_by_name_.equal_range(unit.name); output.path.ends_with(".h") && stage != last;
             ++stage) {
            if (is_from_other_invocation(*stage->second, unit)) other_entry = stage->second;
        }
        if (other_entry == nullptr) return std::nullopt;
        return fmt::format(
            "another invocation built from '{}'; build both in one invocation, or use two output directories",
            session_.files.get_display_name(to_source_path(other_entry->source)));
    }

    void check_ownership(size_t index) {
        BuildUnit& unit = session_.units[index];
        for (const Output& output : session_.results[index].outputs) {
            const std::optional<std::string> reason = find_overwrite_conflict(output, unit);
            if (!reason) continue;
            unit.diagnostics.add(Code::OutputConflict, session_.files.locate_file(unit.sources[output.source_index]),
                                 fmt::format("this would overwrite '{}', which {}",
                                             session_.files.get_display_name(directory_ / output.path), *reason));
            return;
        }
    }

    void register_outputs(size_t index, Manifest& manifest) {
        const BuildUnit& unit = session_.units[index];
        const BuildResult& result = session_.results[index];
        if (!session_.has_succeeded(unit)) {
            has_failed_unit_ = true;
            return;
        }
        std::vector<std::string> sources;
        for (const fs::path& source : unit.sources) sources.push_back(to_manifest_path(source));
        for (const Output& output : result.outputs) {
            ManifestEntry& entry =
                manifest[output.path] = {sources[output.source_index], unit.name, unit.settings->targets_forced};
            if (!result.is_up_to_date) pending_outputs_.push_back(&output);
            const std::optional<ShaderPath> shader = parse_shader_path(output.path);
            if (!shader) continue;
            built_stages_.insert(shader->stage);
            entry.options_digest = options_digest_;
            entry.layout_digest = format_short_digest(result.layout_digest);
        }
    }

    bool is_stale(const std::string& output, const ManifestEntry& entry) {
        const auto source = sources_.find(entry.source);
        // An excluded source keeps its outputs, because an invocation may name it explicitly.
        if (source == sources_.end()) return is_deleted(entry.source);
        // A material now references the shader. Its standalone outputs may be in use until every unit succeeds.
        if (!source->second) return !has_failed_unit_;
        const BuildUnit& unit = session_.units[*source->second];
        // An invocation with another root names the source differently and owns its own outputs.
        const bool has_same_name =
            entry.name == unit.name || entry.name == unit.name + ".comp" || entry.name + ".comp" == unit.name;
        if (!session_.has_succeeded(unit) || !has_same_name) return false;
        const std::optional<ShaderPath> shader = parse_shader_path(output);
        const bool has_no_outputs = unit.is_program() && session_.results[*source->second].outputs.empty();
        if (!shader) return !has_no_outputs;
        // If either invocation used -t, a target that this one does not build is kept.
        const bool is_managed_target = contains(unit.settings->project.targets, shader->target) ||
                                       (!entry.targets_forced && !unit.settings->targets_forced);
        // Equal options with different layouts mean that the output predates an edit and contradicts the new header.
        const bool is_outdated =
            entry.options_digest == options_digest_ &&
            entry.layout_digest != format_short_digest(session_.results[*source->second].layout_digest);
        return is_managed_target || (!has_no_outputs && (is_outdated || !built_stages_.contains(shader->stage)));
    }

    // Skips missing directories, which a killed build may already have removed.
    void remove_empty_directories(fs::path path) const {
        for (; path != directory_; path = path.parent_path()) {
            const fs::file_type type = os::get_entry_type(path);
            if (type != fs::file_type::not_found && (type != fs::file_type::directory || os::remove_entry(path)))
                return;
        }
    }

    void remove_stale_outputs(Manifest& manifest) {
        for (const auto& [output, entry] : old_manifest_) {
            if (manifest.contains(output)) continue;
            const fs::path path = directory_ / output;
            if (!is_stale(output, entry) || session_.files.was_read(path)) {
                manifest[output] = entry;
            } else if (const std::error_code error = os::remove_entry(path)) {
                session_.report_write_error(path, error);
                manifest[output] = entry;
            } else {
                ++changed_count_;
                remove_empty_directories(path.parent_path());
            }
        }
    }

    bool has_only_outputs() const {
        return std::ranges::all_of(disk_.list_directory(directory_).entries,
                                   [](const auto& entry) { return is_output_subdirectory_name(entry.first); });
    }

    bool save_manifest(const Manifest& manifest, const StagingDirectory& staging) {
        std::error_code error;
        const fs::path marker = get_output_marker_path(directory_);
        if (contains_sources_) {
            error = os::remove_entry(marker);
        } else if (!disk_.exists(state_directory_ / "outputs") && has_only_outputs()) {
            error = os::write_new_file(marker.string(), "");
        }
        if (!error && manifest != old_manifest_)
            error = os::replace_file(state_directory_ / "outputs", serialize_manifest(manifest),
                                     staging.get_path(pending_outputs_.size()));
        if (error) session_.report_write_error(state_directory_, error);
        return !error;
    }

    // Returns false on any error. Each distinct error, such as a full disk, is reported once.
    bool for_each_output(const std::function<std::error_code(size_t)>& operation) {
        std::vector<std::error_code> errors(pending_outputs_.size());
        session_.pool.for_each(pending_outputs_.size(), [&](size_t i) { errors[i] = operation(i); });
        std::set<std::error_code> reported_errors;
        for (size_t i = 0; i < errors.size(); ++i) {
            if (errors[i] && reported_errors.insert(errors[i]).second)
                session_.report_write_error(directory_ / pending_outputs_[i]->path, errors[i]);
        }
        return reported_errors.empty();
    }

    bool stage_outputs(const StagingDirectory& staging) {
        return for_each_output([&](size_t i) {
            if (!is_up_to_date(directory_, *pending_outputs_[i]))
                return staging.write_file(i, pending_outputs_[i]->content->get_bytes());
            pending_outputs_[i] = nullptr;
            return std::error_code();
        });
    }

    void move_outputs(const StagingDirectory& staging) {
        for_each_output([&](size_t i) {
            if (pending_outputs_[i] == nullptr) return std::error_code();
            const std::error_code error = os::rename_file(staging.get_path(i), directory_ / pending_outputs_[i]->path);
            if (!error) ++changed_count_;
            return error;
        });
    }

    BuildSession& session_;
    const FileSystem& disk_ = get_disk();
    fs::path directory_ = session_.options.output_directory;
    fs::path state_directory_ = get_state_directory(directory_);
    std::string options_digest_ = compute_options_digest(session_.options);
    // The discovered inputs, each with its unit index. A shader that a material references has no unit.
    std::map<std::string, std::optional<size_t>> sources_;
    std::set<std::string> material_stage_paths_;
    std::map<std::string, bool> deleted_sources_;
    Manifest old_manifest_;
    std::multimap<std::string_view, const ManifestEntry*> stages_by_name_;
    bool contains_sources_ = false;
    bool has_failed_unit_ = false;
    std::atomic<size_t> changed_count_ = 0;
    std::set<std::string_view> built_stages_;
    // After staging, null for the outputs that are already up to date.
    std::vector<const Output*> pending_outputs_;
};

}  // namespace

size_t update_output_directory(BuildSession& session) {
    OutputDirectoryUpdate update(session);
    update.run();
    return update.get_changed_count();
}

size_t replace_outputs(const fs::path& directory, const BuildResult& old_result, const BuildResult& new_result) {
    std::error_code error;
    const os::FileLock lock(get_state_directory(directory) / "lock", error);
    if (error) return 0;
    const StagingDirectory staging(get_state_directory(directory));
    std::vector<size_t> staged_indices;
    for (size_t i = 0; i < new_result.outputs.size(); ++i) {
        const Blob& content = *new_result.outputs[i].content;
        if (content.get_digest() == old_result.outputs[i].content->get_digest() ||
            !is_up_to_date(directory, old_result.outputs[i]))
            continue;
        if (staging.write_file(i, content.get_bytes())) return 0;
        staged_indices.push_back(i);
    }
    return std::ranges::count_if(staged_indices, [&](size_t i) {
        return !os::rename_file(staging.get_path(i), directory / new_result.outputs[i].path);
    });
}

}  // namespace lampc

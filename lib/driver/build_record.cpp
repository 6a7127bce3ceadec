// A build record stores the inputs and outputs of a program's build. If every file query has the same result and every
// output is unchanged, the program is skipped. Contents are compared, never timestamps.

#include <array>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "driver/build_result.h"
#include "platform/disk.h"
#include "support/serialization.h"

namespace lampc {

LAMPC_FIELDS(ResolvedLocation, file, line, column, excerpt, mark_offset, mark_length)
LAMPC_FIELDS(Note, location, message)

namespace {

// One file-system query made while building a program, and its result.
struct FileQuery {
    // Exactly one for an existence query.
    std::vector<std::string> candidates;
    bool is_read = true;
    // Empty if no candidate was found.
    std::string resolved_path;
    // Digest of the file's text, or of the error code.
    Digest content_digest;

    auto operator<=>(const FileQuery&) const = default;
};

struct RecordedOutput {
    std::string path;
    size_t source_index = 0;
    Digest digest;
    size_t size = 0;
};

struct RecordedDiagnostic {
    Code code{};
    ResolvedLocation location;
    std::string message;
    std::vector<Note> notes;
};

struct BuildRecord {
    std::vector<FileQuery> queries;
    std::vector<RecordedOutput> outputs;
    std::vector<std::string> identifiers;
    std::optional<std::pair<uint32_t, ResolvedLocation>> light_capacity;
    Digest layout_digest;
    std::vector<RecordedDiagnostic> diagnostics;
};

LAMPC_FIELDS(FileQuery, candidates, is_read, resolved_path, content_digest)
LAMPC_FIELDS(RecordedOutput, path, source_index, digest, size)
LAMPC_FIELDS(RecordedDiagnostic, code, location, message, notes)
LAMPC_FIELDS(BuildRecord, queries, outputs, identifiers, light_capacity, layout_digest, diagnostics)

FileQuery make_query(std::vector<std::string> candidates, const ReadResult& result) {
    if (result.file == nullptr)
        return {std::move(candidates), true, "", Hasher().add(result.error.value()).get_digest()};
    return {std::move(candidates), true, result.file->get_path().string(), result.file->get_digest()};
}

FileQuery make_query(const std::string& path, bool exists) { return {{path}, false, exists ? path : ""}; }

// Output directories are distributed, so absolute paths are stored relative to the project root with a `./` prefix.
void make_path_relative(std::string& path, const fs::path& root) {
    if (!path.starts_with('/')) return;
    const std::optional<std::string_view> relative_path = find_relative_path(path, root);
    path = "./" + (relative_path ? std::string(*relative_path) : fs::path(path).lexically_relative(root).string());
}

void make_path_absolute(std::string& path, const fs::path& root) {
    if (path.starts_with("./")) path = (root / path).lexically_normal().string();
}

void transform_paths(BuildRecord& record, void (*transform)(std::string&, const fs::path&), const fs::path& root) {
    const auto transform_path = [&](std::string& path) { transform(path, root); };
    for (FileQuery& query : record.queries) {
        std::ranges::for_each(query.candidates, transform_path);
        transform_path(query.resolved_path);
    }
    if (record.light_capacity) transform_path(record.light_capacity->second.file);
    for (RecordedDiagnostic& diagnostic : record.diagnostics) {
        transform_path(diagnostic.location.file);
        for (Note& note : diagnostic.notes) transform_path(note.location.file);
    }
}

// Repeats the query. Returns nullopt if its result is unchanged.
std::optional<std::string> describe_change(const FileQuery& recorded, SourceManager& files) {
    const std::vector<std::string>& paths = recorded.candidates;
    const FileQuery current =
        recorded.is_read ? make_query(paths, files.find_file(std::vector<fs::path>(paths.begin(), paths.end())))
                         : make_query(paths.front(), files.exists(paths.front()));
    if (current == recorded) return std::nullopt;
    const std::string old_name =
        files.get_display_name(recorded.resolved_path.empty() ? paths.front() : recorded.resolved_path);
    if (current.resolved_path == recorded.resolved_path) return fmt::format("'{}' changed", old_name);
    if (current.resolved_path.empty()) return fmt::format("'{}' was removed", old_name);
    if (recorded.resolved_path.empty())
        return fmt::format("'{}' is new", files.get_display_name(current.resolved_path));
    return fmt::format("'{}' is now found instead of '{}'", files.get_display_name(current.resolved_path), old_name);
}

// Forwards to a SourceManager and records each distinct query. Thread-safe.
class FileQueryRecorder final : public FileReader {
public:
    explicit FileQueryRecorder(SourceManager& files) : files_(files) {}

    ReadResult find_file(std::span<const fs::path> candidates) override {
        const ReadResult result = files_.find_file(candidates);
        record_query(make_query({candidates.begin(), candidates.end()}, result));
        return result;
    }
    bool exists(const fs::path& path) override {
        const bool exists = files_.exists(path);
        record_query(make_query(path.string(), exists));
        return exists;
    }
    std::vector<FileQuery> get_queries() const { return {queries_.begin(), queries_.end()}; }

private:
    void record_query(FileQuery query) {
        const std::lock_guard lock(mutex_);
        queries_.insert(std::move(query));
    }

    SourceManager& files_;
    std::mutex mutex_;
    std::set<FileQuery> queries_;
};

// Digests of the inputs other than the file queries: the tool, the options, the project and the material. They precede
// the BuildRecord in a fixed format, because another version of lampc may have written it.
std::array<Digest, 4> compute_input_digests(const BuildUnit& unit, const Options& options) {
    // Diagnostics name files relative to the working directory.
    Hasher invocation;
    invocation.add(options.emit, options.embed, options.working_directory.string(), unit.name,
                   unit.settings->options_digest);
    Hasher material;
    material.add(unit.material_digest, unit.unpaired_stage.value_or("").string());
    for (const StageFile& stage : unit.material.stages) material.add(stage.path.string());
    return {get_tool_digest(), invocation.get_digest(), unit.settings->files_digest, material.get_digest()};
}

// Restores `result` and the unit's diagnostics from `bytes` and returns nullopt, or returns the reason to rebuild.
std::optional<std::string> load_if_current(const std::optional<std::string>& bytes, BuildUnit& unit,
                                           SourceManager& files, const Options& options, BuildResult& result) {
    if (!bytes) return "no previous build is recorded";
    Deserializer deserializer(*bytes);
    const char* const reasons[] = {"lampc or one of its libraries changed",
                                   "the options or the working directory changed", "the project file changed",
                                   unit.is_material() ? "the material changed" : "a stage was added or removed"};
    const auto digests = compute_input_digests(unit, options);
    for (size_t i = 0; i < digests.size(); ++i) {
        if (deserializer.read_value<Digest>() != digests[i]) return reasons[i];
    }

    auto record = deserializer.read_value<BuildRecord>();
    transform_paths(record, make_path_absolute, unit.settings->project.root);
    for (const FileQuery& query : record.queries) {
        if (auto change = describe_change(query, files)) return change;
    }
    const std::string directory = options.output_directory.string() + '/';
    for (const RecordedOutput& output : record.outputs) {
        if (!os::has_content(directory + output.path, output.digest, output.size))
            return fmt::format("'{}' is missing or differs", files.get_display_name(directory + output.path));
    }

    for (auto& [path, source_index, digest, size] : record.outputs)
        result.outputs.push_back({std::move(path), source_index, Blob(digest, size, nullptr)});
    result.is_up_to_date = true;
    result.layout_digest = record.layout_digest;
    result.identifiers = std::move(record.identifiers);
    result.light_capacity = std::move(record.light_capacity);
    for (FileQuery& query : record.queries) result.read_paths.push_back(std::move(query.resolved_path));
    unit.diagnostics = {};
    for (auto& [code, location, message, notes] : record.diagnostics)
        unit.diagnostics.add(code, std::move(location), std::move(message)).notes = std::move(notes);
    return std::nullopt;
}

BuildRecord make_record(const BuildUnit& unit, const BuildResult& result, std::vector<FileQuery> queries) {
    BuildRecord record{std::move(queries), {}, result.identifiers, result.light_capacity, result.layout_digest};
    for (const auto& [path, source_index, content] : result.outputs)
        record.outputs.push_back({path, source_index, content->get_digest(), content->size()});
    for (const Diagnostic& diagnostic : unit.diagnostics.get_entries())
        record.diagnostics.push_back({diagnostic.code, diagnostic.location, diagnostic.message, diagnostic.notes});
    transform_paths(record, make_path_relative, unit.settings->project.root);
    return record;
}

std::optional<std::string> find_uncacheable_reason(const BuildUnit& unit, const Options& options) {
    if (options.cache.directory.empty()) return "the cache is disabled";
    // A change in an external compiler cannot be detected.
    if (options.compilers.has_any()) return "--fxc, --dxc and --metal run in every build";
    if (unit.diagnostics.has_errors()) return "the material has errors";
    return std::nullopt;
}

}  // namespace

BuildResult update_unit(BuildUnit& unit, Compiler& compiler, const Options& options) {
    // For a light or a scene, checking a build record would cost as much as building it.
    if (!unit.is_program()) return build_unit(unit, OutputMode::Files, compiler, options);
    Cache& cache = compiler.get_stage_compiler().cache;
    const Digest key =
        Hasher().add("build record", options.output_directory.string(), unit.sources.front().string()).get_digest();
    BuildResult result;
    std::optional<std::string> reason = find_uncacheable_reason(unit, options);
    const bool is_cacheable = !reason;
    if (is_cacheable) reason = load_if_current(cache.load(key), unit, compiler.get_sources(), options, result);
    if (!reason) return result;

    FileQueryRecorder recorder(compiler.get_sources());
    result = build_unit(unit, OutputMode::Files, compiler, options, &recorder);
    result.rebuild_reason = *reason;
    std::vector<FileQuery> queries = recorder.get_queries();
    for (const FileQuery& query : queries) result.read_paths.push_back(query.resolved_path);
    // An internal error has this code, and must not be cached because a crash may be transient.
    if (is_cacheable && !unit.diagnostics.has_code(Code::InvalidSpirv))
        cache.store(key, serialize(compute_input_digests(unit, options)) +
                             serialize(make_record(unit, result, std::move(queries))));
    return result;
}

}  // namespace lampc

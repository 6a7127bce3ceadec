#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "driver/build_session.h"
#include "platform/directory_watcher.h"

namespace lampc {

// Watches the paths that a build read or queried.
class InputWatcher {
public:
    // Blocks until a relevant change, and debounces it. Returns the saved files, or none if the change is of another
    // kind.
    std::vector<fs::path> wait_for_changes(BuildSession& session);

private:
    void watch_inputs(BuildSession& session);
    void watch_path(const fs::path& start);
    void watch_directory(const fs::path& directory);
    bool is_relevant(const fs::path& path) const;

    os::DirectoryWatcher watcher_;
    std::unordered_set<std::string> watched_paths_;
    std::unordered_set<std::string> watched_directories_;
    std::unordered_set<std::string> scanned_directories_;
    // `watched_paths_` in lower case, because file lookup falls back to ignoring case.
    std::unordered_set<std::string> lowercase_paths_;
    bool has_new_directory_ = false;
};

// Builds glslang's symbol tables. After a fully cached build, the first edit would otherwise wait for them.
void warm_up_glslang(BuildSession& session);

struct FastRebuildStatistics {
    size_t changed_file_count = 0;
    size_t compile_count = 0;
    size_t emit_count = 0;
};

// Rebuilds only the programs that read `saved_paths`, which avoids the latency of scanning a large project. It only
// replaces the content of existing outputs, so a full build must follow.
FastRebuildStatistics rebuild_dependents(BuildSession& last_session, std::span<const fs::path> saved_paths);

}  // namespace lampc

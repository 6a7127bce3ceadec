#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "driver/build_result.h"
#include "driver/build_session.h"

// Writes the results of a BuildSession to disk.
namespace lampc {

// Writes the outputs of the units that succeeded and removes stale outputs. Returns the number of changed files.
size_t update_output_directory(BuildSession& session);

// The results must have the same paths. Replaces the files that still match `old_result` and returns their count.
size_t replace_outputs(const fs::path& directory, const BuildResult& old_result, const BuildResult& new_result);

// Writes a Make rule in which `target` depends on each file that the session read and each directory that it scanned.
void write_depfile(BuildSession& session, const fs::path& depfile, const std::string& target);

struct FileKind {
    std::string_view name;
    // The first bytes of every file of this kind.
    std::string_view signature;
};

// Reports an error instead of overwriting an input or a file of another kind.
void write_single_output(BuildSession& session, const fs::path& destination, std::string_view bytes,
                         const FileKind& kind);

}  // namespace lampc

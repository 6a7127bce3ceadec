#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <unordered_map>
#include <utility>
#include <vector>

#include "platform/file_system.h"
#include "source/diagnostic.h"
#include "source/source_file.h"
#include "support/paths.h"

namespace lampc {

// Owns the input files of one build. Each file and directory is read once, so later changes are not seen. Thread-safe.
class SourceManager final : public FileReader {
public:
    SourceManager(const FileSystem& file_system, fs::path working_directory)
        : file_system_(file_system), working_directory_(std::move(working_directory)) {}

    ReadResult find_file(std::span<const fs::path> candidates) override;
    bool exists(const fs::path& path) override;

    const FileSystem& get_file_system() const { return file_system_; }
    fs::path make_absolute(const fs::path& path) const { return lampc::make_absolute(path, working_directory_); }
    // Relative to the working directory if `path` is inside it, otherwise absolute.
    std::string get_display_name(const fs::path& path) const;
    ResolvedLocation locate_file(const fs::path& path) const {
        return ResolvedLocation::from_file(get_display_name(path));
    }
    const DirectoryListing& list_directory(const fs::path& directory);
    // Returns the existing path that equals `path` ignoring case, or nullopt if there is none or it is ambiguous.
    std::optional<fs::path> resolve_case(const fs::path& path);
    bool was_read(const fs::path& path);
    // Like was_read, but also true if the file was read through a link.
    bool is_input(const fs::path& path);
    // Sorted, without built-in files.
    std::vector<fs::path> list_read_paths();
    // Unordered; includes the paths that were not found.
    std::vector<fs::path> list_queried_paths();

private:
    struct Entry {
        std::unique_ptr<SourceFile> file;
        std::error_code error;
    };

    ReadResult read_exact_path(const fs::path& path);

    const FileSystem& file_system_;
    fs::path working_directory_;
    std::mutex mutex_;
    std::unordered_map<std::string, Entry> entries_;
    std::unordered_map<std::string, DirectoryListing> listings_;
    std::vector<fs::path> probed_paths_;
};

}  // namespace lampc

#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "platform/file_system.h"
#include "support/hash.h"

// Disk access for outputs and the cache. Inputs are read through a FileSystem.
namespace lampc::os {

// Rejects pipes and devices, which may never reach end of file.
std::string read_file(const std::string& path, uint64_t max_bytes, std::error_code& error);
bool has_content(const std::string& path, Digest digest, size_t size);
// Returns true if the file is unreadable, or is non-empty and does not start with `signature`.
bool lacks_signature(const fs::path& path, std::string_view signature);
// Does not follow a symbolic link.
fs::file_type get_entry_type(const fs::path& path);
std::optional<fs::path> read_link(const fs::path& path);
fs::file_time_type get_modification_time(const fs::path& path);

// Unlinks any existing entry instead of writing through it, and creates the parent directories. Not atomic.
std::error_code write_new_file(const std::string& path, std::string_view bytes);
// Writes `temporary` and renames it to `path`, so that `path` is never partially written.
std::error_code replace_file(const fs::path& path, std::string_view bytes, const fs::path& temporary,
                             std::optional<fs::perms> permissions = std::nullopt);
// For a path from the command line: atomically replaces the file that it resolves to, or writes to a pipe or device.
std::error_code write_file(const fs::path& path, std::string_view bytes);
// Replaces the content of an existing text file, preserving its permissions and its symbolic and hard links.
std::error_code rewrite_file(const fs::path& link, std::string_view bytes);
// Creates the parent directories of `destination`.
std::error_code rename_file(const fs::path& source, const fs::path& destination);
// Sets the modification time to the current time.
std::error_code touch_file(const std::string& path);
std::error_code create_directories(const fs::path& path);
// Removes a file or an empty directory. A missing path is not an error.
std::error_code remove_entry(const fs::path& path);

// A directory that is removed, with its contents, by the destructor.
class TemporaryDirectory {
public:
    // Creates a uniquely named directory in the system's temporary directory. Throws std::system_error on failure.
    TemporaryDirectory();
    // Creates `path`, removing whatever a killed process left there.
    TemporaryDirectory(fs::path path, std::error_code& error);
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    const fs::path& get_path() const { return path_; }

private:
    fs::path path_;
};

// Blocks until it holds an exclusive lock on `path`. The system releases the lock if the process is killed.
class FileLock {
public:
    FileLock(const fs::path& path, std::error_code& error);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    int descriptor_;
};

}  // namespace lampc::os

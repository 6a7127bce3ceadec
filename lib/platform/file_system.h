#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace lampc {

namespace fs = std::filesystem;

struct FileStatus {
    // `not_found` if the path does not exist; `none` after any other error.
    fs::file_type type = fs::file_type::none;
    uint64_t size = 0;
    std::error_code error;
};

struct DirectoryListing {
    // Unordered. The flag is true for a directory or a symbolic link to one.
    std::vector<std::pair<std::string, bool>> entries;
    std::error_code error;
};

// Read access to input files by normalized path. Every method follows symbolic links and is thread-safe.
class FileSystem {
public:
    virtual ~FileSystem() = default;

    // Fails for anything but a regular file of at most `max_bytes`.
    virtual std::string read_file(const fs::path& path, uint64_t max_bytes, std::error_code& error) const = 0;
    virtual FileStatus get_status(const fs::path& path) const = 0;
    virtual DirectoryListing list_directory(const fs::path& path) const = 0;
    virtual fs::path resolve_links(const fs::path& path) const { return path; }
    virtual bool is_same_file(const fs::path& first, const fs::path& second) const { return first == second; }

    bool exists(const fs::path& path) const { return !get_status(path).error; }
    bool is_directory(const fs::path& path) const { return get_status(path).type == fs::file_type::directory; }
};

const FileSystem& get_disk();

// Directories are implied by the paths of the files. `write_file` must not run concurrently with reads.
class MemoryFileSystem final : public FileSystem {
public:
    void write_file(const fs::path& path, std::string bytes) { files_[path] = std::move(bytes); }

    std::string read_file(const fs::path& path, uint64_t max_bytes, std::error_code& error) const override;
    FileStatus get_status(const fs::path& path) const override;
    DirectoryListing list_directory(const fs::path& path) const override;

private:
    std::map<fs::path, std::string> files_;
};

// The files of `upper`, such as an editor's unsaved buffers, shadow those of `lower`. Both must outlive the overlay.
class OverlayFileSystem final : public FileSystem {
public:
    OverlayFileSystem(const FileSystem& upper, const FileSystem& lower) : upper_(upper), lower_(lower) {}

    std::string read_file(const fs::path& path, uint64_t max_bytes, std::error_code& error) const override {
        return select_layer(path).read_file(path, max_bytes, error);
    }
    FileStatus get_status(const fs::path& path) const override { return select_layer(path).get_status(path); }
    DirectoryListing list_directory(const fs::path& path) const override;
    fs::path resolve_links(const fs::path& path) const override { return lower_.resolve_links(path); }
    bool is_same_file(const fs::path& first, const fs::path& second) const override {
        return first == second || lower_.is_same_file(first, second);
    }

private:
    const FileSystem& select_layer(const fs::path& path) const { return upper_.exists(path) ? upper_ : lower_; }

    const FileSystem& upper_;
    const FileSystem& lower_;
};

}  // namespace lampc

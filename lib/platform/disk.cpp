#include "platform/disk.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lampc {
namespace {

std::error_code get_last_error() { return {errno, std::generic_category()}; }

class DiskFileSystem final : public FileSystem {
public:
    std::string read_file(const fs::path& path, uint64_t max_bytes, std::error_code& error) const override {
        return os::read_file(path.native(), max_bytes, error);
    }

    FileStatus get_status(const fs::path& path) const override {
        using enum fs::file_type;
        struct stat status {};
        if (stat(path.c_str(), &status) != 0)
            return {errno == ENOENT || errno == ENOTDIR ? not_found : none, 0, get_last_error()};
        if (S_ISREG(status.st_mode)) return {regular, static_cast<uint64_t>(status.st_size)};
        return {S_ISDIR(status.st_mode) ? directory : unknown};
    }

    DirectoryListing list_directory(const fs::path& path) const override {
        DirectoryListing listing;
        for (fs::directory_iterator entry(path, listing.error); entry != end(entry); entry.increment(listing.error)) {
            const std::string& name = entry->path().native();
            std::error_code ignored;
            listing.entries.emplace_back(name.substr(name.rfind('/') + 1), entry->is_directory(ignored));
        }
        return listing;
    }

    fs::path resolve_links(const fs::path& path) const override {
        std::error_code ignored;
        return fs::weakly_canonical(path, ignored);
    }

    bool is_same_file(const fs::path& first, const fs::path& second) const override {
        std::error_code ignored;
        return fs::equivalent(first, second, ignored);
    }
};

std::string read_open_file(int descriptor, uint64_t max_bytes, std::error_code& error) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0)
        error = get_last_error();
    else if (!S_ISREG(status.st_mode))
        error = make_error_code(S_ISDIR(status.st_mode) ? std::errc::is_a_directory : std::errc::not_supported);
    else if (static_cast<uint64_t>(status.st_size) > max_bytes)
        error = make_error_code(std::errc::file_too_large);
    std::string bytes(error ? 0 : status.st_size, '\0');
    for (size_t offset = 0; offset < bytes.size();) {
        const ssize_t count = read(descriptor, &bytes[offset], bytes.size() - offset);
        if (count < 0) error = get_last_error();
        if (count <= 0) return bytes.substr(0, offset);
        offset += count;
    }
    return bytes;
}

// Returns the descriptor, or -1 with errno set.
int create_file(const char* path) {
    for (;;) {
        const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST || (unlink(path) != 0 && errno != ENOENT)) return descriptor;
    }
}

// A hidden, randomly named sibling of `path`.
fs::path make_temporary_path(const fs::path& path) {
    return path.parent_path() / fmt::format(".lampc-{:08x}", std::random_device()());
}

}  // namespace

const FileSystem& get_disk() {
    static const DiskFileSystem disk;
    return disk;
}

namespace os {

std::string read_file(const std::string& path, uint64_t max_bytes, std::error_code& error) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    error = descriptor < 0 ? get_last_error() : std::error_code();
    if (error) return {};
    std::string bytes = read_open_file(descriptor, max_bytes, error);
    close(descriptor);
    return bytes;
}

bool has_content(const std::string& path, Digest digest, size_t size) {
    std::error_code error;
    return compute_digest(read_file(path, size, error)) == digest && !error;
}

bool lacks_signature(const fs::path& path, std::string_view signature) {
    std::error_code error;
    const std::string text = read_file(path, UINT64_MAX, error);
    return (error == std::errc::permission_denied && fs::exists(path, error)) ||
           (!text.empty() && !text.starts_with(signature));
}

fs::file_type get_entry_type(const fs::path& path) {
    std::error_code error;
    const fs::file_type type = fs::symlink_status(path, error).type();
    return error ? fs::file_type::not_found : type;
}

std::optional<fs::path> read_link(const fs::path& path) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    return error ? std::nullopt : std::optional(target);
}

fs::file_time_type get_modification_time(const fs::path& path) {
    std::error_code ignored;
    return fs::last_write_time(path, ignored);
}

std::error_code write_new_file(const std::string& path, std::string_view bytes) {
    int descriptor = create_file(path.c_str());
    if (descriptor < 0 && errno == ENOENT) {
        if (const std::error_code error = os::create_directories(fs::path(path).parent_path())) return error;
        descriptor = create_file(path.c_str());
    }
    if (descriptor < 0) return get_last_error();
    std::error_code error;
    while (!bytes.empty() && !error) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0) error = get_last_error();
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
    if (close(descriptor) != 0 && !error) error = get_last_error();
    return error;
}

std::error_code replace_file(const fs::path& path, std::string_view bytes, const fs::path& temporary,
                             std::optional<fs::perms> permissions) {
    std::error_code error = write_new_file(temporary, bytes);
    if (!error && permissions) fs::permissions(temporary, *permissions, error);
    if (!error) error = rename_file(temporary, path);
    if (error) std::ignore = remove_entry(temporary);
    return error;
}

std::error_code write_file(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    if (fs::is_other(path, error)) {
        const bool is_written = static_cast<bool>(std::ofstream(path, std::ios::binary) << bytes << std::flush);
        return is_written ? std::error_code() : make_error_code(std::errc::io_error);
    }
    const fs::path real_path = fs::weakly_canonical(fs::absolute(path), error);
    return error ? error : replace_file(real_path, bytes, make_temporary_path(real_path));
}

std::error_code rewrite_file(const fs::path& link, std::string_view bytes) {
    std::error_code error;
    const fs::path path = fs::canonical(link, error);
    if (error) return error;
    // A rename alone would not check the file's write permission.
    std::fstream stream(path, std::ios::in | std::ios::out | std::ios::binary);
    if (!stream) return make_error_code(std::errc::permission_denied);
    if (fs::hard_link_count(path, error) == 1) {
        stream.close();
        return replace_file(path, bytes, make_temporary_path(path), fs::status(path, error).permissions());
    }
    // A rename would leave the old text in the other hard links. Padding with trailing spaces keeps the file valid if
    // it cannot grow, or if the process is killed before the truncation.
    const size_t old_size = fs::file_size(path, error);
    const size_t size = std::max(old_size, bytes.size());
    stream.seekp(0, std::ios::end) << std::string(size - old_size, ' ') << std::flush;
    stream.seekp(0) << std::string(bytes).append(size - bytes.size(), ' ') << std::flush;
    if (!stream) return make_error_code(std::errc::io_error);
    fs::resize_file(path, bytes.size(), error);
    return error;
}

std::error_code rename_file(const fs::path& source, const fs::path& destination) {
    std::error_code error;
    fs::rename(source, destination, error);
    if (error != std::errc::no_such_file_or_directory || !destination.has_parent_path()) return error;
    fs::create_directories(destination.parent_path(), error);
    if (!error) fs::rename(source, destination, error);
    return error;
}

std::error_code touch_file(const std::string& path) {
    return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 ? std::error_code() : get_last_error();
}

std::error_code create_directories(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    return error;
}

std::error_code remove_entry(const fs::path& path) {
    std::error_code error;
    fs::remove(path, error);
    return error;
}

TemporaryDirectory::TemporaryDirectory() {
    do {
        path_ = fs::temp_directory_path() / fmt::format("lampc-{:08x}", std::random_device()());
    } while (!fs::create_directory(path_));
}

TemporaryDirectory::TemporaryDirectory(fs::path path, std::error_code& error) : path_(std::move(path)) {
    fs::remove_all(path_, error);
    fs::create_directory(path_, error);
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

FileLock::FileLock(const fs::path& path, std::error_code& error)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0) error = get_last_error();
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace os
}  // namespace lampc

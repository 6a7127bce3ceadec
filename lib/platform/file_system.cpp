#include "platform/file_system.h"

#include <algorithm>

#include "support/paths.h"

namespace lampc {

std::string MemoryFileSystem::read_file(const fs::path& path, uint64_t max_bytes, std::error_code& error) const {
    const FileStatus status = get_status(path);
    error = status.error;
    if (status.type == fs::file_type::directory) error = make_error_code(std::errc::is_a_directory);
    if (status.size > max_bytes) error = make_error_code(std::errc::file_too_large);
    return error ? "" : files_.at(path);
}

FileStatus MemoryFileSystem::get_status(const fs::path& path) const {
    // Paths compare by component, so the files of a directory immediately follow it.
    const auto file = files_.lower_bound(path);
    if (file == files_.end() || !is_in_directory(file->first, path))
        return {fs::file_type::not_found, 0, make_error_code(std::errc::no_such_file_or_directory)};
    return file->first == path ? FileStatus{fs::file_type::regular, file->second.size()}
                               : FileStatus{fs::file_type::directory};
}

DirectoryListing MemoryFileSystem::list_directory(const fs::path& path) const {
    if (files_.contains(path)) return {{}, make_error_code(std::errc::not_a_directory)};
    DirectoryListing listing{{}, get_status(path).error};
    for (auto file = files_.lower_bound(path); file != files_.end() && is_in_directory(file->first, path); ++file) {
        const fs::path relative = file->first.lexically_relative(path);
        if (listing.entries.empty() || listing.entries.back().first != *relative.begin())
            listing.entries.emplace_back(*relative.begin(), relative.has_parent_path());
    }
    return listing;
}

DirectoryListing OverlayFileSystem::list_directory(const fs::path& path) const {
    if (!upper_.exists(path)) return lower_.list_directory(path);
    DirectoryListing listing = upper_.list_directory(path);
    for (const auto& entry : lower_.list_directory(path).entries) {
        if (!upper_.exists(path / entry.first)) listing.entries.push_back(entry);
    }
    return listing;
}

}  // namespace lampc

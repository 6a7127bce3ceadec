#include "source/source_manager.h"

#include <algorithm>

#include "source/builtin_files.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {

std::string SourceManager::get_display_name(const fs::path& path) const {
    const std::string_view name = find_relative_path(path.native(), working_directory_).value_or(path.native());
    return std::string(name.empty() ? "." : name);
}

ReadResult SourceManager::read_exact_path(const fs::path& path) {
    std::unique_lock lock(mutex_);
    auto cached = entries_.find(path.native());
    if (cached == entries_.end()) {
        lock.unlock();
        Entry entry;
        std::string text;
        if (!is_builtin(path) && path.native().find('\0') == std::string::npos) {
            text = file_system_.read_file(path, limits::file_bytes, entry.error);
        } else if (const auto builtin = find_builtin_text(path)) {
            text = *builtin;
        } else {
            entry.error = std::make_error_code(std::errc::no_such_file_or_directory);
        }
        if (!entry.error) entry.file = std::make_unique<SourceFile>(path, get_display_name(path), std::move(text));
        lock.lock();
        cached = entries_.try_emplace(path.string(), std::move(entry)).first;
    }
    return {cached->second.file.get(), cached->second.error};
}

const DirectoryListing& SourceManager::list_directory(const fs::path& directory) {
    const std::lock_guard lock(mutex_);
    const auto [cached, is_new] = listings_.try_emplace(directory.native());
    if (is_new) cached->second = file_system_.list_directory(directory);
    return cached->second;
}

std::optional<fs::path> SourceManager::resolve_case(const fs::path& path) {
    if (is_builtin(path) || !path.has_relative_path() || file_system_.exists(path)) return path;
    const std::optional<fs::path> directory = resolve_case(path.parent_path());
    if (!directory) return std::nullopt;
    const std::string name = path.filename().string();
    std::optional<fs::path> match;
    for (const auto& [entry_name, is_directory] : list_directory(*directory).entries) {
        if (!equals_ignoring_case(entry_name, name)) continue;
        if (match) return std::nullopt;
        match = *directory / entry_name;
    }
    return match;
}

ReadResult SourceManager::find_file(std::span<const fs::path> candidates) {
    ReadResult result{nullptr, std::make_error_code(std::errc::no_such_file_or_directory)};
    for (const fs::path& path : candidates) {
        result = read_exact_path(path);
        if (!result.is_missing()) return result;
    }
    // The project may have been written on a case-insensitive file system.
    for (const fs::path& path : candidates) {
        if (const auto resolved = resolve_case(path); resolved && *resolved != path) return read_exact_path(*resolved);
    }
    return result;
}

bool SourceManager::exists(const fs::path& path) {
    const std::optional<fs::path> match = resolve_case(path);
    const std::lock_guard lock(mutex_);
    probed_paths_.push_back(match.value_or(path));
    return match.has_value();
}

bool SourceManager::was_read(const fs::path& path) {
    const std::lock_guard lock(mutex_);
    const auto cached = entries_.find(path.native());
    return cached != entries_.end() && cached->second.file != nullptr;
}

std::vector<fs::path> SourceManager::list_read_paths() {
    const std::lock_guard lock(mutex_);
    std::vector<fs::path> paths;
    for (const auto& [name, entry] : entries_) {
        if (entry.file != nullptr && !is_builtin(entry.file->get_path())) paths.push_back(entry.file->get_path());
    }
    std::ranges::sort(paths);
    return paths;
}

std::vector<fs::path> SourceManager::list_queried_paths() {
    const std::lock_guard lock(mutex_);
    std::vector<fs::path> paths = probed_paths_;
    for (const auto& [name, entry] : entries_) paths.emplace_back(name);
    std::erase_if(paths, is_builtin);
    return paths;
}

bool SourceManager::is_input(const fs::path& path) {
    const std::lock_guard lock(mutex_);
    const FileStatus status = file_system_.get_status(path);
    return status.type == fs::file_type::regular && std::ranges::any_of(entries_, [&](const auto& entry) {
               const SourceFile* file = entry.second.file.get();
               constexpr size_t bom_size = 3;
               return file != nullptr && status.size - file->get_text().size() <= bom_size &&
                      file_system_.is_same_file(file->get_path(), path);
           });
}

}  // namespace lampc

#include "compiler/cache.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include <fmt/format.h>

#include "glslang/glslang.h"
#include "ir/passes/optimizer.h"
#include "platform/disk.h"

namespace lampc {

// Written by cmake/BuildDigest.cmake.
extern const std::string_view build_digest;

namespace {

constexpr size_t name_length = 32;
constexpr uint64_t disk_block_size = 4096;
// Bounds the bytes that a killed build leaves uncounted until the next eviction.
constexpr uint64_t trim_interval_bytes = uint64_t{16} << 20;

uint64_t round_up_to_blocks(uint64_t size) { return (size / disk_block_size + 1) * disk_block_size; }

std::string compute_checksum(const Digest& key, std::string_view bytes) {
    const Digest sum = Hasher().add(key, compute_digest(bytes)).get_digest();
    return {reinterpret_cast<const char*>(&sum), sizeof sum};
}

bool is_entry_name(const std::string& name) {
    return name.size() == name_length && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

Digest get_tool_digest() {
    static const Digest digest =
        Hasher().add(build_digest, glslang_api::get_version(), spirv::get_tools_version()).get_digest();
    return digest;
}

Cache::Cache(const CacheOptions& options)
    : directory_(options.directory.empty() ? "" : (options.directory / "cache").string()),
      max_bytes_(options.max_bytes) {}

// Sharded, because threads that create files in one directory contend for its lock.
std::string Cache::get_entry_path(const Digest& key) const {
    return fmt::format("{}/{:x}/{:016x}{:016x}", directory_, key.high >> 60, key.high, key.low);
}

std::optional<std::string> Cache::load(const Digest& key) const {
    if (!is_enabled()) return std::nullopt;
    const std::string path = get_entry_path(key);
    std::error_code error;
    std::string bytes = os::read_file(path, max_bytes_, error);
    if (error || bytes.size() < sizeof(Digest)) return std::nullopt;
    const size_t size = bytes.size() - sizeof(Digest);
    if (!bytes.ends_with(compute_checksum(key, {bytes.data(), size}))) return std::nullopt;
    // A read-only cache still provides hits.
    std::ignore = os::touch_file(path);
    bytes.resize(size);
    return bytes;
}

void Cache::store(const Digest& key, std::string_view bytes) {
    if (!is_enabled()) return;
    const std::string path = get_entry_path(key);
    const std::string entry = std::string(bytes) + compute_checksum(key, bytes);
    if (const std::error_code error = os::write_new_file(path, entry)) return record_write_error(error);
    uncounted_bytes_ += round_up_to_blocks(entry.size());
    if (uncounted_bytes_ > trim_interval_bytes) trim();
}

void Cache::record_write_error(std::error_code error) {
    if (error) std::call_once(write_error_flag_, [&] { write_error_ = error; });
}

void Cache::trim() {
    const uint64_t added_bytes = uncounted_bytes_.exchange(0);
    if (added_bytes == 0) return;
    std::error_code error;
    const os::FileLock lock(directory_ + "/lock", error);
    const std::string size_file = directory_ + "/size";
    const std::string text = os::read_file(size_file, disk_block_size, error);
    uint64_t total = 0;
    const bool is_known = std::from_chars(text.data(), text.data() + text.size(), total).ec == std::errc();
    total = is_known && total + added_bytes <= max_bytes_ ? total + added_bytes : evict();
    record_write_error(os::write_new_file(size_file, std::to_string(total)));
}

// Returns the remaining size in bytes.
uint64_t Cache::evict() const {
    struct Entry {
        fs::file_time_type access_time;
        uint64_t size;
        std::string path;
    };
    std::vector<Entry> entries;
    uint64_t total = 0;
    const FileSystem& disk = get_disk();
    for (const auto& [shard, is_directory] : disk.list_directory(directory_).entries) {
        // Never evict through a symbolic link.
        if (os::get_entry_type(directory_ + '/' + shard) != fs::file_type::directory) continue;
        const std::string prefix = directory_ + '/' + shard + '/';
        for (const auto& file : disk.list_directory(prefix).entries) {
            const std::string path = prefix + file.first;
            const FileStatus status = disk.get_status(path);
            if (!is_entry_name(file.first) || status.type != fs::file_type::regular) continue;
            entries.push_back({os::get_modification_time(path), round_up_to_blocks(status.size), path});
            total += entries.back().size;
        }
    }
    if (total <= max_bytes_) return total;
    // Evict down to 75% of the limit, so that the next builds need not list the directory again.
    std::ranges::sort(entries, {}, &Entry::access_time);
    for (const Entry& entry : entries) {
        if (total <= max_bytes_ / 4 * 3) break;
        if (!os::remove_entry(entry.path)) total -= entry.size;
    }
    return total;
}

}  // namespace lampc

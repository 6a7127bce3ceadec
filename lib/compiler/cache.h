#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "platform/file_system.h"
#include "support/hash.h"

namespace lampc {

struct CacheOptions {
    // Empty disables the cache.
    fs::path directory;
    uint64_t max_bytes = uint64_t{1} << 30;
};

// Identifies this build of lampc and of its libraries.
Digest get_tool_digest();

// A content-addressed store with one file per key, shared between threads and processes. Each entry has a checksum of
// its key and bytes, so a corrupt or partially written entry is a miss and readers need no lock.
class Cache {
public:
    explicit Cache(const CacheOptions& options);

    bool is_enabled() const { return !directory_.empty(); }
    std::optional<std::string> load(const Digest& key) const;
    void store(const Digest& key, std::string_view bytes);
    // Updates the recorded total size and, above the limit, evicts the least recently used entries.
    void trim();
    // The first error from writing an entry.
    std::error_code get_write_error() const { return write_error_; }

private:
    std::string get_entry_path(const Digest& key) const;
    void record_write_error(std::error_code error);
    uint64_t evict() const;

    std::string directory_;
    uint64_t max_bytes_;
    std::atomic<uint64_t> uncounted_bytes_ = 0;
    std::once_flag write_error_flag_;
    std::error_code write_error_;
};

}  // namespace lampc

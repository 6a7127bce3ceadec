#pragma once

#include <atomic>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>

#include "support/blob.h"

namespace lampc {

// Bounds the memory of a build: beyond 48 MiB in total, blobs move to a temporary file. They remain readable while the
// SpillFile exists. Thread-safe.
class SpillFile {
public:
    void store_blob(Blob& blob);

private:
    std::string read_range(long offset, size_t size);

    std::atomic<size_t> total_bytes_ = 0;
    std::mutex mutex_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    long file_size_ = 0;
};

}  // namespace lampc

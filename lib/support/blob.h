#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "support/hash.h"

namespace lampc {

// Immutable bytes that are loaded on demand, so that a large build can spill them to disk. Copies share the storage.
class Blob {
public:
    Blob() : Blob(std::string()) {}
    explicit Blob(std::string bytes);
    // `load` reads the bytes from external storage.
    Blob(Digest digest, size_t size, std::function<std::string()> load);

    std::string get_bytes() const { return storage_->load(); }
    Digest get_digest() const { return storage_->digest; }
    size_t size() const { return storage_->size; }

private:
    struct Storage {
        Digest digest;
        size_t size;
        std::function<std::string()> load;
    };

    std::shared_ptr<const Storage> storage_;
};

}  // namespace lampc

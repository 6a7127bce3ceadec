#include "support/blob.h"

namespace lampc {

Blob::Blob(std::string bytes) {
    const Digest digest = compute_digest(bytes);
    const size_t size = bytes.size();
    bytes.shrink_to_fit();
    *this = Blob(digest, size, [bytes = std::move(bytes)] { return bytes; });
}

Blob::Blob(Digest digest, size_t size, std::function<std::string()> load)
    : storage_(std::make_shared<const Storage>(Storage{digest, size, std::move(load)})) {}

}  // namespace lampc

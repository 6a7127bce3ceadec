#include "support/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lampc {

void Hasher::add_value(std::string_view text) {
    add_value(text.size());
    bytes_ += text;
}

Digest compute_digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

}  // namespace lampc

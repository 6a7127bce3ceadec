#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace lampc {

struct Digest {
    uint64_t low = 0;
    uint64_t high = 0;

    auto operator<=>(const Digest&) const = default;
};

Digest compute_digest(std::string_view bytes);

template <typename T>
concept HashedAsBytes = std::has_unique_object_representations_v<T> && !std::is_convertible_v<T, std::string_view>;

// Computes a cache key from a sequence of values.
class Hasher {
public:
    template <typename... Values>
    Hasher& add(const Values&... values) {
        (add_value(values), ...);
        return *this;
    }
    Digest get_digest() const { return compute_digest(bytes_); }

private:
    template <HashedAsBytes T>
    void add_value(const T& value) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void add_value(std::string_view text);

    std::string bytes_;
};

inline std::string_view to_byte_view(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace lampc

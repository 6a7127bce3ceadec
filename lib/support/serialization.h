#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "support/blob.h"
#include "support/hash.h"

// Lists the fields of a struct for serialization. It fails to compile if the struct has a different number of fields.
#define LAMPC_FIELDS(Struct, ...)                                   \
    template <typename Self>                                        \
    requires std::is_same_v<std::remove_const_t<Self>, Struct> /**/ \
    auto get_fields(Self& self) {                                   \
        auto& [__VA_ARGS__] = self;                                 \
        return std::tie(__VA_ARGS__);                               \
    }

// A compact binary encoding, which only the same build of lampc can decode.
namespace lampc {

template <typename T>
concept IntegerOrEnum = std::is_integral_v<T> || std::is_enum_v<T>;

class Serializer {
public:
    template <IntegerOrEnum T>
    void put(T value) {
        auto remaining = static_cast<uint64_t>(value);
        for (; remaining >= 0x80; remaining >>= 7) bytes += static_cast<char>(remaining | 0x80);
        bytes += static_cast<char>(remaining);
    }
    void put(double value) { put(std::bit_cast<uint64_t>(value)); }
    void put(const Digest& digest) { put(std::tie(digest.low, digest.high)); }
    void put(const Blob& blob) { put(blob.get_bytes()); }
    void put(const std::string& text) {
        put(text.size());
        bytes += text;
    }
    template <typename T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value) put(*value);
    }
    template <typename... T>
    void put(const std::variant<T...>& value) {
        put(value.index());
        std::visit([this](const auto& alternative) { this->put(alternative); }, value);
    }
    template <typename T>
    void put(const T& value) requires(!IntegerOrEnum<T>) {
        if constexpr (requires { std::tuple_size<T>::value; }) {
            std::apply([this](const auto&... elements) { (this->put(elements), ...); }, value);
        } else if constexpr (requires { value.begin(); }) {
            put(value.size());
            for (const auto& element : value) put(element);
        } else {
            put(get_fields(value));
        }
    }

    std::string bytes;
};

// The input has passed a checksum, so truncated input is an internal error.
class Deserializer {
public:
    explicit Deserializer(std::string_view bytes) : remaining_(bytes) {}

    template <IntegerOrEnum T>
    void get(T& value) {
        uint64_t number = 0;
        for (unsigned shift = 0, byte = 0x80; (byte & 0x80) != 0; shift += 7) {
            byte = static_cast<unsigned char>(consume_bytes(1)[0]);
            number |= uint64_t{byte & 0x7F} << shift;
        }
        value = static_cast<T>(number);
    }
    void get(double& value) { value = std::bit_cast<double>(read_value<uint64_t>()); }
    void get(Digest& digest) { digest = {read_value<uint64_t>(), read_value<uint64_t>()}; }
    void get(Blob& blob) { blob = Blob(read_value<std::string>()); }
    void get(std::string& text) { text = consume_bytes(read_value<size_t>()); }
    template <typename T>
    void get(std::optional<T>& value) {
        if (read_value<bool>()) value = read_value<T>();
    }
    template <typename A, typename B>
    void get(std::variant<A, B>& value) {
        value = read_value<size_t>() == 0 ? std::variant<A, B>(read_value<A>()) : read_value<B>();
    }
    template <typename T>
    void get(std::vector<T>& values) {
        values.resize(read_value<size_t>());
        for (T& value : values) get(value);
    }
    template <typename Key, typename Value>
    void get(std::map<Key, Value>& values) {
        for (auto remaining = read_value<size_t>(); remaining > 0; --remaining)
            values.insert(read_value<std::pair<Key, Value>>());
    }
    template <typename T>
    void get(T& value) requires(!IntegerOrEnum<T>) {
        const auto read_all = [this](auto&... elements) { (this->get(elements), ...); };
        if constexpr (requires { std::tuple_size<T>::value; }) {
            std::apply(read_all, value);
        } else {
            std::apply(read_all, get_fields(value));
        }
    }

    template <typename T>
    T read_value() {
        T value{};
        get(value);
        return value;
    }

private:
    std::string_view consume_bytes(size_t count) {
        if (count > remaining_.size()) throw std::logic_error("serialized data is truncated");
        const std::string_view result(remaining_.data(), count);
        remaining_.remove_prefix(count);
        return result;
    }

    std::string_view remaining_;
};

template <typename T>
std::string serialize(const T& value) {
    Serializer serializer;
    serializer.put(value);
    return std::move(serializer.bytes);
}

template <typename T>
T deserialize(std::string_view bytes) {
    return Deserializer(bytes).read_value<T>();
}

}  // namespace lampc

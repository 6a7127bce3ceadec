#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "asset/json/json.h"
#include "source/code.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

// An optional JSON value and its name in diagnostics. Each read_ method reports an invalid value and returns an empty
// result. For an absent value it returns an empty result without a diagnostic.
class JsonField {
public:
    JsonField(const Json* value, std::string_view name, Diagnostics& diagnostics)
        : value_(value), name_(name), diagnostics_(&diagnostics) {}

    explicit operator bool() const { return value_ != nullptr; }
    const Json& get_json() const { return *value_; }
    SourceLocation get_location() const { return value_ != nullptr ? value_->location : SourceLocation{}; }
    bool is(Json::Kind kind) const { return value_ != nullptr && value_->is(kind); }
    Diagnostics& get_diagnostics() const { return *diagnostics_; }
    void report(Code code, std::string message) const { diagnostics_->add(code, get_location(), std::move(message)); }
    void report_wrong_type(std::string_view expected) const;

    // Requires a number in the range of float.
    std::optional<double> read_number() const;
    std::optional<uint32_t> read_integer(uint32_t minimum, uint32_t maximum) const;
    std::optional<std::string> read_string() const;
    // Returns the index of the value in `keywords`, compared case-insensitively.
    std::optional<size_t> read_keyword(std::span<const std::string_view> keywords) const;
    // `names` is indexed by enumerator.
    template <typename Enum>
    std::optional<Enum> read_enum(std::span<const std::string_view> names) const {
        const std::optional<size_t> index = read_keyword(names);
        return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
    }
    // Requires an array of exactly `count` numbers. `component_names` describes them in diagnostics.
    std::optional<std::vector<double>> read_numbers(size_t count, std::string_view component_names) const;
    std::vector<JsonField> read_items() const;
    // Requires an object, and accepts any keys.
    std::span<const JsonMember> read_members() const;
    JsonField make_member_field(const JsonMember& member) const {
        return {&member.value, member.key.value, *diagnostics_};
    }

private:
    const Json* value_;
    std::string_view name_;
    Diagnostics* diagnostics_;
};

// Reads an object with a fixed set of case-insensitive keys. The constructor reports unknown and duplicate keys.
class ObjectReader {
public:
    ObjectReader(const JsonField& field, std::vector<std::string_view> keys);
    // Opens the root object of a file, which also accepts `$schema`, `name` and `description`.
    static ObjectReader open_document(const JsonField& field, std::vector<std::string_view> keys);

    explicit operator bool() const { return object_ != nullptr; }
    JsonField operator[](std::string_view key) const;
    SourceLocation get_key_location(std::string_view key) const;
    SourceLocation get_brace_location() const { return {object_->location.file, object_->location.offset, 1}; }

private:
    const JsonMember* find_member(std::string_view key) const;

    const Json* object_ = nullptr;
    Diagnostics* diagnostics_;
};

}  // namespace lampc

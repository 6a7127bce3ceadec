#include "asset/json/json.h"

#include <unordered_map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "asset/json/json_syntax.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

// nlohmann/json passes no positions to a SAX handler, so this input iterator exports its read position.
struct TrackingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* position;
    const char** read_position;

    reference operator*() const { return *position; }
    TrackingIterator& operator++() {
        *read_position = ++position;
        return *this;
    }
    bool operator==(const TrackingIterator& other) const { return position == other.position; }
};

bool has_duplicate_keys(const std::vector<JsonMember>& members) {
    std::vector<std::string_view> keys(members.size());
    std::ranges::transform(members, keys.begin(),
                           [](const JsonMember& member) -> std::string_view { return member.key.value; });
    std::ranges::sort(keys);
    return std::ranges::adjacent_find(keys) != keys.end();
}

class TreeBuilder {
public:
    enum class Mode : uint8_t { Build, CountOnly };

    TreeBuilder(const SourceFile& file, Mode mode, Diagnostics& diagnostics)
        : file_(file), mode_(mode), text_(file.get_text()), read_position_(text_.data()), diagnostics_(diagnostics) {}

    std::optional<Json> parse_tree() {
        const TrackingIterator first{text_.data(), &read_position_};
        const TrackingIterator last{text_.data() + text_.size(), &read_position_};
        const bool strict = true;
        const bool ignore_comments = true;
        if (!nlohmann::json::sax_parse(first, last, this, nlohmann::json::input_format_t::json, strict,
                                       ignore_comments)) {
            return std::nullopt;
        }
        return std::move(root_);
    }

    bool null() { return add_value({.kind = Json::Kind::Null, .location = record_last_token(4)}); }
    bool boolean(bool value) {
        return add_value(
            {.kind = Json::Kind::Bool, .location = record_last_token(value ? 4 : 5), .number = value ? 1.0 : 0.0});
    }
    bool number_integer(int64_t value) { return add_number(static_cast<double>(value)); }
    bool number_unsigned(uint64_t value) { return add_number(static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*spelling*/) { return add_number(value); }
    bool string(std::string& value) {
        return add_value({.kind = Json::Kind::String, .location = record_string_token(), .string = std::move(value)});
    }
    static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_object(size_t /*size*/) { return open_container(Json::Kind::Object); }
    bool start_array(size_t /*size*/) { return open_container(Json::Kind::Array); }
    bool end_object() { return close_container(); }
    bool end_array() { return close_container(); }
    bool key(std::string& name) {
        if (mode_ == Mode::Build) containers_.back().members.push_back({{std::move(name), record_string_token()}, {}});
        return true;
    }

    bool parse_error(size_t /*position*/, const std::string& token, const nlohmann::json::exception& error) {
        constexpr int number_overflow = 406;
        if (error.id == number_overflow) {
            diagnostics_.add(Code::FloatRange, record_number_token(),
                             fmt::format("{} overflows a 32-bit float", token));
            return false;
        }
        report_json_syntax({.file = file_,
                            .last_token_end = last_token_end_,
                            .open_container = containers_.empty() ? nullptr : &containers_.back(),
                            .is_root_complete = root_.has_value()},
                           diagnostics_);
        return false;
    }

private:
    uint32_t get_offset() const { return static_cast<uint32_t>(read_position_ - text_.data()); }

    SourceLocation record_token(uint32_t start, uint32_t end) {
        last_token_end_ = end;
        return {&file_, start, end - start};
    }
    SourceLocation record_last_token(uint32_t length) { return record_token(get_offset() - length, get_offset()); }

    SourceLocation record_string_token() {
        uint32_t start = get_offset() - 2;
        while (text_[start] != '"' || (start > 0 && text_[start - 1] == '\\')) --start;
        return record_token(start, get_offset());
    }

    // The parser has read one character past a number, unless the number ends the file.
    SourceLocation record_number_token() {
        const uint32_t end = is_digit(text_[get_offset() - 1]) ? get_offset() : get_offset() - 1;
        const size_t previous_offset = text_.find_last_not_of("0123456789+-.eE", end - 1);
        return record_token(static_cast<uint32_t>(previous_offset + 1), end);
    }

    bool add_number(double value) {
        return add_value({.kind = Json::Kind::Number, .location = record_number_token(), .number = value});
    }

    bool add_value(Json value) {
        if (++value_count_ > limits::json_values) {
            diagnostics_.add(Code::Limit, value.location,
                             fmt::format("the number of values exceeds the limit of {}", limits::json_values));
            return false;
        }
        if (mode_ == Mode::CountOnly) return true;
        if (containers_.empty()) {
            root_ = std::move(value);
        } else if (containers_.back().is(Json::Kind::Array)) {
            constexpr size_t initial_item_capacity = 4;
            containers_.back().items.reserve(initial_item_capacity);
            containers_.back().items.push_back(std::move(value));
        } else {
            containers_.back().members.back().value = std::move(value);
        }
        return true;
    }

    bool open_container(Json::Kind kind) {
        containers_.push_back({.kind = kind, .location = record_last_token(1)});
        constexpr size_t initial_member_capacity = 8;
        if (containers_.size() == 1) containers_.back().members.reserve(initial_member_capacity);
        if (containers_.size() <= limits::json_depth) return true;
        diagnostics_.add(Code::Limit, containers_.back().location,
                         fmt::format("values are nested deeper than the limit of {}", limits::json_depth));
        return false;
    }

    bool close_container() {
        Json value = std::move(containers_.back());
        containers_.pop_back();
        value.location = record_token(value.location.offset, get_offset());
        drop_duplicate_keys(value.members);
        return add_value(std::move(value));
    }

    void drop_duplicate_keys(std::vector<JsonMember>& members) {
        if (!has_duplicate_keys(members)) return;
        std::unordered_map<std::string, SourceLocation> key_locations;
        std::erase_if(members, [&](const JsonMember& member) {
            const auto [first, is_new] = key_locations.emplace(member.key.value, member.key.location);
            if (!is_new) report_duplicate_key(member, first->second, diagnostics_);
            return !is_new;
        });
    }

    const SourceFile& file_;
    Mode mode_;
    std::string_view text_;
    const char* read_position_;
    uint32_t last_token_end_ = 0;
    size_t value_count_ = 0;
    Diagnostics& diagnostics_;
    // The stack of unclosed arrays and objects.
    std::vector<Json> containers_;
    std::optional<Json> root_;
};

}  // namespace

void report_duplicate_key(const JsonMember& member, SourceLocation first, Diagnostics& diagnostics) {
    diagnostics.add(Code::DuplicateKey, member.key.location, fmt::format("duplicate key '{}'", member.key.value))
        .add_note(first, "first defined here");
}

std::optional<Json> parse_json(const SourceFile& file, Diagnostics& diagnostics) {
    if (!check_encoding(file, diagnostics)) return std::nullopt;
    // A tree at the value limit needs about 500 MB, so a file that may exceed the limit is counted before it is built.
    const auto is_value_delimiter = [](char c) { return c == ',' || c == '[' || c == '{'; };
    if (file.get_text().size() > limits::json_values &&
        static_cast<size_t>(std::ranges::count_if(file.get_text(), is_value_delimiter)) >= limits::json_values) {
        Diagnostics count_diagnostics;
        TreeBuilder(file, TreeBuilder::Mode::CountOnly, count_diagnostics).parse_tree();
        if (count_diagnostics.has_code(Code::Limit)) {
            diagnostics.append(std::move(count_diagnostics));
            return std::nullopt;
        }
    }
    return TreeBuilder(file, TreeBuilder::Mode::Build, diagnostics).parse_tree();
}

}  // namespace lampc

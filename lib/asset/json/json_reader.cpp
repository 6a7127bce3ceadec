#include "asset/json/json_reader.h"

#include <cmath>

#include <fmt/format.h>

#include "source/syntax_hints.h"
#include "support/strings.h"

namespace lampc {
namespace {

std::string_view describe_json_type(const Json& value) {
    switch (value.kind) {
        case Json::Kind::Null: return "null";
        case Json::Kind::Bool: return value.get_spelling();
        case Json::Kind::Number: return "a number";
        case Json::Kind::String: return "a string";
        case Json::Kind::Array: return "an array";
        case Json::Kind::Object: break;
    }
    return "an object";
}

bool is_numeric_text(std::string_view text) {
    return std::ranges::any_of(text, is_digit) && text.find_first_not_of("0123456789+-.,eE ") == std::string::npos;
}

// Midpoint of FLT_MAX and 2^128: the smallest double that rounds to an infinite float.
constexpr double float_overflow = 0x1.ffffffp127;

}  // namespace

void JsonField::report_wrong_type(std::string_view expected) const {
    const bool is_quoted_number =
        is(Json::Kind::String) && is_numeric_text(value_->string) && expected.ends_with("number");
    report(Code::WrongType, fmt::format("{} must be {}, not {}{}", name_, expected, describe_json_type(*value_),
                                        is_quoted_number ? "; remove the quotes" : ""));
}

std::optional<double> JsonField::read_number() const {
    if (value_ == nullptr) return std::nullopt;
    if (!is(Json::Kind::Number)) {
        report_wrong_type("a number");
        return std::nullopt;
    }
    if (std::abs(value_->number) >= float_overflow) {
        report(Code::FloatRange, fmt::format("{} overflows a 32-bit float", value_->get_spelling()));
        return std::nullopt;
    }
    return value_->number + 0.0;  // -0 becomes 0
}

std::optional<uint32_t> JsonField::read_integer(uint32_t minimum, uint32_t maximum) const {
    const std::optional<double> value = read_number();
    if (!value) return std::nullopt;
    if (*value == std::floor(*value) && *value >= minimum && *value <= maximum) return static_cast<uint32_t>(*value);
    report(Code::BadValue,
           fmt::format("{} must be an integer from {} to {}, not {}", name_, minimum, maximum, value_->get_spelling()));
    return std::nullopt;
}

std::optional<std::string> JsonField::read_string() const {
    if (is(Json::Kind::String)) return value_->string;
    if (value_ != nullptr) report_wrong_type("a string");
    return std::nullopt;
}

std::optional<size_t> JsonField::read_keyword(std::span<const std::string_view> keywords) const {
    const std::optional<std::string> text = read_string();
    if (!text) return std::nullopt;
    for (size_t i = 0; i < keywords.size(); ++i) {
        if (equals_ignoring_case(*text, keywords[i])) return i;
    }
    std::vector<std::string> quoted_keywords;
    for (const std::string_view candidate : keywords) quoted_keywords.push_back(fmt::format("'{}'", candidate));
    report(Code::BadValue, fmt::format("{} must be {}, not '{}'{}", name_, format_list(quoted_keywords, "or"), *text,
                                       format_suggestion(*text, {keywords.begin(), keywords.end()})));
    return std::nullopt;
}

std::optional<std::vector<double>> JsonField::read_numbers(size_t count, std::string_view component_names) const {
    if (value_ == nullptr) return std::nullopt;
    if (!is(Json::Kind::Array)) {
        report_wrong_type(fmt::format("an array of {} numbers ({})", count, component_names));
        return std::nullopt;
    }
    if (value_->items.size() != count) {
        const size_t actual_count = value_->items.size();
        report(Code::WrongType,
               fmt::format("{} must have {} numbers ({}), not {}{}", name_, count, component_names, actual_count,
                           actual_count > count ? get_decimal_comma_hint(value_->get_spelling()) : ""));
        return std::nullopt;
    }
    const std::string component_name = fmt::format("each component of {}", name_);
    std::vector<double> result;
    for (const Json& item : value_->items) {
        if (const auto value = JsonField(&item, component_name, *diagnostics_).read_number()) result.push_back(*value);
    }
    if (result.size() != count) return std::nullopt;
    return result;
}

std::vector<JsonField> JsonField::read_items() const {
    std::vector<JsonField> result;
    if (is(Json::Kind::Array)) {
        for (const Json& item : value_->items) result.emplace_back(&item, "this entry", *diagnostics_);
    } else if (value_ != nullptr) {
        report_wrong_type("an array");
    }
    return result;
}

std::span<const JsonMember> JsonField::read_members() const {
    if (is(Json::Kind::Object)) return value_->members;
    if (value_ != nullptr) report_wrong_type("an object");
    return {};
}

ObjectReader::ObjectReader(const JsonField& field, std::vector<std::string_view> keys)
    : diagnostics_(&field.get_diagnostics()) {
    if (field.is(Json::Kind::Object)) object_ = &field.get_json();
    std::vector<const JsonMember*> first_members(keys.size());
    for (const JsonMember& member : field.read_members()) {
        const std::string& key = member.key.value;
        const auto known_key =
            std::ranges::find_if(keys, [&](std::string_view name) { return equals_ignoring_case(key, name); });
        if (known_key == keys.end()) {
            diagnostics_->add(Code::UnknownKey, member.key.location,
                              fmt::format("unknown key '{}'{}", key, format_suggestion(key, keys)));
        } else if (const JsonMember*& first = first_members[known_key - keys.begin()]; first == nullptr) {
            first = &member;
        } else {
            report_duplicate_key(member, first->key.location, *diagnostics_);
        }
    }
}

ObjectReader ObjectReader::open_document(const JsonField& field, std::vector<std::string_view> keys) {
    constexpr std::string_view common_keys[] = {"$schema", "name", "description"};
    keys.insert(keys.end(), std::begin(common_keys), std::end(common_keys));
    ObjectReader reader(field, std::move(keys));
    for (const std::string_view key : common_keys) reader[key].read_string();
    return reader;
}

const JsonMember* ObjectReader::find_member(std::string_view key) const {
    if (object_ == nullptr) return nullptr;
    for (const JsonMember& member : object_->members) {
        if (equals_ignoring_case(member.key.value, key)) return &member;
    }
    return nullptr;
}

JsonField ObjectReader::operator[](std::string_view key) const {
    const JsonMember* member = find_member(key);
    return {member != nullptr ? &member->value : nullptr, key, *diagnostics_};
}

SourceLocation ObjectReader::get_key_location(std::string_view key) const { return find_member(key)->key.location; }

}  // namespace lampc

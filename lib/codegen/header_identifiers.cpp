#include "codegen/header_identifiers.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/strings.h"

namespace lampc {

HeaderIdentifiers::HeaderIdentifiers(std::string_view name) : name_digest_(Hasher().add(name).get_digest()) {
    // Non-ASCII characters are encoded in hexadecimal, so that distinct names have distinct prefixes.
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        prefix_ += byte >= 0x80 ? fmt::format("{}{:02x}", is_continuation_byte(c) ? "" : "u", byte)
                                : std::string(1, is_identifier_character(c) ? c : '_');
    }
    if (prefix_.empty() || is_digit(prefix_[0])) prefix_.insert(prefix_.begin(), '_');
    // The prefix `lampc` is reserved for the definitions that all headers share.
    if (prefix_ == "lampc") prefix_ += '_';
}

std::string HeaderIdentifiers::make_include_guard(std::string_view base_name) {
    return make_name(base_name, fmt::format("H_{:08X}", static_cast<uint32_t>(name_digest_.low)));
}

std::string HeaderIdentifiers::make_name(std::string_view base_name, std::string_view suffix) {
    std::string name = fmt::format("{}_{}", base_name, suffix);
    std::ranges::replace_if(
        name, [](char c) { return !is_identifier_character(c); }, '_');
    return names_.generate(name);
}

}  // namespace lampc

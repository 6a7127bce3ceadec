#include "frontend/hlsl/literals.h"

#include <charconv>
#include <limits>

#include "support/strings.h"

namespace lampc::fx {
namespace {

std::optional<Number> parse_float(std::string_view text) {
    const BaseType base = text.ends_with('h') ? BaseType::Half : BaseType::Float;
    if (contains(std::string_view("fhl"), text.back())) text.remove_suffix(1);
    double value = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, value);
    if (result.ptr != end) return std::nullopt;
    if (result.ec == std::errc::result_out_of_range)
        value = text.find("e-") != std::string_view::npos ? 0 : std::numeric_limits<double>::infinity();
    return Number{static_cast<float>(value), base};
}

std::optional<Number> parse_integer(std::string_view text) {
    const bool is_unsigned = contains(text, 'u');
    const int radix = text.starts_with("0x") ? 16 : text.starts_with('0') ? 8 : 10;
    text = text.substr(0, text.find_last_not_of("ul") + 1).substr(radix == 16 ? 2 : 0);
    uint64_t value = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, value, radix);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return Number{static_cast<double>(value), value > UINT32_MAX                 ? BaseType::Float
                                              : is_unsigned || value > INT32_MAX ? BaseType::Uint
                                                                                 : BaseType::Int};
}

bool is_utf8(std::string text) {
    // Apart from invalid UTF-8, only control characters are escaped below.
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    return to_printable(text) == text;
}

// Windows-1252 is Visual Studio's default encoding.
std::string decode_windows_1252(std::string_view bytes) {
    // The code points of bytes 0x80 to 0x9F. Every other byte equals its code point.
    constexpr std::u16string_view non_latin1_code_points =
        u"\u20AC\x81\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\x8D\u017D\x8F"
        u"\x90\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\x9D\u017E\u0178";
    std::string text;
    for (const unsigned char byte : bytes) {
        const unsigned code_point = byte >= 0x80 && byte < 0xA0 ? non_latin1_code_points[byte - 0x80] : byte;
        const unsigned continuation_count = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : 2;
        constexpr unsigned lead_bits[] = {0, 0xC0, 0xE0};
        text += static_cast<char>(lead_bits[continuation_count] | code_point >> 6 * continuation_count);
        for (unsigned i = continuation_count; i-- > 0;) text += static_cast<char>(0x80 | (code_point >> 6 * i & 0x3F));
    }
    return text;
}

}  // namespace

std::optional<Number> parse_number(std::string_view literal) {
    const std::string text = to_lower_case(literal);
    const bool is_floating = !text.starts_with("0x") && text.find_first_of(".efh") != std::string::npos;
    return is_floating ? parse_float(text) : parse_integer(text);
}

std::string decode_string_literal(std::string_view literal) {
    std::string text;
    for (size_t i = 1; i + 1 < literal.size(); ++i) {
        text += literal[i];
        if (literal[i] == '\\' && literal[i + 1] == '\\') ++i;
    }
    return is_utf8(text) ? text : decode_windows_1252(text);
}

uint32_t parse_shader_model(std::string_view profile) {
    static const std::vector<std::string_view> versions = split_string(
        "1_0 1_1 1_2 1_3 1_4 2_0 2_a 2_b 2_x 2_sw 3_0 3_sw 4_0_level_9_0 4_0_level_9_1 4_0_level_9_2 4_0_level_9_3 4_0 "
        "4_1 5_0 5_1 6_0 6_1 6_2 6_3 6_4 6_5 6_6 6_7 6_8 6_9",
        " ");
    const std::string version = to_lower_case(profile.substr(profile.find('_') + 1));
    return contains(versions, version) ? static_cast<uint32_t>(version[0] - '0') : 0;
}

}  // namespace lampc::fx

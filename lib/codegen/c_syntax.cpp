#include "codegen/c_syntax.h"

#include <cmath>

#include <fmt/format.h>

#include "support/embedded.h"
#include "support/strings.h"

namespace lampc {
namespace {

constexpr std::string_view prelude = R"(#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef LAMPC_ASSERT
#ifdef __cplusplus
#define LAMPC_ASSERT(condition) static_assert(condition, #condition)
#else
#define LAMPC_ASSERT(condition) _Static_assert(condition, #condition)
#endif
#endif
)";

template <typename Real>
std::string format_c_real(Real value, std::string_view suffix) {
    if (std::isnan(value)) return "NAN";
    if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
    const std::string digits = fmt::to_string(value);
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

}  // namespace

std::string format_c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        // `?` could begin a trigraph.
        const bool is_printable = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
        literal += is_printable ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return literal + '"';
}

std::string format_c_float(float value) { return format_c_real(value, "f"); }
std::string format_c_double(double value) { return format_c_real(value, ""); }

std::string format_c_comment(std::string_view text) {
    std::string sanitized_text = to_printable(text);
    std::ranges::replace_if(
        sanitized_text, [](char c) { return c == '*' || c == '?'; }, '_');
    return fmt::format("/* {} */", sanitized_text);
}

std::string format_header_banner(std::string_view name) {
    return fmt::format("{}; edits will be lost. */\n{}\n", generated_header_marker, format_c_comment(name));
}

std::string wrap_in_include_guard(std::string_view guard, bool packs_lights, std::string_view body) {
    const std::string packing_code =
        packs_lights ? fmt::format("\n{}", find_embedded_text("lib/asset/light_packing.h").value_or("")) : "";
    return fmt::format("#ifndef {0}\n#define {0}\n\n{1}{2}{3}\n#endif\n", guard, prelude, packing_code, body);
}

}  // namespace lampc

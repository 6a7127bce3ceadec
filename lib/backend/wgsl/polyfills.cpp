#include "backend/wgsl/polyfills.h"

#include "backend/wgsl/types.h"
#include "support/strings.h"

namespace lampc::wgsl {
namespace {

struct Polyfill {
    std::string_view function;
    // Empty if the polyfill accepts any type.
    std::string_view type;
    // The definition after the function name. $T is the argument type; $U and $B are the u32 and bool types with the
    // same component count.
    std::string_view text;
};

// is_nan tests the bits, because a compiler may assume that `x != x` is false.
constexpr Polyfill polyfills[] = {
    {"glsl_mod", "", "(x: $T, y: $T) -> $T {\n    return x - y * floor(x / y);\n}"},
    {"is_nan", "", "(x: $T) -> $B {\n    return (bitcast<$U>(x) & $U(0x7fffffff)) > $U(0x7f800000);\n}"},
    {"is_inf", "", "(x: $T) -> $B {\n    return (bitcast<$U>(x) & $U(0x7fffffff)) == $U(0x7f800000);\n}"},
    {"high_product", "", R"((x: $T, y: $T) -> $T {
    let mask = $U(0xffff);
    let half = $U(16);
    let a = $U(x);
    let b = $U(y);
    let middle = (a >> half) * (b & mask) + (((a & mask) * (b & mask)) >> half);
    let carry = (middle & mask) + (a & mask) * (b >> half);
    let high = (a >> half) * (b >> half) + (middle >> half) + (carry >> half);
    return $T(high - select($U(), b, x < $T()) - select($U(), a, y < $T()));
})"},
    {"inverse", "mat2x2f",
     "(m: $T) -> $T {\n    return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));\n}"},
    {"inverse", "mat3x3f", R"((m: $T) -> $T {
    let rows = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) * (1.0 / dot(m[0], rows[0]));
})"},
    {"inverse", "mat4x4f", R"((m: $T) -> $T {
    let s = cross(m[0].xyz, m[1].xyz);
    let t = cross(m[2].xyz, m[3].xyz);
    let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    let rows = $T(
        vec4f(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
        vec4f(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
        vec4f(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
        vec4f(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)));
    return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));
})"},
};

}  // namespace

const std::string& Polyfills::get_or_define(std::string_view function, const std::string& type,
                                            uint32_t component_count) {
    const auto* polyfill = std::ranges::find_if(polyfills, [&](const Polyfill& candidate) {
        return candidate.function == function && (candidate.type.empty() || candidate.type == type);
    });
    const auto [name, is_new] = names_.try_emplace({polyfill->function, type});
    if (!is_new) return name->second;
    name->second = namer_.make_global_name(std::string(function) + '_' + type, function);
    const std::string text =
        replace_all(replace_all(std::string(polyfill->text), "$U", format_vector_name("u32", component_count)), "$B",
                    format_vector_name("bool", component_count));
    definitions += "fn " + name->second + replace_all(text, "$T", type) + "\n\n";
    return name->second;
}

}  // namespace lampc::wgsl

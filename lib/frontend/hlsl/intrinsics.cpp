#include "frontend/hlsl/intrinsics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lampc::fx {
namespace {

using Values = std::span<const Value>;

double compute_dot(const Value& a, const Value& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// a + b * factor
Value add_scaled(Value a, const Value& b, double factor) {
    for (size_t i = 0; i < a.size(); ++i) a[i] += b[i] * factor;
    return a;
}

double compute_length(const Value& a) { return std::sqrt(compute_dot(a, a)); }

Value compute_cross(Values x) {
    const auto compute_term = [&](size_t i, size_t j) { return x[0][i] * x[1][j] - x[0][j] * x[1][i]; };
    return {compute_term(1, 2), compute_term(2, 0), compute_term(0, 1)};
}

double compute_hermite(double t) { return t * t * (3 - 2 * t); }

#define FOLD(formula) \
    []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return formula; }
#define FOLD_VECTORS(...) nullptr, ElementType::Float, "", [](Values x) -> Value { return __VA_ARGS__; }
#define MIN_GLSL(version) nullptr, ElementType::Integer, "", nullptr, version
#define PIXEL_STAGE nullptr, ElementType::Float, "", nullptr, 0, true

// clang-format off
const Intrinsic intrinsics[] = {
    {"abs",         "T",   'T', "abs($0)", FOLD(std::abs(x)), ElementType::Number},
    {"acos",        "T",   'T', "acos($0)", FOLD(std::acos(x))},
    {"all",         "T",   'b', "", FOLD_VECTORS({std::ranges::count(x[0], 0) == 0 ? 1.0 : 0.0})},
    {"any",         "T",   'b', "", FOLD_VECTORS({compute_length(x[0]) != 0 ? 1.0 : 0.0})},
    {"asfloat",     "T",   'F', "uintBitsToFloat($0)", nullptr, ElementType::Unchanged},
    {"asin",        "T",   'T', "asin($0)", FOLD(std::asin(x))},
    {"asint",       "T",   'I', "$R($0)", nullptr, ElementType::Unchanged},
    {"asuint",      "T",   'U', "$0", nullptr, ElementType::Unchanged},
    {"atan",        "T",   'T', "atan($0)", FOLD(std::atan(x))},
    {"atan2",       "TT",  'T', "atan($0, $1)", FOLD(std::atan2(x, y))},
    {"ceil",        "T",   'T', "ceil($0)", FOLD(std::ceil(x))},
    {"clamp",       "TTT", 'T', "min(max($0, $1), $2)", FOLD(std::min(std::max(x, y), z)), ElementType::Number},
    {"clip",        "T",   'v', "", PIXEL_STAGE},
    {"cos",         "T",   'T', "cos($0)", FOLD(std::cos(x))},
    {"cosh",        "T",   'T', "cosh($0)", FOLD(std::cosh(x))},
    {"countbits",   "T",   'U', "$R(bitCount($0))", MIN_GLSL(400)},
    {"cross",       "33",  '3', "cross($0, $1)", FOLD_VECTORS(compute_cross(x))},
    {"D3DCOLORtoUBYTE4", "4", 'j', "ivec4($0.zyxw * 255.001953)"},
    {"ddx",         "T",   'T', "dFdx($0)", PIXEL_STAGE},
    {"ddx_coarse",  "T",   'T', "dFdx($0)", PIXEL_STAGE},
    {"ddx_fine",    "T",   'T', "dFdxFine($0)", nullptr, ElementType::Float, "", nullptr, 450, true},
    {"ddy",         "T",   'T', "dFdy($0)", PIXEL_STAGE},
    {"ddy_coarse",  "T",   'T', "dFdy($0)", PIXEL_STAGE},
    {"ddy_fine",    "T",   'T', "dFdyFine($0)", nullptr, ElementType::Float, "", nullptr, 450, true},
    {"degrees",     "T",   'T', "degrees($0)", FOLD(x * 180 / std::numbers::pi)},
    {"determinant", "M",   's', "determinant($0)"},
    {"distance",    "VV",  's', "distance($0, $1)", FOLD_VECTORS({compute_length(add_scaled(x[0], x[1], -1))})},
    {"dot",         "VV",  's', "dot($0, $1)", nullptr, ElementType::Number, "", [](Values x) { return Value{compute_dot(x[0], x[1])}; }},
    {"dst",         "44",  '4', "vec4(1.0, $0.y * $1.y, $0.z, $1.w)"},
    {"exp",         "T",   'T', "exp($0)", FOLD(std::exp(x))},
    {"exp2",        "T",   'T', "exp2($0)", FOLD(std::exp2(x))},
    {"faceforward", "VVV", 'T', "-$0 * sign(dot($1, $2))"},
    {"firstbithigh", "T",  'T', "$R(findMSB($0))", MIN_GLSL(400)},
    {"firstbitlow", "T",   'T', "$R(findLSB($0))", MIN_GLSL(400)},
    {"floor",       "T",   'T', "floor($0)", FOLD(std::floor(x))},
    {"fmod",        "TT",  'T', "$0 - $1 * trunc($0 / $1)", FOLD(std::fmod(x, y))},
    {"frac",        "T",   'T', "fract($0)", FOLD(x - std::floor(x))},
    {"frexp",       "TO",  'T', "$1 = mix($T(0), floor(log2(abs($0))) + 1.0, $B($0)), abs($0) * exp2(-$1)"},
    {"fwidth",      "T",   'T', "fwidth($0)", PIXEL_STAGE},
    {"isfinite",    "T",   'B', "$R(step(abs($0), $T(3.402823466e38)) - $T(isnan($0)))"},
    {"isinf",       "T",   'B', "isinf($0)"},
    {"isnan",       "T",   'B', "isnan($0)"},
    {"ldexp",       "TT",  'T', "$0 * exp2($1)", FOLD(x * std::exp2(y))},
    {"length",      "V",   's', "length($0)", FOLD_VECTORS({compute_length(x[0])})},
    {"lerp",        "TTT", 'T', "mix($0, $1, $2)", FOLD(x + (y - x) * z)},
    {"lit",         "111", '4', "vec4(1.0, max($0, 0.0), $0 > 0.0 && $1 > 0.0 ? pow($1, $2) : 0.0, 1.0)"},
    {"log",         "T",   'T', "log($0)", FOLD(std::log(x)), ElementType::Float, "log(abs($0))"},
    {"log10",       "T",   'T', "log2($0) * 0.30103", FOLD(std::log10(x)), ElementType::Float, "log2(abs($0)) * 0.30103"},
    {"log2",        "T",   'T', "log2($0)", FOLD(std::log2(x)), ElementType::Float, "log2(abs($0))"},
    {"mad",         "TTT", 'T', "$0 * $1 + $2", FOLD(x * y + z), ElementType::Number},
    {"max",         "TT",  'T', "max($0, $1)", FOLD(std::max(x, y)), ElementType::Number},
    {"min",         "TT",  'T', "min($0, $1)", FOLD(std::min(x, y)), ElementType::Number},
    {"modf",        "TO",  'T', "$1 = trunc($0), $0 - $1"},
    {"mul",         "*"},
    {"noise",       "V",   's', ""},
    {"normalize",   "V",   'T', "normalize($0)", FOLD_VECTORS(add_scaled(Value(x[0].size()), x[0], 1 / compute_length(x[0])))},
    {"pow",         "TT",  'T', "pow($0, $1)", FOLD(std::pow(x, y)), ElementType::Float, "pow(abs($0), $1)"},
    {"radians",     "T",   'T', "radians($0)", FOLD(x * std::numbers::pi / 180)},
    {"rcp",         "T",   'T', "1.0 / $0", FOLD(1 / x)},
    {"reflect",     "VV",  'T', "reflect($0, $1)", FOLD_VECTORS(add_scaled(x[0], x[1], -2 * compute_dot(x[0], x[1])))},
    {"refract",     "VV1", 'T', "refract($0, $1, $2)"},
    {"reversebits", "T",   'T', "bitfieldReverse($0)", MIN_GLSL(400)},
    {"round",       "T",   'T', "roundEven($0)", FOLD(std::floor(x + 0.5)), ElementType::Float, "floor($0 + 0.5)"},
    {"rsqrt",       "T",   'T', "inversesqrt($0)", FOLD(1 / std::sqrt(x)), ElementType::Float, "inversesqrt(abs($0))"},
    {"saturate",    "T",   'T', "clamp($0, 0.0, 1.0)", FOLD(std::clamp(x, 0.0, 1.0))},
    {"sign",        "T",   'I', "$R(sign($0))", FOLD(x > 0 ? 1 : x < 0 ? -1 : 0)},
    {"sin",         "T",   'T', "sin($0)", FOLD(std::sin(x))},
    {"sincos",      "TOO", 'v', "$1 = sin($0), $2 = cos($0)"},
    {"sinh",        "T",   'T', "sinh($0)", FOLD(std::sinh(x))},
    // GLSL's smoothstep is undefined if edge0 >= edge1.
    {"smoothstep",  "TTT", 'T', "smoothstep(0.0, 1.0, ($2 - $0) / ($1 - $0))", FOLD(compute_hermite(std::clamp((z - x) / (y - x), 0.0, 1.0)))},
    {"sqrt",        "T",   'T', "sqrt($0)", FOLD(std::sqrt(x)), ElementType::Float, "sqrt(abs($0))"},
    {"step",        "TT",  'T', "step($0, $1)", FOLD(y >= x ? 1 : 0)},
    {"tan",         "T",   'T', "tan($0)", FOLD(std::tan(x))},
    {"tanh",        "T",   'T', "tanh($0)", FOLD(std::tanh(x))},
    {"transpose",   "T",   't', "transpose($0)", nullptr, ElementType::Number},
    {"trunc",       "T",   'T', "trunc($0)", FOLD(std::trunc(x))},

    // Direct3D 9 has no 1D textures; it duplicates the coordinate.
    {"tex1D",       "S1",   '4', "texture($0, vec2($1))"},
    {"tex1D",       "S111", '4', "textureGrad($0, vec2($1), vec2($2), vec2($3))"},
    {"tex1Dbias",   "S4",   '4', "texture($0, $1.xy, $1.w)", PIXEL_STAGE},
    {"tex1Dgrad",   "S111", '4', "textureGrad($0, vec2($1), vec2($2), vec2($3))"},
    {"tex1Dlod",    "S4",   '4', "textureLod($0, $1.xy, $1.w)"},
    {"tex1Dproj",   "S4",   '4', "textureProj($0, $1.xyw)"},
    {"tex2D",       "S2",   '4', "texture($0, $1)"},
    {"tex2D",       "S222", '4', "textureGrad($0, $1, $2, $3)"},
    {"tex2Dbias",   "S4",   '4', "texture($0, $1.xy, $1.w)", PIXEL_STAGE},
    {"tex2Dgrad",   "S222", '4', "textureGrad($0, $1, $2, $3)"},
    {"tex2Dlod",    "S4",   '4', "textureLod($0, $1.xy, $1.w)"},
    {"tex2Dproj",   "S4",   '4', "textureProj($0, $1.xyw)"},
    {"tex3D",       "S3",   '4', "texture($0, $1)"},
    {"tex3D",       "S333", '4', "textureGrad($0, $1, $2, $3)"},
    {"tex3Dbias",   "S4",   '4', "texture($0, $1.xyz, $1.w)", PIXEL_STAGE},
    {"tex3Dgrad",   "S333", '4', "textureGrad($0, $1, $2, $3)"},
    {"tex3Dlod",    "S4",   '4', "textureLod($0, $1.xyz, $1.w)"},
    {"tex3Dproj",   "S4",   '4', "textureProj($0, $1)"},
    {"texCUBE",     "S3",   '4', "texture($0, $1)"},
    {"texCUBE",     "S333", '4', "textureGrad($0, $1, $2, $3)"},
    {"texCUBEbias", "S4",   '4', "texture($0, $1.xyz, $1.w)", PIXEL_STAGE},
    {"texCUBEgrad", "S333", '4', "textureGrad($0, $1, $2, $3)"},
    {"texCUBElod",  "S4",   '4', "textureLod($0, $1.xyz, $1.w)"},
    {"texCUBEproj", "S4",   '4', "texture($0, $1.xyz / $1.w)"},

    // $0 is the texture, combined with the sampler if there is one. $P is the type of P, $Z is the type of C plus a
    // depth component, and $W is the coordinate count.
    {".Sample",      "SC",    'x', "texture($0, $2)"},
    {".Sample",      "SCD",   'x', "textureOffset($0, $2, $3)"},
    {".SampleBias",  "SC1",   'x', "texture($0, $2, $3)", PIXEL_STAGE},
    {".SampleBias",  "SC1D",  'x', "textureOffset($0, $2, $4, $3)", PIXEL_STAGE},
    {".SampleGrad",  "SCGG",  'x', "textureGrad($0, $2, $3, $4)"},
    {".SampleGrad",  "SCGGD", 'x', "textureGradOffset($0, $2, $3, $4, $5)"},
    {".SampleLevel", "SC1",   'x', "textureLod($0, $2, $3)"},
    {".SampleLevel", "SC1D",  'x', "textureLodOffset($0, $2, $3, $4)"},
    {".SampleCmp",   "KC1",   '1', "texture($0, $Z($2, $3))"},
    {".SampleCmp",   "KC1D",  '1', "textureOffset($0, $Z($2, $3), $4)"},
    {".SampleCmpLevelZero", "KC1",  '1', "textureLod($0, $Z($2, $3), 0.0)"},
    {".SampleCmpLevelZero", "KC1D", '1', "textureLodOffset($0, $Z($2, $3), 0.0, $4)"},
    {".Gather",      "SC",    'g', "textureGather($0, $2)", MIN_GLSL(400)},
    {".Gather",      "SCD",   'g', "textureGatherOffset($0, $2, $3)", MIN_GLSL(400)},
    {".GatherRed",   "SC",    'g', "textureGather($0, $2)", MIN_GLSL(400)},
    {".GatherRed",   "SCD",   'g', "textureGatherOffset($0, $2, $3)", MIN_GLSL(400)},
    {".GatherGreen", "SC",    'g', "textureGather($0, $2, 1)", MIN_GLSL(400)},
    {".GatherBlue",  "SC",    'g', "textureGather($0, $2, 2)", MIN_GLSL(400)},
    {".GatherAlpha", "SC",    'g', "textureGather($0, $2, 3)", MIN_GLSL(400)},
    {".GatherCmp",   "KC1",   '4', "textureGather($0, $2, $3)", MIN_GLSL(400)},
    {".Load",        "L",     'x', "texelFetch($0, $P($1), $1[$W])"},
    {".Load",        "LD",    'x', "texelFetchOffset($0, $P($1), $1[$W], $2)"},
    {".Load",        "Pi",    'x', "texelFetch($0, $1, $2)"},
    {".[]",          "P",     'x', "texelFetch($0, $1, 0)"},
    {".GetDimensions", "*",   'v'},
};
// clang-format on

}  // namespace

std::span<const Intrinsic> get_intrinsics() { return intrinsics; }

std::vector<const Intrinsic*> find_intrinsics(std::string_view name) {
    std::vector<const Intrinsic*> overloads;
    for (const Intrinsic& intrinsic : intrinsics) {
        if (intrinsic.name == name) overloads.push_back(&intrinsic);
    }
    return overloads;
}

Dim get_sampled_dim(const Intrinsic& intrinsic) {
    return intrinsic.name.starts_with("texCUBE") ? Dim::Cube : intrinsic.name.starts_with("tex3D") ? Dim::D3 : Dim::D2;
}

}  // namespace lampc::fx

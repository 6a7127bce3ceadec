#include "backend/wgsl/namer.h"

#include <set>

#include <fmt/format.h>

#include "backend/common/identifiers.h"
#include "support/strings.h"

namespace lampc::wgsl {
namespace {

// The predeclared types, functions and enumerants that the back end may emit.
constexpr std::string_view predeclared =
    "abs acos acosh all any array arrayLength asin asinh atan atan2 atanh atomic bitcast bool ceil clamp cos cosh "
    "countOneBits cross degrees determinant distance dot dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 "
    "extractBits f16 f32 faceForward firstLeadingBit firstTrailingBit floor fma fract frexp function fwidth "
    "fwidthCoarse fwidthFine i32 insertBits inverseSqrt ldexp length log log2 main max min mix modf normalize pow "
    "private ptr quantizeToF16 radians read read_write reflect refract reverseBits round sampler sampler_comparison "
    "saturate select sign sin sinh smoothstep sqrt step storage storageBarrier tan tanh transpose trunc u32 uniform "
    "workgroup workgroupBarrier write";
constexpr std::string_view predeclared_prefixes =
    "vec2 vec3 vec4 mat2x mat3x mat4x pack2x pack4x unpack2x unpack4x atomicA atomicC atomicE atomicL atomicM atomicO "
    "atomicS atomicX textureBarrier textureDimensions textureGather textureLoad textureNum textureSample textureStore "
    "texture_1d texture_2d texture_3d texture_cube texture_depth texture_multi texture_storage rgba8 rgba16 rgba32 "
    "rg32 r32";

// naga rejects these even as member names, although WGSL does not reserve them.
constexpr std::string_view reserved_by_naga =
    "CompileShader ComputeShader DomainShader GeometryShader Hullshader array atomic bitcast bool f16 f32 handle i32 "
    "i64 ptr sampler sampler_comparison signed texture_external u32 u64";

std::string make_legal_name(std::string_view preferred_name) {
    static const std::vector<std::string_view> words = split_string(predeclared, " ");
    static const std::set<std::string_view> names(words.begin(), words.end());
    const std::string name = make_member_name(preferred_name);
    return names.contains(name) ? name + '_' : name;
}

std::string format_candidate(std::string_view stem, size_t collision_count) {
    if (collision_count == 0) return std::string(stem);
    const std::string name = fmt::format("{}{}{}", stem, is_digit(stem.back()) ? "_" : "", collision_count + 1);
    // The suffix may produce a predeclared name, such as `vec2` or `i32`.
    return stem.ends_with('_') ? name : make_legal_name(name);
}

}  // namespace

std::string make_member_name(std::string_view preferred_name) {
    static const std::vector<std::string_view> words = split_string(reserved_by_naga, " ");
    static const std::vector<std::string_view> prefixes = split_string(predeclared_prefixes, " ");
    const std::string name = escape_identifier(Language::Wgsl, preferred_name);
    const bool is_reserved =
        contains(words, std::string_view(name)) ||
        std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
    return is_reserved && !name.ends_with('_') ? name + '_' : name;
}

Namer::Namer() : locals_(format_candidate, &globals_) {}

std::string Namer::make_global_name(std::string_view preferred_name, std::string_view fallback) {
    const std::string name = make_local_name(preferred_name, fallback);
    globals_.reserve(name);
    return name;
}

std::string Namer::make_local_name(std::string_view preferred_name, std::string_view fallback) {
    return locals_.generate(make_legal_name(is_identifier(preferred_name) ? preferred_name : fallback));
}

}  // namespace lampc::wgsl

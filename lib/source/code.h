#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lampc {

enum class Severity : uint8_t { Warning, Error };

constexpr std::string_view get_name(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

// Every kind of diagnostic: X(enumerator, stable name, severity). docs/diagnostics.md describes each.
#define LAMPC_CODES(X)                                  \
    X(Io, "io", Error)                                  \
    X(Usage, "usage", Error)                            \
    X(NoInput, "no-input", Error)                       \
    X(FileNotFound, "file-not-found", Error)            \
    X(Encoding, "encoding", Error)                      \
    X(Limit, "limit", Error)                            \
    X(JsonSyntax, "json-syntax", Error)                 \
    X(DefoldSyntax, "defold-syntax", Error)             \
    X(DuplicateKey, "duplicate-key", Error)             \
    X(UnknownKey, "unknown-key", Warning)               \
    X(UnusedKey, "unused-key", Warning)                 \
    X(MissingKey, "missing-key", Error)                 \
    X(ConflictingKeys, "conflicting-keys", Error)       \
    X(WrongType, "wrong-type", Error)                   \
    X(BadValue, "bad-value", Error)                     \
    X(FloatRange, "float-range", Error)                 \
    X(NegativeColor, "negative-color", Warning)         \
    X(ColorScale, "color-scale", Warning)               \
    X(NegativeIntensity, "negative-intensity", Warning) \
    X(NegativeRange, "negative-range", Warning)         \
    X(ConeRange, "cone-range", Warning)                 \
    X(ConeOrder, "cone-order", Warning)                 \
    X(ConeRadians, "cone-radians", Warning)             \
    X(DarkLight, "dark-light", Warning)                 \
    X(QuaternionLength, "quaternion-length", Warning)   \
    X(LightDirection, "light-direction", Warning)       \
    X(TooManyLights, "too-many-lights", Error)          \
    X(LightsLeftOut, "lights-left-out", Warning)        \
    X(SceneCycle, "scene-cycle", Error)                 \
    X(MissingDependency, "missing-dependency", Warning) \
    X(Preprocessor, "preprocessor", Error)              \
    X(IncludeNotFound, "include-not-found", Error)      \
    X(IncludeCycle, "include-cycle", Error)             \
    X(ShaderError, "shader-error", Error)               \
    X(ShaderWarning, "shader-warning", Warning)         \
    X(Truncation, "truncation", Warning)                \
    X(UnknownState, "unknown-state", Warning)           \
    X(SharedRegister, "shared-register", Warning)       \
    X(NoTechnique, "no-technique", Warning)             \
    X(InvalidSpirv, "invalid-spirv", Error)             \
    X(VaryingMissing, "varying-missing", Error)         \
    X(VaryingType, "varying-type", Error)               \
    X(BlockMismatch, "block-mismatch", Error)           \
    X(MemberMoved, "member-moved", Warning)             \
    X(DefaultMismatch, "default-mismatch", Error)       \
    X(BindingConflict, "binding-conflict", Error)       \
    X(StagesApart, "stages-apart", Warning)             \
    X(LightBufferLayout, "light-buffer-layout", Error)  \
    X(LightBufferSize, "light-buffer-size", Warning)    \
    X(BlockPadding, "block-padding", Warning)           \
    X(LayoutChanged, "layout-changed", Error)           \
    X(UnknownConstant, "unknown-constant", Warning)     \
    X(ConstantType, "constant-type", Error)             \
    X(UnknownSampler, "unknown-sampler", Warning)       \
    X(SamplerType, "sampler-type", Error)               \
    X(MissingTexture, "missing-texture", Warning)       \
    X(NoTargets, "no-targets", Warning)                 \
    X(TargetFeature, "target-feature", Error)           \
    X(TargetLayout, "target-layout", Error)             \
    X(TargetLimit, "target-limit", Error)               \
    X(UniformVectors, "uniform-vectors", Warning)       \
    X(WebglLoop, "webgl-loop", Warning)                 \
    X(Bytecode, "bytecode", Error)                      \
    X(PreviewUnknown, "preview-unknown", Warning)       \
    X(HeaderName, "header-name", Warning)               \
    X(OutputConflict, "output-conflict", Error)

#define LAMPC_ENUMERATOR(enumerator, name, severity) enumerator,
enum class Code : uint8_t { LAMPC_CODES(LAMPC_ENUMERATOR) };
#undef LAMPC_ENUMERATOR

struct CodeInfo {
    std::string_view name;
    Severity severity;
};

#define LAMPC_INFO(enumerator, name, severity) {name, Severity::severity},
inline constexpr CodeInfo all_codes[] = {LAMPC_CODES(LAMPC_INFO)};
#undef LAMPC_INFO

constexpr const CodeInfo& get_code_info(Code code) { return all_codes[static_cast<size_t>(code)]; }

// Ignores letter case, and accepts `_` for `-`.
std::optional<Code> find_code(std::string_view name);
std::string explain_unknown_code(std::string_view name);

// The code's section of docs/explanations.md.
std::string_view get_explanation(Code code);

}  // namespace lampc

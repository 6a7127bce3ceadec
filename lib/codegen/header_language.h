#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace lampc {

// X(enumerator, name for --lang, file extension, generator function)
#define LAMPC_HEADER_LANGUAGES(X)                          \
    X(C, "c", ".h", generate_c_header)                     \
    X(TypeScript, "ts", ".ts", generate_typescript_header) \
    X(CSharp, "cs", ".cs", generate_csharp_header)         \
    X(Rust, "rust", ".rs", generate_rust_header)

struct HeaderModel;

#define LAMPC_ENUMERATOR(enumerator, name, extension, generate) enumerator,
enum class HeaderLanguage : uint8_t { LAMPC_HEADER_LANGUAGES(LAMPC_ENUMERATOR) };
#undef LAMPC_ENUMERATOR

#define LAMPC_NAME(enumerator, name, extension, generate) name,
inline constexpr std::string_view header_language_names[] = {LAMPC_HEADER_LANGUAGES(LAMPC_NAME)};
#undef LAMPC_NAME

#define LAMPC_EXTENSION(enumerator, name, extension, generate) extension,
inline constexpr std::string_view header_language_extensions[] = {LAMPC_HEADER_LANGUAGES(LAMPC_EXTENSION)};
#undef LAMPC_EXTENSION

#define LAMPC_DECLARATION(enumerator, name, extension, generate) std::string generate(const HeaderModel& model);
LAMPC_HEADER_LANGUAGES(LAMPC_DECLARATION)
#undef LAMPC_DECLARATION

#define LAMPC_GENERATOR(enumerator, name, extension, generate) generate,
inline constexpr std::array header_generators = {LAMPC_HEADER_LANGUAGES(LAMPC_GENERATOR)};
#undef LAMPC_GENERATOR

}  // namespace lampc

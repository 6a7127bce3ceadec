#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lampc {

enum class Language : uint8_t { Spirv, Glsl, Essl, Hlsl, Msl, Wgsl };
constexpr size_t language_count = 6;

struct LanguageInfo {
    Language language;
    std::string_view name;
    std::string_view extension;
    // The suffixes accepted after `name`: glsl410, hlsl51, msl22. Empty for SPIR-V and WGSL.
    std::span<const uint32_t> versions;
    // The first version tried for a target that has no pinned version.
    uint32_t default_version;
};

std::span<const LanguageInfo> get_languages();
const LanguageInfo& get_info(Language language);
constexpr bool is_gl(Language language) { return language == Language::Glsl || language == Language::Essl; }

struct Target {
    Language language = Language::Spirv;
    // 0 selects the lowest version that can express the program.
    uint32_t pinned_version = 0;

    // Returns the name used on the command line and for the output directory.
    std::string get_name() const;
    bool operator==(const Target&) const = default;
};

std::optional<Target> parse_target(std::string_view name);
// Returns the error message for a `name` that `parse_target` rejects.
std::string describe_invalid_target(std::string_view name);
// Returns, for example, "GLSL 330" or "shader model 5.0".
std::string describe_version(Language language, uint32_t version);

}  // namespace lampc

#include "asset/target.h"

#include <fmt/format.h>

#include "support/strings.h"

namespace lampc {
namespace {

constexpr uint32_t glsl_versions[] = {330, 400, 410, 420, 430, 440, 450, 460};
constexpr uint32_t essl_versions[] = {100, 300, 310, 320};
constexpr uint32_t hlsl_versions[] = {50, 51, 60, 61, 62, 63, 64, 65, 66};
constexpr uint32_t msl_versions[] = {20, 21, 22, 23, 24, 30};

constexpr LanguageInfo languages[language_count] = {
    {Language::Spirv, "spirv", "spv", {}, 10},
    {Language::Glsl, "glsl", "glsl", glsl_versions, 330},
    {Language::Essl, "essl", "glsl", essl_versions, 300},
    {Language::Hlsl, "hlsl", "hlsl", hlsl_versions, 50},
    {Language::Msl, "msl", "metal", msl_versions, 22},
    {Language::Wgsl, "wgsl", "wgsl", {}, 1},
};

const LanguageInfo* find_language_by_prefix(std::string_view name) {
    for (const LanguageInfo& language : languages) {
        if (equals_ignoring_case(name.substr(0, language.name.size()), language.name)) return &language;
    }
    return nullptr;
}

}  // namespace

std::span<const LanguageInfo> get_languages() { return languages; }
const LanguageInfo& get_info(Language language) { return languages[static_cast<size_t>(language)]; }

std::string Target::get_name() const {
    return std::string(get_info(language).name) + (pinned_version != 0 ? std::to_string(pinned_version) : "");
}

std::optional<Target> parse_target(std::string_view name) {
    const LanguageInfo* language = find_language_by_prefix(name);
    if (language == nullptr) return std::nullopt;
    if (name.size() == language->name.size()) return Target{language->language};
    const auto version = parse_unsigned(name.substr(language->name.size()));
    if (!version || !contains(language->versions, *version)) return std::nullopt;
    return Target{language->language, *version};
}

std::string describe_invalid_target(std::string_view name) {
    std::vector<std::string> valid_names;
    if (const LanguageInfo* language = find_language_by_prefix(name);
        language != nullptr && !language->versions.empty()) {
        for (const uint32_t version : language->versions)
            valid_names.push_back(Target{language->language, version}.get_name());
        return fmt::format("unknown target '{}'; the versions of {} are {}", name, language->name,
                           format_list(valid_names, "and"));
    }
    for (const LanguageInfo& language : languages) valid_names.emplace_back(language.name);
    return fmt::format("unknown target '{}'; the targets are {}", name, format_list(valid_names, "and"));
}

std::string describe_version(Language language, uint32_t version) {
    switch (language) {
        case Language::Spirv: return fmt::format("SPIR-V {}.{}", version / 10, version % 10);
        case Language::Glsl: return fmt::format("GLSL {}", version);
        case Language::Essl: return fmt::format("GLSL ES {}", version);
        case Language::Hlsl: return fmt::format("shader model {}.{}", version / 10, version % 10);
        case Language::Wgsl: return "WGSL";
        case Language::Msl: break;
    }
    return fmt::format("MSL {}.{}", version / 10, version % 10);
}

}  // namespace lampc

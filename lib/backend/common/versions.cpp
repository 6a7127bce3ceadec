#include "backend/common/versions.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/strings.h"

namespace lampc {
namespace {

bool is_stage_feature(Feature feature) {
    return feature == Feature::ComputeStage || feature == Feature::GeometryStage ||
           feature == Feature::TessellationStage;
}

bool is_unsupported(const TargetVersion& target, Feature feature) {
    return get_minimum_version(feature, target.target.language) > target.version;
}

// `statement_token` is any token of a statement. Returns the token in that statement that the feature's name mentions,
// or `statement_token` if there is none.
TokenIndex find_feature_token(Feature feature, TokenIndex statement_token, const TokenStream& source) {
    std::vector<std::string_view> words = split_string(get_name(feature), " '");
    std::erase_if(words, [](std::string_view word) { return is_letter(word[0]) && to_lower_case(word) == word; });
    const TokenRange statement = find_enclosing_statement(source.tokens, statement_token);
    for (TokenIndex i = statement.begin; i < statement.end; ++i) {
        if (!source.tokens[i].is(Token::Kind::Number) && contains(words, source.tokens[i].text)) return i;
    }
    return statement_token;
}

// A feature of the whole stage is reported at `main`, or at the #extension directive that enables it.
TokenIndex find_fallback_token(Feature feature, const TokenStream& source) {
    const std::vector<Token>& tokens = source.tokens;
    for (TokenIndex i = 0; i + 1 < tokens.size(); ++i) {
        const bool is_extension = feature == Feature::VulkanExtension && tokens[i].text.starts_with("#extension");
        if (is_extension || (tokens[i].is("main") && tokens[i + 1].is("("))) return i;
    }
    return no_index;
}

}  // namespace

uint32_t select_version(Target target, const FeatureUses& features) {
    if (target.pinned_version != 0) return target.pinned_version;
    const bool can_upgrade = target.language != Language::Essl ||
                             std::ranges::any_of(features, [](const auto& use) { return is_stage_feature(use.first); });
    uint32_t version = get_info(target.language).default_version;
    for (const auto& [feature, token] : features) {
        const uint32_t minimum_version = get_minimum_version(feature, target.language);
        if (can_upgrade && minimum_version != unsupported_version) version = std::max(version, minimum_version);
    }
    return version;
}

bool has_unsupported_features(const TargetVersion& target, const FeatureUses& features) {
    return std::ranges::any_of(features, [&](const auto& use) { return is_unsupported(target, use.first); });
}

void report_unsupported_features(std::span<const TargetVersion> targets, const FeatureUses& features,
                                 const spirv::Module& linked, const TokenStream& source, Diagnostics& diagnostics) {
    const FeatureUses located_features = collect_features(linked);
    // A target that lacks the stage gets no further errors about the stage's contents.
    std::vector<Target> targets_without_stage;
    for (const auto& [feature, unused] : features) {
        const auto located_use = located_features.find(feature);
        const TokenIndex token = located_use != located_features.end() && located_use->second != no_index
                                     ? find_feature_token(feature, located_use->second, source)
                                     : find_fallback_token(feature, source);
        std::vector<std::string> unsupported_targets;
        for (const TargetVersion& target : targets) {
            if (!is_unsupported(target, feature) || contains(targets_without_stage, target.target)) continue;
            if (is_stage_feature(feature)) targets_without_stage.push_back(target.target);
            const Target minimum_target{target.target.language, get_minimum_version(feature, target.target.language)};
            if (minimum_target.pinned_version == unsupported_version) {
                unsupported_targets.push_back(target.target.get_name());
                continue;
            }
            source.report(
                Code::TargetFeature, token,
                fmt::format("{} cannot express {}, which needs {}; use the target {}", target.target.get_name(),
                            get_name(feature), describe_version(minimum_target.language, minimum_target.pinned_version),
                            minimum_target.get_name()),
                diagnostics);
        }
        if (unsupported_targets.empty()) continue;
        const std::string_view hint =
            is_stage_feature(feature) ? "; omit that target from -t or from the material's 'targets'" : "";
        source.report(
            Code::TargetFeature, token,
            fmt::format("{} cannot express {}{}", format_list(unsupported_targets, "and"), get_name(feature), hint),
            diagnostics);
    }
}

}  // namespace lampc

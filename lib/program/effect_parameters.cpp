#include <algorithm>

#include "program/linker.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Indexed by D3DTEXTUREADDRESS and D3DTEXTUREFILTERTYPE values, which an effect may use instead of the keywords.
constexpr std::string_view address_modes[] = {"", "wrap", "mirror", "clamp", "border", "mirroronce"};
constexpr std::string_view filter_types[] = {"none", "point", "linear", "anisotropic"};

// Returns an empty string if the state's value is a parameter reference.
std::string_view get_keyword(const EffectValue& state, std::span<const std::string_view> keywords) {
    if (const auto* keyword = std::get_if<std::string>(&state.value)) return *keyword;
    const auto* number = std::get_if<int64_t>(&state.value);
    return number != nullptr && *number >= 0 && *number < std::ssize(keywords) ? keywords[*number] : "";
}

// Direct3D filter keywords, with a separate mipmap filter. A field is empty unless a state sets it.
struct Filters {
    std::string_view min;
    std::string_view mag;
    std::string_view mip;

    // Accepts one filter type for all three fields, or a Direct3D 10 keyword such as `min_mag_point_mip_linear`.
    void set_all(std::string_view keyword) {
        min = mag = mip = keyword;
        std::string_view type;
        const std::vector<std::string_view> components = split_string(keyword, "_");
        for (auto component = components.rbegin(); component != components.rend(); ++component) {
            if (*component == "point" || *component == "linear") type = *component;
            if (*component == "min") min = type;
            if (*component == "mag") mag = type;
            if (*component == "mip") mip = type;
        }
    }
};

bool is_linear_filter(std::string_view type) { return type != "none" && type != "point"; }

// Combines `filters.min` and `filters.mip`. Either one that is empty is taken from `base_filter`.
Filter merge_min_filter(const Filters& filters, Filter base_filter) {
    const std::string_view name = filter_names[static_cast<size_t>(base_filter)];
    const std::string_view mip = !filters.mip.empty()                ? filters.mip
                                 : name.ends_with("_mipmap_linear")  ? "linear"
                                 : name.ends_with("_mipmap_nearest") ? "point"
                                                                     : "none";
    const bool is_linear = filters.min.empty() ? name.starts_with("linear") : is_linear_filter(filters.min);
    if (mip == "none") return is_linear ? Filter::Linear : Filter::Nearest;
    if (mip == "point") return is_linear ? Filter::LinearMipmapNearest : Filter::NearestMipmapNearest;
    return is_linear ? Filter::LinearMipmapLinear : Filter::NearestMipmapLinear;
}

Wrap parse_wrap_mode(std::string_view mode) {
    return mode == "wrap" ? Wrap::Repeat : mode == "mirror" ? Wrap::MirroredRepeat : Wrap::ClampToEdge;
}

// An empty `settings` stays empty if no state corresponds to a setting.
void merge_sampler_states(const EffectValues& states, std::optional<SamplerSettings>& settings) {
    const auto edit_settings = [&]() -> SamplerSettings& { return settings ? *settings : settings.emplace(); };
    constexpr int64_t anisotropy_limit = 16;
    Filters filters;
    for (const EffectValue& state : states) {
        if (const std::string_view mode = get_keyword(state, address_modes); !mode.empty()) {
            if (state.name == "AddressU") edit_settings().wrap_u = parse_wrap_mode(mode);
            if (state.name == "AddressV") edit_settings().wrap_v = parse_wrap_mode(mode);
            if (state.name == "AddressW") edit_settings().wrap_w = parse_wrap_mode(mode);
        }
        if (const std::string_view type = get_keyword(state, filter_types); !type.empty()) {
            if (state.name == "MinFilter") filters.min = type;
            if (state.name == "MagFilter") filters.mag = type;
            if (state.name == "MipFilter") filters.mip = type;
            if (state.name == "Filter") filters.set_all(type);
        }
        if (const auto* anisotropy = std::get_if<int64_t>(&state.value);
            anisotropy != nullptr && state.name == "MaxAnisotropy")
            edit_settings().max_anisotropy = static_cast<float>(std::clamp<int64_t>(*anisotropy, 1, anisotropy_limit));
    }
    if (!filters.mag.empty())
        edit_settings().filter_mag = is_linear_filter(filters.mag) ? Filter::Linear : Filter::Nearest;
    if (!filters.min.empty() || !filters.mip.empty())
        edit_settings().filter_min = merge_min_filter(filters, edit_settings().filter_min);
}

}  // namespace

void apply_effect_parameters(const Effect& effect, LinkedProgram& program) {
    const auto parameters = effect.index_parameters();
    for (LinkedResource& resource : program.resources) {
        for (Member& member : resource.layout.members) {
            const auto parameter = parameters.find(member.name);
            if (parameter != parameters.end() && parameter->second->block == resource.name)
                member.default_value = parameter->second->default_value;
        }
        const auto parameter =
            parameters.find(resource.pair ? program.resources[resource.pair->texture].name : resource.name);
        if (!is_block(resource.kind) && parameter != parameters.end())
            resource.preferred_slot = parameter->second->slot;
    }
}

void apply_sampler_states(const Effect& effect, LinkedProgram& program) {
    const auto parameters = effect.index_parameters();
    for (LinkedResource& resource : program.resources) {
        const auto sampler = parameters.find(resource.name);
        if (sampler != parameters.end() && !is_block(resource.kind) && !resource.pair)
            merge_sampler_states(sampler->second->states, resource.sampler_settings);
    }
}

Material remap_texture_settings(Material material, const Effect& effect, const LinkedProgram& program) {
    std::vector<SamplerSettings> samplers;
    for (const SamplerSettings& settings : material.samplers) {
        const size_t initial_count = samplers.size();
        const bool has_slot =
            std::ranges::find(program.resources, settings.name.value, &Resource::name) != program.resources.end();
        for (const EffectParameter& sampler : effect.parameters) {
            if (sampler.find_texture_name() == nullptr || *sampler.find_texture_name() != settings.name.value) continue;
            const auto resource = std::ranges::find(program.resources, sampler.name, &Resource::name);
            if (resource != program.resources.end() && resource->kind == ResourceKind::SampledTexture)
                samplers.emplace_back(settings).name.value = sampler.name;
        }
        if (has_slot || samplers.size() == initial_count) samplers.push_back(settings);
    }
    material.samplers = std::move(samplers);
    return material;
}

}  // namespace lampc

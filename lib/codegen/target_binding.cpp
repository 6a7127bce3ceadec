#include "codegen/target_binding.h"

#include "backend/backends.h"
#include "backend/common/gl_names.h"

namespace lampc {

TargetBinding compute_target_binding(const LinkedResource& resource, const TargetVersion& target) {
    const Language language = target.target.language;
    TargetBinding binding{resource.get_slots(language)};
    if (!is_gl(language) || !binding.slots.main) return binding;
    binding.plain_uniforms =
        get_backend(language).is_plain_uniforms(resource.kind, resource.layout, language, target.version);
    if (binding.plain_uniforms) binding.slots = {};
    const std::string& name = binding.plain_uniforms ? resource.gl_instance_name : resource.gl_name;
    if (resource.has_common_layout) binding.gl_names.push_back({std::nullopt, name});
    for (const StageInfo& stage : all_stages) {
        if (!resource.has_common_layout && resource.stages.has(stage.stage)) {
            binding.gl_names.push_back({stage.stage, get_stage_gl_name(resource, name, stage.stage)});
        }
    }
    return binding;
}

std::vector<std::pair<std::string, std::string>> format_sampler_settings(const SamplerSettings& settings,
                                                                         const fs::path& root) {
    std::vector<std::pair<std::string, std::string>> list;
    if (settings.texture)
        list.emplace_back("texture", settings.texture->value.lexically_relative(root).generic_string());
    list.emplace_back("wrap_u", wrap_names[static_cast<size_t>(settings.wrap_u)]);
    list.emplace_back("wrap_v", wrap_names[static_cast<size_t>(settings.wrap_v)]);
    list.emplace_back("wrap_w", wrap_names[static_cast<size_t>(settings.wrap_w)]);
    list.emplace_back("filter_min", filter_names[static_cast<size_t>(settings.filter_min)]);
    list.emplace_back("filter_mag", filter_names[static_cast<size_t>(settings.filter_mag)]);
    return list;
}

}  // namespace lampc

#include <map>
#include <set>

#include <fmt/format.h>

#include "asset/builtin_effects.h"
#include "program/linker.h"
#include "program/variant_diagnostics.h"
#include "support/strings.h"

namespace lampc {
namespace {

bool accepts_constants(const Resource& resource) {
    return resource.kind == ResourceKind::UniformBlock || resource.kind == ResourceKind::PushConstants;
}

bool accepts_sampler_settings(const Resource& resource) {
    return resource.kind == ResourceKind::SampledTexture || resource.kind == ResourceKind::Texture ||
           resource.kind == ResourceKind::Sampler;
}

// An element or nested member of a block member: its type, and the index of its first scalar in that member.
struct Subobject {
    TypeLayout type;
    size_t first_scalar = 0;
};

// Resolves a path such as `[2].color`.
std::optional<Subobject> resolve_path(Subobject subobject, std::string_view path) {
    if (path.empty()) return subobject;
    const size_t end = std::min(path.find_first_of(".[", 1), path.size());
    const std::string_view component = path.substr(1, end - 1);
    if (path[0] == '[' && subobject.type.is_array() && component.ends_with(']')) {
        const uint32_t index = parse_unsigned(component.substr(0, component.size() - 1)).value_or(UINT32_MAX);
        const TypeLayout element = subobject.type.get_element_type();
        if (index < subobject.type.dimensions.front().count)
            return resolve_path({element, subobject.first_scalar + index * element.count_scalars()}, path.substr(end));
    }
    for (const Member& member : subobject.type.members) {
        if (path[0] == '.' && !subobject.type.is_array() && member.name == component)
            return resolve_path({member.type, subobject.first_scalar}, path.substr(end));
        subobject.first_scalar += member.type.count_scalars();
    }
    return std::nullopt;
}

// Accepts `member`, `Block.member` or `instance.member`, each optionally followed by a path.
std::optional<Subobject> find_subobject(std::string_view name, const Resource& block, const Member& member) {
    for (const std::string& owner : {std::string(), block.name + '.', block.instance_name + '.'}) {
        const std::string prefix = owner + member.name;
        if (auto subobject =
                name.starts_with(prefix) ? resolve_path({member.type}, name.substr(prefix.size())) : std::nullopt)
            return subobject;
    }
    return std::nullopt;
}

bool apply_constant(const ConstantValue& constant, LinkedProgram& program, Diagnostics& diagnostics) {
    const std::string& name = constant.name.value;
    bool is_declared = false;
    for (LinkedResource& resource : program.resources) {
        if (!is_block(resource.kind) && resource.name == name) {
            const std::string_view hint = accepts_sampler_settings(resource) ? "; it belongs under 'samplers'" : "";
            diagnostics
                .add(Code::ConstantType, constant.name.location,
                     fmt::format("'{}' is {}, not a value{}", name, resource.get_type_name(), hint))
                .add_note(program.resolve_site(resource.site), "declared here");
            is_declared = true;
        }
        for (Member& member : resource.layout.members) {
            const std::optional<Subobject> subobject =
                accepts_constants(resource) ? find_subobject(name, resource, member) : std::nullopt;
            if (!subobject) continue;
            std::vector<double> scalars = member.default_value;
            scalars.resize(member.type.count_scalars());
            write_constant(
                constant, subobject->type,
                std::span(scalars).subspan(subobject->first_scalar, subobject->type.count_scalars()),
                [&] { return program.resolve_site(member.site); }, diagnostics);
            // A constant that the engine sets has no default value.
            if (constant.kind < ConstantValue::Kind::Vectors || !constant.elements.empty())
                member.default_value = std::move(scalars);
            if (subobject->type.count_scalars() == member.type.count_scalars() && !member.type.is_array())
                member.role = constant.role;
            is_declared = true;
        }
    }
    return is_declared;
}

// `accepts_images` allows settings for a storage image.
bool apply_sampler(const SamplerSettings& settings, bool accepts_images, LinkedProgram& program,
                   Diagnostics& diagnostics) {
    const std::string& name = settings.name.value;
    bool is_declared = false;
    const auto reject_sampler = [&](SourceLocation location, std::string message, Site site) {
        diagnostics.add(Code::SamplerType, location, std::move(message))
            .add_note(program.resolve_site(site), "declared here");
        is_declared = true;
    };
    for (LinkedResource& resource : program.resources) {
        for (const Member& member : resource.layout.members) {
            if (accepts_constants(resource) && (resource.is_loose || resource.instance_name.empty()) &&
                member.name == name) {
                reject_sampler(settings.name.location,
                               fmt::format("'{}' is {}, not a texture or a sampler; it belongs under 'constants'", name,
                                           member.type.get_name()),
                               member.site);
            }
        }
        if (resource.name != name || resource.pair) continue;
        if (!accepts_sampler_settings(resource) && !(accepts_images && resource.kind == ResourceKind::Image)) {
            reject_sampler(settings.name.location,
                           fmt::format("'{}' is {}, not a texture or a sampler", name, describe_kind(resource.kind)),
                           resource.site);
        } else if (settings.texture && resource.kind == ResourceKind::Sampler) {
            reject_sampler(settings.texture->location,
                           fmt::format("'{}' is a separate sampler, so it cannot have a texture", name), resource.site);
        }
        resource.sampler_settings = settings;
        is_declared = true;
    }
    return is_declared;
}

struct DeclaredNames {
    std::set<std::string_view> uniforms;
    std::set<std::string_view> samplers;
    // Describes each variable that a material cannot set.
    std::map<std::string_view, std::string_view> non_uniforms;
};

DeclaredNames collect_declared_names(std::span<const LinkedProgram> variants) {
    DeclaredNames names;
    for (const LinkedProgram& program : variants) {
        for (const LinkedResource& resource : program.resources) {
            if (accepts_sampler_settings(resource)) names.samplers.insert(resource.name);
            for (const Member& member : resource.layout.members) {
                if (accepts_constants(resource)) names.uniforms.insert(member.name);
                if (!accepts_constants(resource))
                    names.non_uniforms.emplace(member.name, "a member of a storage block");
            }
        }
        for (const StageVariable& input : program.get_vertex_inputs())
            names.non_uniforms[input.name] = "a vertex input";
        for (const SpecConstant& constant : program.spec_constants)
            names.non_uniforms[constant.name] = "a specialization constant";
    }
    return names;
}

void report_unknown_constant(const ConstantValue& constant, const DeclaredNames& names, Diagnostics& diagnostics) {
    const std::string& name = constant.name.value;
    const std::string message =
        names.non_uniforms.contains(name)
            ? fmt::format("'{}' is {}; a material can set only uniforms", name, names.non_uniforms.at(name))
            : fmt::format("the shaders declare no uniform '{}'{}", name,
                          format_suggestion(name, {names.uniforms.begin(), names.uniforms.end()}));
    diagnostics.add(Code::UnknownConstant, constant.name.location, message);
}

}  // namespace

void apply_material_values(const Material& material, std::span<LinkedProgram> variants, Diagnostics& diagnostics) {
    VariantDiagnostics merged_diagnostics(material, variants);
    const auto apply_to_variants = [&](const auto& apply_value, const auto&... arguments) {
        bool is_declared = false;
        for (size_t i = 0; i < variants.size(); ++i) {
            Diagnostics variant_diagnostics;
            is_declared |= apply_value(arguments..., variants[i], variant_diagnostics);
            merged_diagnostics.add(i, variant_diagnostics);
        }
        return is_declared;
    };
    // An engine's built-in shaders declare different names in each release, unlike lampc's equivalents. So an unknown
    // name is reported only if it resembles a declared name and has no numeric suffix (`tex1` is not a typo of `tex0`).
    const auto may_be_builtin_name = [&](Stage stage, const std::string& name,
                                         const std::set<std::string_view>& declared) {
        return material.allows_unknown_builtin_names &&
               (is_digit(name.back()) || !find_closest_match(name, {declared.begin(), declared.end()})) &&
               std::ranges::any_of(material.stages,
                                   [&](const StageFile& file) { return file.stage == stage && is_builtin(file.path); });
    };
    const DeclaredNames names = collect_declared_names(variants);
    for (const ConstantValue& constant : material.constants) {
        if (!apply_to_variants(apply_constant, constant) &&
            !may_be_builtin_name(constant.stage, constant.name.value, names.uniforms))
            report_unknown_constant(constant, names, diagnostics);
    }
    for (const SamplerSettings& sampler : material.samplers) {
        const std::string& name = sampler.name.value;
        if (apply_to_variants(apply_sampler, sampler, material.allows_storage_image_samplers) ||
            may_be_builtin_name(Stage::Fragment, name, names.samplers))
            continue;
        diagnostics.add(Code::UnknownSampler, sampler.name.location,
                        fmt::format("the shaders declare no texture or sampler '{}'{}", name,
                                    format_suggestion(name, {names.samplers.begin(), names.samplers.end()})));
    }
    merged_diagnostics.report_merged(diagnostics);
}

}  // namespace lampc

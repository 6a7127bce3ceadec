#include <cstring>

#include <fmt/format.h>

#include "codegen/records.h"
#include "preview/preview_scene.h"
#include "program/light_buffer.h"
#include "program/program_reporter.h"
#include "support/strings.h"

namespace lampc {
namespace {

void write_default(std::string& bytes, const DefaultScalar& scalar) {
    const uint64_t bits = encode_bits(scalar);
    std::memcpy(&bytes[scalar.offset], &bits, get_info(scalar.scalar).size);
}

bool is_matrix_without_default(const Member& member) {
    return member.type.is_matrix() && member.type.scalar == Scalar::Float && !member.type.is_array() &&
           member.default_value.empty();
}

bool is_filled_by_host(const Resource& resource) {
    return is_block(resource.kind) && resource.kind != ResourceKind::StorageBlock && !resource.active_stages.empty() &&
           !get_light_capacity(resource);
}

// A shader with a world-view matrix is assumed to compute lighting in view space.
bool has_world_view(const LinkedProgram& program) {
    return std::ranges::any_of(program.resources, [](const Resource& resource) {
        return std::ranges::any_of(resource.layout.members, [](const Member& member) {
            return find_uniform_role(member) == UniformRole::WorldView;
        });
    });
}

}  // namespace

std::string build_block_contents(const LinkedProgram& program, const LinkedResource& block, const Scene& scene,
                                 ClipSpace clip_space) {
    std::string bytes(std::max(block.get_block_size(), light_info_size), '\0');
    if (const auto capacity = get_light_capacity(block)) {
        for (const LightInstance& instance : scene.lights) {
            const lampc_light light = to_packed_light(instance.light);
            lampc_add_light(bytes.data(), *capacity, &light, &instance.world);
        }
        return bytes;
    }
    TypeLayout layout = block.layout;
    for (Member& member : layout.members) {
        std::optional<UniformRole> role = find_uniform_role(member);
        if (!role && !is_matrix_without_default(member)) continue;
        if (role == UniformRole::Normal && has_world_view(program)) role = UniformRole::ViewNormal;
        const glm::mat4 value = compute_preview_uniform(role.value_or(UniformRole::World), clip_space);
        member.default_value.clear();
        for (int i = 0; i < static_cast<int>(member.type.count_scalars()); ++i) {
            const int rows = static_cast<int>(member.type.rows);
            member.default_value.push_back(value[i / rows][i % rows]);
        }
    }
    for (const DefaultScalar& scalar : collect_default_scalars(layout)) write_default(bytes, scalar);
    return bytes;
}

void report_unrecognized_inputs(const LinkedProgram& program, Diagnostics& diagnostics) {
    const ProgramReporter reporter{program, diagnostics};
    for (const StageVariable& input : program.get_vertex_inputs()) {
        if (!input.is_active || find_attribute_role(input) || find_matrix_attribute_role(input)) continue;
        reporter.report(Code::PreviewUnknown, input.site,
                        "the preview does not recognize the input '{}', and sets it to (0, 0, 0, 1)", input.name);
    }
    for (const LinkedResource& block : program.resources) {
        std::vector<std::string> unset_names;
        Site first_unset_site;
        for (const Member& member : block.layout.members) {
            if (!is_filled_by_host(block) || find_uniform_role(member) || !member.default_value.empty()) continue;
            if (is_matrix_without_default(member)) {
                reporter.report(Code::PreviewUnknown, member.site,
                                "the preview does not recognize the matrix '{}', and sets it to identity", member.name);
            } else {
                if (unset_names.empty()) first_unset_site = member.site;
                unset_names.push_back(fmt::format("'{}'", member.name));
            }
        }
        if (unset_names.empty()) continue;
        reporter.report(Code::PreviewUnknown, first_unset_site,
                        "the preview sets {} to zero; set values in the material's 'constants'",
                        format_list(unset_names, "and"));
    }
}

}  // namespace lampc

#include "program/light_buffer.h"

#include <fmt/format.h>

#include "asset/scene.h"
#include "support/strings.h"

namespace lampc {
namespace {

constexpr uint32_t guaranteed_block_size = 16384;
constexpr const char* light_members[] = {"position", "color", "direction_range", "params"};

Member make_vec4_member(std::string name, uint32_t offset) { return {std::move(name), {.rows = 4}, offset}; }

std::string format_member(const Member& member) {
    const std::string arrays = member.type.get_name().substr(member.type.get_base_name().size());
    return fmt::format("'{} {}{}' at byte {}", member.type.get_base_name(), member.name, arrays, member.offset);
}

class LightBufferChecker {
public:
    LightBufferChecker(const Resource& block, const TokenStream& source, bool allows_custom_names,
                       Diagnostics& diagnostics)
        : block_(block), source_(source), allows_custom_names_(allows_custom_names), diagnostics_(diagnostics) {}

    void check_layout(uint32_t max_count) {
        if (block_.kind != ResourceKind::UniformBlock || block_.array_length) {
            report_error(block_.site,
                         fmt::format("LightBuffer must be one uniform block, not {}",
                                     block_.array_length ? "an array of blocks" : describe_kind(block_.kind)));
            return;
        }
        const std::vector<Member>& members = block_.layout.members;
        if (!expect_member("LightBuffer", members, 0, make_vec4_member("light_info", 0), block_.site) ||
            !expect_lights(members))
            return;
        const Member& lights = members[1];

        const std::string owner = "struct " + lights.type.struct_name;
        for (uint32_t i = 0; i < std::size(light_members); ++i) {
            if (!expect_member(owner, lights.type.members, i, make_vec4_member(light_members[i], i * 16), lights.site))
                return;
        }
        if (expect_end(owner, lights.type.members, std::size(light_members)) && expect_end("LightBuffer", members, 2))
            check_length(lights, max_count);
    }

private:
    bool report_error(Site site, std::string message) {
        source_.report(Code::LightBufferLayout, site.token, std::move(message), diagnostics_)
            .add_note({},
                      "the layout is 'struct Light { vec4 position, color, direction_range, params; }; "
                      "uniform LightBuffer { vec4 light_info; Light lights[N]; };'");
        return false;
    }

    bool report_mismatch(std::string_view owner, const std::vector<Member>& members, size_t index,
                         std::string_view expected, Site parent) {
        const bool is_present = index < members.size();
        return report_error(is_present ? members[index].site : parent,
                            fmt::format("member {} of {} must be {}, but found {}", index + 1, owner, expected,
                                        is_present ? format_member(members[index]) : "none"));
    }

    // With `allows_custom_names_`, any name is accepted except the standard name of a different member.
    bool is_custom_name(const std::string& name) const {
        return allows_custom_names_ && !contains(light_members, name);
    }

    bool expect_member(std::string_view owner, const std::vector<Member>& members, size_t index, Member expected,
                       Site parent) {
        if (index < members.size() && is_custom_name(members[index].name)) expected.name = members[index].name;
        return (index < members.size() && format_member(members[index]) == format_member(expected)) ||
               report_mismatch(owner, members, index, format_member(expected), parent);
    }

    bool expect_lights(const std::vector<Member>& members) {
        const bool is_valid = members.size() > 1 && (members[1].name == "lights" || is_custom_name(members[1].name)) &&
                              members[1].offset == light_info_size && members[1].type.is_struct() &&
                              members[1].type.dimensions.size() == 1;
        return is_valid || report_mismatch("LightBuffer", members, 1, "'Light lights[N]' at byte 16", block_.site);
    }

    bool expect_end(std::string_view owner, const std::vector<Member>& members, size_t count) {
        return members.size() == count ||
               report_error(members[count].site, fmt::format("{} must end after '{}', but found {}", owner,
                                                             members[count - 1].name, format_member(members[count])));
    }

    void check_length(const Member& lights, uint32_t max_count) {
        const uint32_t count = lights.type.dimensions.front().count;
        const size_t size = compute_light_buffer_size(count);
        if (count < 1 || count > max_count) {
            const std::string message =
                max_count == 0
                    ? fmt::format("the project's max_count is 0, but LightBuffer has an array length of {}", count)
                    : fmt::format("'lights' must have a length from 1 to {} (the project's max_count), not {}",
                                  max_count, count);
            source_.report(Code::LightBufferLayout, lights.site.token, message, diagnostics_);
        } else if (size > guaranteed_block_size) {
            const std::string message = fmt::format(
                "LightBuffer with {} lights is {} bytes, but GL and Vulkan guarantee only {} bytes ({} lights)", count,
                size, guaranteed_block_size, (guaranteed_block_size - light_info_size) / light_stride);
            source_.report(Code::LightBufferSize, lights.site.token, message, diagnostics_);
        }
    }

    const Resource& block_;
    const TokenStream& source_;
    bool allows_custom_names_;
    Diagnostics& diagnostics_;
};

bool is_light_buffer(const Resource& resource) { return is_block(resource.kind) && resource.name == light_buffer_name; }

}  // namespace

std::optional<uint32_t> get_light_capacity(const Resource& resource) {
    if (!is_light_buffer(resource) || resource.layout.members.size() < 2 || !resource.layout.members[1].type.is_array())
        return std::nullopt;
    return resource.layout.members[1].type.dimensions.front().count;
}

void check_light_buffer(const StageInterface& interface, const TokenStream& source, const Project& project,
                        Diagnostics& diagnostics) {
    for (const StageResource& stage_resource : interface.resources) {
        if (is_light_buffer(stage_resource.resource))
            LightBufferChecker(stage_resource.resource, source, project.allows_renamed_light_members, diagnostics)
                .check_layout(project.max_light_count);
    }
}

}  // namespace lampc

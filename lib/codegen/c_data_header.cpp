#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/c_syntax.h"
#include "codegen/headers.h"

namespace lampc {
namespace {

std::string format_light_initializer(const Light& light) {
    constexpr std::string_view types[] = {"DIRECTIONAL", "POINT", "SPOT", "AMBIENT"};
    return fmt::format("{{LAMPC_LIGHT_{}, {{{}, {}, {}}}, {}, {}, {}, {}}}", types[static_cast<size_t>(light.type)],
                       format_c_float(light.color[0]), format_c_float(light.color[1]), format_c_float(light.color[2]),
                       format_c_float(light.intensity), format_c_float(light.range),
                       format_c_float(light.inner_cone_angle), format_c_float(light.outer_cone_angle));
}

std::string format_transform_initializer(const lampc_transform& transform) {
    std::vector<std::string> columns;
    for (const auto& column : transform.columns) {
        columns.push_back(fmt::format("{{{}, {}, {}}}", format_c_double(column[0]), format_c_double(column[1]),
                                      format_c_double(column[2])));
    }
    return fmt::format("{{{{{}}}}}", fmt::join(columns, ", "));
}

// Omits trailing zero rows, which C zero-initializes.
std::string format_buffer_rows(std::string_view light_buffer) {
    const size_t used_size = std::max<size_t>(light_buffer.find_last_not_of('\0') + 1, 1);
    std::string text;
    for (size_t offset = 0; offset < used_size; offset += light_info_size) {
        float row[4];
        std::memcpy(row, &light_buffer[offset], sizeof row);
        text += fmt::format("    {}, {}, {}, {},\n", format_c_float(row[0]), format_c_float(row[1]),
                            format_c_float(row[2]), format_c_float(row[3]));
    }
    return text;
}

}  // namespace

Header generate_light_header(std::string_view name, const Light& light) {
    HeaderIdentifiers names(name);
    const std::string constant = names.make_name(names.get_prefix(), "light");
    const std::string body =
        fmt::format("\nstatic const lampc_light {} = {};\n", constant, format_light_initializer(light));
    const std::string guard = names.make_include_guard(constant);
    return {format_c_header_file(name, guard, true, body), names.list_names()};
}

Header generate_scene_header(std::string_view name, const Scene& scene, std::string_view light_buffer) {
    HeaderIdentifiers names(name);
    const std::string base_name = names.get_prefix() + "_scene";
    std::string body = fmt::format("\n#define {} {}\n", names.make_name(base_name, "light_count"), scene.lights.size());
    const auto append_array = [&](std::string_view type, std::string_view suffix, auto member, auto format_element) {
        body +=
            fmt::format("static const {} {}[{}] = {{\n", type, names.make_name(base_name, suffix), scene.lights.size());
        for (const LightInstance& light : scene.lights) body += fmt::format("    {},\n", format_element(light.*member));
        body += "};\n";
    };
    if (!scene.lights.empty()) {
        body += "\n/* The lights, their world transforms and their object ids. */\n";
        append_array("lampc_light", "lights", &LightInstance::light, format_light_initializer);
        append_array("lampc_transform", "transforms", &LightInstance::world, format_transform_initializer);
        append_array("char* const", "ids", &LightInstance::object_id, format_c_string);
    }
    body += fmt::format("\n/* The LightBuffer, ready to upload. */\nstatic const float {}[{}] = {{\n{}}};\n",
                        names.make_name(base_name, "buffer"), light_buffer.size() / sizeof(float),
                        format_buffer_rows(light_buffer));
    const std::string guard = names.make_include_guard(base_name);
    return {format_c_header_file(name, guard, true, body), names.list_names()};
}

}  // namespace lampc

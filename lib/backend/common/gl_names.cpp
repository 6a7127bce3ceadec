#include "backend/common/gl_names.h"

#include <map>

#include <fmt/format.h>

#include "backend/common/identifiers.h"
#include "support/name_generator.h"

namespace lampc {
namespace {

enum class Role : uint8_t { Attribute, Resource, Instance, Varying, Output };

class GlNameTable {
public:
    std::string get_or_assign(Role role, const std::string& identity, const std::string& preferred_name) {
        const auto [entry, is_new] = assigned_names_.try_emplace({role, identity});
        if (is_new) entry->second = generator_.generate(preferred_name);
        return entry->second;
    }

    void assign_variables(Role role, std::vector<StageVariable>& variables) {
        for (StageVariable& variable : variables)
            variable.gl_name = get_or_assign(role, variable.gl_name, variable.gl_name);
    }

private:
    std::map<std::pair<Role, std::string>, std::string> assigned_names_;
    NameGenerator generator_{[](std::string_view base, size_t collision_count) {
        return escape_identifier(Language::Glsl, NameGenerator::append_ordinal(base, collision_count));
    }};
};

}  // namespace

void assign_gl_names(std::span<LinkedProgram> variants) {
    GlNameTable names;
    // Names that the host looks up are assigned first, so that they keep their source spelling.
    for (LinkedProgram& program : variants) {
        LinkedStage& first_stage = program.stages.front();
        if (first_stage.get_stage() == Stage::Vertex) names.assign_variables(Role::Attribute, first_stage.inputs);
        for (LinkedResource& resource : program.resources)
            resource.gl_name = names.get_or_assign(Role::Resource, resource.label, resource.label);
    }
    for (LinkedProgram& program : variants) {
        for (LinkedResource& resource : program.resources) {
            if (!is_block(resource.kind)) continue;
            resource.gl_instance_name =
                names.get_or_assign(Role::Instance, resource.label,
                                    resource.instance_name.empty() ? "u_" + resource.label : resource.instance_name);
        }
        for (LinkedStage& stage : program.stages) {
            if (stage.get_stage() != Stage::Vertex) names.assign_variables(Role::Varying, stage.inputs);
            names.assign_variables(stage.get_stage() == Stage::Fragment ? Role::Output : Role::Varying, stage.outputs);
        }
    }
}

std::string get_stage_gl_name(const LinkedResource& resource, const std::string& name, Stage stage) {
    if (resource.has_common_layout) return name;
    return escape_identifier(Language::Glsl, fmt::format("{}_{}", name, get_info(stage).extension));
}

}  // namespace lampc

#include "preview/naming_conventions.h"

#include "support/strings.h"

namespace lampc {
namespace {

// Space-separated names for each role, in enumerator order.
constexpr std::string_view attribute_names[] = {
    "position pos vertex", "normal norm", "uv texcoord texcoords texturecoord", "tangent",
    "bitangent binormal",  "color colour"};
constexpr std::string_view matrix_names[] = {
    "world model",
    "view",
    "projection proj",
    "viewprojection viewproj vp",
    "worldview modelview mv",
    "worldviewprojection worldviewproj modelviewprojection modelviewproj mvp wvp",
    "normal worldinversetranspose",
};
constexpr std::string_view camera_names[] = {
    "cameraposition camerapos campos eye eyeposition eyepos viewposition viewpos viewworldposition"};

template <typename Role>
std::optional<Role> find_role(std::string_view identifier, std::span<const std::string_view> names,
                              std::string_view prefixes, std::string_view suffixes) {
    std::string name = to_lower_case(identifier);
    std::erase(name, '_');
    std::vector<std::string_view> stems = {name};
    for (const std::string_view prefix : split_string(prefixes, " ")) {
        if (name.starts_with(prefix)) stems.push_back(std::string_view(name).substr(prefix.size()));
    }
    for (size_t i = stems.size(); i-- > 0;) {
        for (const std::string_view suffix : split_string(suffixes, " ")) {
            if (stems[i].ends_with(suffix)) stems.push_back(stems[i].substr(0, stems[i].size() - suffix.size()));
        }
    }
    for (size_t role = 0; role < names.size(); ++role) {
        const std::vector<std::string_view> aliases = split_string(names[role], " ");
        if (std::ranges::find_first_of(stems, aliases) != stems.end()) return static_cast<Role>(role);
    }
    return std::nullopt;
}

}  // namespace

std::optional<AttributeRole> find_attribute_role(const StageVariable& input) {
    if (input.type.scalar != Scalar::Float || input.type.is_matrix() || input.type.is_array()) return std::nullopt;
    return find_role<AttributeRole>(input.name, attribute_names, "a in i v vertex avertex attr", "0");
}

std::optional<UniformRole> find_matrix_attribute_role(const StageVariable& input) {
    const std::optional<UniformRole> role =
        input.type.is_matrix() ? find_uniform_role({input.name, input.type}) : std::nullopt;
    return role == UniformRole::Normal ? UniformRole::ViewNormal : role;
}

std::optional<UniformRole> find_uniform_role(const Member& member) {
    const TypeLayout& type = member.type;
    if (member.role) return member.role;
    if (type.scalar != Scalar::Float || type.is_array() || type.rows < 3) return std::nullopt;
    if (type.is_matrix())
        return find_role<UniformRole>(member.name, matrix_names, "u m mat mtx matrix umat", "matrix mat mtx");
    return find_role<UniformRole>(member.name, camera_names, "u", "") ? std::optional(UniformRole::CameraPosition)
                                                                      : std::nullopt;
}

void apply_effect_semantics(LinkedProgram& program, const Effect& effect) {
    const auto parameters = effect.index_parameters();
    for (LinkedResource& resource : program.resources) {
        const bool is_sprite_block = resource.name == sprite_block_name && !resource.instance_name.empty();
        for (Member& member : resource.layout.members) {
            const auto parameter = parameters.find(member.name);
            if (is_sprite_block) {
                member.role = UniformRole::World;
            } else if (parameter != parameters.end() && !parameter->second->semantic.empty()) {
                member.role = find_uniform_role({parameter->second->semantic, member.type});
            }
        }
    }
}

}  // namespace lampc

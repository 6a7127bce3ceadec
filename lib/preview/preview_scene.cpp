#include "preview/preview_scene.h"

#include <cmath>
#include <numbers>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace lampc {
namespace {

const glm::vec3 sphere_center(0, 1, 0);
const glm::vec3 camera_position(0, 2.6, 5.5);
const glm::vec3 up(0, 1, 0);

PreviewVertex make_vertex(glm::vec3 position, glm::vec3 normal, glm::vec2 uv, glm::vec3 tangent) {
    return {glm::vec4(position, 1),
            glm::vec4(normal, 0),
            glm::vec4(uv, 0, 1),
            glm::vec4(tangent, 1),
            glm::vec4(glm::cross(normal, tangent), 0),
            glm::vec4(1)};
}

PreviewVertex make_sphere_vertex(glm::vec2 uv) {
    const float longitude = uv.x * 2 * std::numbers::pi_v<float>;
    const float latitude = (uv.y - 0.5F) * std::numbers::pi_v<float>;
    const glm::vec3 normal(-std::sin(longitude) * std::cos(latitude), std::sin(latitude),
                           -std::cos(longitude) * std::cos(latitude));
    return make_vertex(sphere_center + normal, normal, {uv.x * 2, uv.y},
                       {-std::cos(longitude), 0, std::sin(longitude)});
}

PreviewVertex make_floor_vertex(glm::vec2 uv) {
    constexpr float width = 7;
    return make_vertex({(uv.x - 0.5F) * width, 0, (0.5F - uv.y) * width}, up, uv * 2.0F, {1, 0, 0});
}

// `cell_count` is per axis. Per-vertex lighting needs a fine grid.
void add_grid(std::vector<PreviewVertex>& mesh, int cell_count, PreviewVertex (*make_grid_vertex)(glm::vec2)) {
    const glm::vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int y = 0; y < cell_count; ++y) {
        for (int x = 0; x < cell_count; ++x) {
            for (const glm::vec2 corner : corners)
                mesh.push_back(make_grid_vertex((glm::vec2(x, y) + corner) / static_cast<float>(cell_count)));
        }
    }
}

LightInstance aim_at_sphere(const Light& light, glm::vec3 position) {
    return {light, lampc_transform_from_matrix(glm::value_ptr(glm::inverse(glm::lookAt(position, sphere_center, up))))};
}

}  // namespace

std::vector<PreviewVertex> make_preview_mesh(PreviewScene scene_kind) {
    std::vector<PreviewVertex> mesh;
    if (scene_kind == PreviewScene::Sprite) {
        add_grid(mesh, 1, [](glm::vec2 uv) { return make_vertex({uv * 2.0F - 1.0F, 0}, {0, 0, 1}, uv, {1, 0, 0}); });
    } else {
        add_grid(mesh, 64, make_sphere_vertex);
        add_grid(mesh, 24, make_floor_vertex);
    }
    for (PreviewVertex& mesh_vertex : mesh) {
        float& v = mesh_vertex[static_cast<size_t>(AttributeRole::Uv)].y;
        if (scene_kind != PreviewScene::Default) v = 1 - v;
    }
    return mesh;
}

glm::mat4 compute_preview_uniform(UniformRole role, ClipSpace clip_space) {
    const glm::mat4 view = glm::lookAt(camera_position, glm::vec3(0, 0.75, 0), up);
    const float field_of_view = glm::radians(36.0F);
    glm::mat4 projection = clip_space.depth == ClipSpace::Depth::ZeroToOne
                               ? glm::perspectiveRH_ZO(field_of_view, 1.0F, 0.5F, 50.0F)
                               : glm::perspectiveRH_NO(field_of_view, 1.0F, 0.5F, 50.0F);
    if (clip_space.y == ClipSpace::Y::Down) projection[1][1] *= -1;
    const glm::mat4 identity(1);
    switch (role) {
        case UniformRole::World:
        case UniformRole::InverseWorld:
        case UniformRole::Normal: return identity;
        case UniformRole::View:
        case UniformRole::WorldView: return view;
        case UniformRole::Projection: return projection;
        case UniformRole::ViewProjection:
        case UniformRole::WorldViewProjection: return projection * view;
        case UniformRole::ViewNormal: return glm::mat3(view);
        case UniformRole::InverseView:
        case UniformRole::InverseWorldView: return glm::inverse(view);
        case UniformRole::InverseProjection: return glm::inverse(projection);
        case UniformRole::InverseViewProjection:
        case UniformRole::InverseWorldViewProjection: return glm::inverse(projection * view);
        case UniformRole::Time: return identity * 0.0F;
        case UniformRole::CameraPosition: break;
    }
    return {glm::vec4(camera_position, 1), {}, {}, {}};
}

Scene make_default_lights() {
    return {{aim_at_sphere({LightType::Directional, {1, 0.96F, 0.9F}, 0.8F}, {3, 5, 4}),
             aim_at_sphere({LightType::Point, {0.5F, 0.7F, 1}, 1, 8}, {-2.5, 1.5, 1.5}),
             aim_at_sphere({LightType::Ambient, {1, 1, 1}, 0.1F}, camera_position)}};
}

Scene make_single_light_scene(const Light& light) { return {{aim_at_sphere(light, {1.5, 3.5, 2})}}; }

}  // namespace lampc

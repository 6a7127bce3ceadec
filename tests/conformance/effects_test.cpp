// Compares the built-in effects with their formulas, evaluated on the CPU.

#include <algorithm>
#include <cmath>
#include <cstring>

#include <ambient.h>
#include <defold_lit.h>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <lambert.h>
#include <light_cull.h>
#include <lit.h>
#include <nlohmann/json.hpp>
#include <phong.h>
#include <point_light.h>

#include "conformance/job.h"

using namespace test;
using glm::mat3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;

namespace {

const vec3 eye(0.3, 0.2, 3);
const mat4 world = glm::scale(glm::rotate(glm::translate(mat4(1), {0.1, -0.2, 0}), 0.3F, {0.2, 1, 0.5}), {1.1, 0.9, 1});
const mat4 view = glm::lookAt(eye, {0, 0, 0}, {0, 1, 0});
const mat4 projection = glm::perspectiveRH_ZO(0.7F, 1.0F, 0.1F, 20.0F);
const mat3 normal_matrix = glm::transpose(glm::inverse(mat3(world)));

// The normals vary enough that part of the image faces away from each light.
const VertexValues positions = {vec4(-4, -2, 0, 1), vec4(4, -2.2, 0.2, 1), vec4(0, 4.5, -0.3, 1)};
const VertexValues normals = {vec4(-5, -1.5, 0.2, 0), vec4(5, -2, 1, 0), vec4(0.4, 4, 0.9, 0)};
const VertexValues uvs = {vec4(0, 0, 0, 0), vec4(2, 0.2, 0, 0), vec4(1, 2, 0, 0)};
const VertexValues tangents = {vec4(1, 0.1, 0, -1), vec4(1, 0, 0.2, -1), vec4(1, -0.2, 0, -1)};

// The gradient is small, so that a driver's rounding of the filter weights causes an error below 1/255.
Texture make_smooth_texture(vec3 mean, float amplitude) {
    Texture texture{16};
    for (int i = 0; i < 16 * 16; ++i) {
        const vec2 angle = vec2(glm::ivec2(i % 16, i / 16)) * (2 * glm::pi<float>() / 16);
        const vec3 color = mean + amplitude * vec3(std::sin(angle.x), std::cos(angle.y), std::sin(angle.x + angle.y));
        for (const float channel : {color.r, color.g, color.b, 0.8F})
            texture.texels.push_back(static_cast<uint8_t>(channel * 255));
    }
    return texture;
}
const Texture color_texture = make_smooth_texture({0.7, 0.6, 0.5}, 0.25F);
const Texture normal_texture = make_smooth_texture({0.5, 0.5, 0.85}, 0.1F);

template <typename Field, typename Value>
void set_field(Field& field, const Value& value) {
    static_assert(sizeof field == sizeof value);
    std::memcpy(&field, &value, sizeof field);
}

Job make_job(std::string program, std::string uniforms) {
    return {std::move(program),
            {{"Uniforms", std::move(uniforms)}},
            {{"diffuse_texture", color_texture}, {"base_texture", color_texture}, {"normal_map", normal_texture}},
            {{"position", positions}, {"normal", normals}, {"uv", uvs}, {"tangent", tangents}}};
}

struct Surface {
    vec3 position;
    vec3 object_normal;
    vec2 uv;
    vec4 object_tangent;
};

std::string render_reference(const std::function<vec4(const Surface&)>& shade,
                             const VertexValues& vertex_normals = normals) {
    VertexValues clip;
    for (size_t i = 0; i < clip.size(); ++i) clip[i] = projection * view * world * positions[i];
    return rasterize(clip, [&](vec2 /*pixel*/, vec3 weights) {
        return shade({world * interpolate(positions, weights), interpolate(vertex_normals, weights),
                      interpolate(uvs, weights), interpolate(tangents, weights)});
    });
}

template <typename Uniforms>
Uniforms set_camera(Uniforms uniforms, bool is_textured) {
    set_field(uniforms.world, world);
    set_field(uniforms.view, view);
    set_field(uniforms.projection, projection);
    uniforms.texture_enabled = is_textured ? 1 : 0;
    return uniforms;
}

// Uses the documented defaults. `term_count` is 1 for ambient, 2 for lambert and 3 for phong.
std::string render_basic_reference(int term_count, bool is_textured) {
    return render_reference([&](const Surface& surface) {
        const vec3 normal = normalize(mat3(world) * surface.object_normal);
        const vec3 to_light = normalize(vec3(1));
        vec3 light(0.1F);
        if (term_count > 1) light += 0.9F * glm::clamp(dot(to_light, normal), 0.0F, 1.0F);
        if (term_count > 2)
            light += std::pow(glm::clamp(dot(reflect(to_light, normal), normalize(surface.position - eye)), 0.0F, 1.0F),
                              32.0F);
        return vec4(glm::min(light, 1.0F) * (is_textured ? vec3(color_texture.sample(surface.uv)) : vec3(1)), 1);
    });
}

struct PackedLight {
    vec4 position, color, direction_range, params;
};

std::vector<PackedLight> unpack_lights(const std::string& buffer, size_t max_count) {
    vec4 info;
    std::memcpy(&info, buffer.data(), sizeof info);
    std::vector<PackedLight> lights(std::min(static_cast<size_t>(info.w), max_count));
    for (size_t i = 0; i < lights.size(); ++i) std::memcpy(&lights[i], &buffer[16 + 64 * i], sizeof(PackedLight));
    return lights;
}

vec3 unpack_ambient(const std::string& buffer) {
    vec3 ambient;
    std::memcpy(&ambient, buffer.data(), sizeof ambient);
    return ambient;
}

vec3 get_direction_to_light(const PackedLight& light, vec3 position) {
    return light.params.x == 0 ? -vec3(light.direction_range) : normalize(vec3(light.position) - position);
}

float compute_attenuation(const PackedLight& light, vec3 position) {
    const vec3 offset = vec3(light.position) - position;
    if (light.params.x == 0) return 1;
    const float range = light.direction_range.w;
    const float falloff = range == 0 ? 0 : std::pow(glm::clamp(1 - length(offset) / range, 0.0F, 1.0F), 2.0F);
    if (light.params.x == 1) return falloff;
    const double cosine = dot(-normalize(offset), vec3(light.direction_range));
    const double edge = std::cos(light.params.w / 2.0);
    return cosine <= edge
               ? 0
               : falloff * static_cast<float>(glm::smoothstep(edge, std::cos(light.params.z / 2.0 - 0.00001), cosine));
}

std::string render_lit_reference(const std::string& buffer, size_t capacity, bool has_normal_map) {
    return render_reference([&](const Surface& surface) {
        vec3 normal = normalize(normal_matrix * surface.object_normal);
        if (has_normal_map) {
            const vec3 world_tangent = mat3(world) * vec3(surface.object_tangent);
            const vec3 tangent = normalize(world_tangent - normal * dot(normal, world_tangent));
            normal = normalize(mat3(tangent, cross(normal, tangent) * surface.object_tangent.w, normal) *
                               (vec3(normal_texture.sample(surface.uv)) * 2.0F - 1.0F));
        }
        const vec4 color = color_texture.sample(surface.uv) * vec4(0.9, 0.8, 1, 1);
        vec3 sum = vec3(color) * unpack_ambient(buffer);
        for (const PackedLight& light : unpack_lights(buffer, capacity)) {
            const vec3 to_light = get_direction_to_light(light, surface.position);
            const float n_dot_l = dot(normal, to_light);
            const float highlight =
                std::pow(std::max(dot(normal, normalize(to_light + normalize(eye - surface.position))), 0.0F), 8.0F);
            if (n_dot_l > 0)
                sum += vec3(light.color) * light.params.y * compute_attenuation(light, surface.position) *
                       (vec3(color) * n_dot_l + 0.3F * highlight);
        }
        return vec4(sum, color.a);
    });
}

Job make_lit_job(const std::string& scene, size_t capacity, bool has_normal_map) {
    lit_Uniforms uniforms = lit_Uniforms_defaults();
    set_field(uniforms.world, world);
    set_field(uniforms.view_projection, projection * view);
    set_field(uniforms.normal_matrix, glm::mat3x4(normal_matrix));
    set_field(uniforms.camera_position, eye);
    set_field(uniforms.base_color, vec4(0.9, 0.8, 1, 1));
    set_field(uniforms.specular_color, vec3(0.3F));
    uniforms.shininess = 8;
    uniforms.texture_enabled = 1;
    Job job = make_job(
        fmt::format("lit.{}", lit_variant_name(lit_variant(static_cast<int>(capacity), has_normal_map ? 1 : 0))),
        to_bytes(uniforms));
    job.blocks["LightBuffer"] = read_output("scenes/" + scene + ".bin");
    return job;
}

void check_lit(const std::string& scene, size_t capacity, bool has_normal_map) {
    const Job job = make_lit_job(scene, capacity, has_normal_map);
    check_images(job, render_lit_reference(job.blocks.at("LightBuffer"), capacity, has_normal_map));
}

}  // namespace

TEST_CASE("ambient, lambert and phong, with and without a texture") {
    for (const bool is_textured : {false, true}) {
        check_images(make_job("ambient", to_bytes(set_camera(ambient_Uniforms_defaults(), is_textured))),
                     render_basic_reference(1, is_textured));
        check_images(make_job("lambert", to_bytes(set_camera(lambert_Uniforms_defaults(), is_textured))),
                     render_basic_reference(2, is_textured));
        phong_Uniforms uniforms = set_camera(phong_Uniforms_defaults(), is_textured);
        set_field(uniforms.camera_position, eye);
        check_images(make_job("phong", to_bytes(uniforms)), render_basic_reference(3, is_textured));
    }
    CHECK(compute_max_difference(render_basic_reference(2, false), render_basic_reference(3, false)) > 10);
}

TEST_CASE("point_light") {
    const vec3 light(-1, 0.5, 1.5);
    const vec4 color(0.2, 0.7, 0.2, 0.5);
    point_light_Uniforms uniforms = point_light_Uniforms_defaults();
    set_field(uniforms.normalMatrix, glm::mat3x4(normal_matrix));
    set_field(uniforms.worldViewProjection, projection * view * world);
    set_field(uniforms.world, world);
    set_field(uniforms.color, color);
    set_field(uniforms.lightWorldPosition, light);
    set_field(uniforms.viewWorldPosition, eye);
    int back_facing_count = 0;
    check_images(make_job("point_light", to_bytes(uniforms)), render_reference([&](const Surface& surface) {
                     const vec3 normal = normalize(normal_matrix * surface.object_normal);
                     const vec3 to_light = normalize(light - surface.position);
                     const float n_dot_h = dot(normal, normalize(to_light + normalize(eye - surface.position)));
                     back_facing_count += n_dot_h < 0 ? 1 : 0;
                     return vec4(vec3(color) * dot(normal, to_light) + (n_dot_h > 0 ? std::pow(n_dot_h, 30.0F) : 0),
                                 color.a);
                 }));
    CHECK(back_facing_count > 0);
}

TEST_CASE("lit, with all four types of light") { check_lit("room", 8, false); }
TEST_CASE("lit, with a normal map") { check_lit("room", 8, true); }
TEST_CASE("lit, with range 0, equal cones and a light from behind") { check_lit("edges", 8, false); }
TEST_CASE("lit, with no lights") { check_lit("empty", 8, false); }

TEST_CASE("lit, with more lights than its array capacity") {
    check_lit("room", 2, false);
    const std::string room = read_output("scenes/room.bin");
    CHECK(compute_max_difference(render_lit_reference(room, 2, false), render_lit_reference(room, 8, false)) > 10);
}

TEST_CASE("Defold's lit model, which computes lighting in view space") {
    defold_lit_vs_uniforms camera{};
    set_field(camera.mtx_worldview, view * world);
    set_field(camera.mtx_view, view);
    set_field(camera.mtx_proj, projection);
    set_field(camera.mtx_normal, mat4(mat3(view) * normal_matrix));
    // The vertex stage normalizes, so the reference must interpolate normals of equal length.
    VertexValues unit_normals = normals;
    for (vec4& normal : unit_normals) normal /= length(normal_matrix * vec3(normal));
    for (const char* scene : {"scenes/room.bin", "scenes/edges.bin"}) {
        const std::string buffer = read_output(scene);
        check_images({"defold_lit",
                      {{"vs_uniforms", to_bytes(camera)}, {"fs_uniforms", to_bytes(vec4(1))}, {"LightBuffer", buffer}},
                      {{"tex0", color_texture}},
                      {{"position", positions}, {"normal", normals}, {"texcoord0", uvs}}},
                     render_reference(
                         [&](const Surface& surface) {
                             const vec3 normal = normalize(normal_matrix * surface.object_normal);
                             vec3 sum = unpack_ambient(buffer);
                             for (const PackedLight& light : unpack_lights(buffer, 8)) {
                                 sum += vec3(light.color) * light.params.y *
                                        compute_attenuation(light, surface.position) *
                                        std::max(dot(normal, get_direction_to_light(light, surface.position)), 0.0F);
                             }
                             return color_texture.sample(surface.uv) * vec4(sum, 1);
                         },
                         unit_normals));
    }
}

TEST_CASE("a wrong offset or a swapped slot fails on every target") {
    const Job correct_job = make_lit_job("room", 8, true);
    const std::string expected = render_lit_reference(correct_job.blocks.at("LightBuffer"), 8, true);
    const auto check_all_differ = [&](const Job& job, const nlohmann::json& reflection) {
        const auto images = run_on_every_target(job, reflection);
        CHECK(images.size() == count_with_wgsl(6));
        for (const auto& result : images)
            CHECK_MESSAGE(compute_max_difference(result.second, expected) > 2, result.first);
    };
    Job shifted = correct_job;
    shifted.blocks["Uniforms"].insert(lit_Uniforms_base_color_offset, 4, '\0');
    check_all_differ(shifted, read_reflection(correct_job));

    nlohmann::json swapped = read_reflection(correct_job);
    std::swap(swapped["textures"][0]["slots"], swapped["textures"][1]["slots"]);
    check_all_differ(correct_job, swapped);
}

TEST_CASE("light_cull lists the lights that intersect each tile") {
    constexpr uint32_t columns = 10;
    constexpr uint32_t rows = 6;
    const vec2 screen(150, 90);
    const float tangent = std::tan(0.5F);
    light_cull_Uniforms uniforms = light_cull_Uniforms_defaults();
    set_field(uniforms.view_projection, glm::perspectiveRH_ZO(1.0F, screen.x / screen.y, 0.1F, 50.0F));
    set_field(uniforms.screen_size, glm::uvec2(screen));
    const std::string buffer = read_output("scenes/scattered.bin");
    const std::vector<PackedLight> lights = unpack_lights(buffer, 8);

    // The camera is at the origin and looks along -z, so each side of a tile is spanned by the rays of two corners.
    std::vector<light_cull_Tile> expected(size_t{columns} * rows);
    std::map<uint32_t, int> tile_counts;
    for (uint32_t index = 0; index < expected.size(); ++index) {
        const auto get_corner_ray = [&](uint32_t right, uint32_t up) {
            const vec2 ndc =
                glm::min(vec2(glm::uvec2(index % columns + right, index / columns + up)) * 16.0F / screen, 1.0F) *
                    2.0F -
                1.0F;
            return vec3(ndc.x * tangent * screen.x / screen.y, ndc.y * tangent, -1);
        };
        const std::array plane_normals = {cross(get_corner_ray(0, 0), get_corner_ray(0, 1)),
                                          cross(get_corner_ray(0, 1), get_corner_ray(1, 1)),
                                          cross(get_corner_ray(1, 1), get_corner_ray(1, 0)),
                                          cross(get_corner_ray(1, 0), get_corner_ray(0, 0)), vec3(0, 0, -1)};
        for (uint32_t i = 0; i < lights.size(); ++i) {
            const float range = lights[i].direction_range.w;
            const auto intersects_half_space = [&](vec3 normal) {
                return dot(normalize(normal), vec3(lights[i].position)) >= -range;
            };
            if (lights[i].params.x != 0 &&
                (range == 0 || !std::all_of(plane_normals.begin(), plane_normals.end(), intersects_half_space)))
                continue;
            expected[index].indices[expected[index].count++] = i;
            ++tile_counts[i];
        }
    }
    CHECK((tile_counts[0] > 0 && tile_counts[0] < 20 && tile_counts[1] == 60 && tile_counts[2] == 0 &&
           tile_counts[3] == 0 && tile_counts[4] > 0));

    const std::string bytes(reinterpret_cast<const char*>(expected.data()),
                            expected.size() * light_cull_Tiles_tiles_stride);
    const Job job{.program = "light_cull",
                  .blocks = {{"Uniforms", to_bytes(uniforms)},
                             {"LightBuffer", buffer},
                             {"Tiles", std::string(bytes.size(), '\0')}},
                  .dispatch = Dispatch{columns / light_cull_workgroup_size_x + 1,
                                       rows / light_cull_workgroup_size_y + 1, "Tiles"}};
    const auto results = run_on_every_target(job, read_reflection(job));
    CHECK(results.size() == count_with_wgsl(5));
    for (const auto& result : results) CHECK_MESSAGE(compute_max_difference(result.second, bytes) == 0, result.first);
}

TEST_CASE("a custom light loop, with an early break and a helper function") {
    const std::string buffer = read_output("scenes/room.bin");
    const VertexValues vertices = {vec4(-1.5, -1.5, 0.5, 1), vec4(4, -1.5, 0.5, 1), vec4(-1.5, 4, 0.5, 1)};
    check_images({.program = "light_loop", .blocks = {{"LightBuffer", buffer}}, .attributes = {{"position", vertices}}},
                 rasterize(vertices, [&](vec2 pixel, vec3 /*weights*/) {
                     const vec2 uv = pixel / static_cast<float>(image_size);
                     vec3 sum = unpack_ambient(buffer);
                     for (const PackedLight& light : unpack_lights(buffer, 4))
                         sum += vec3(light.color) * light.params.y * (light.params.x == 0 ? uv.x : uv.y * 0.1F);
                     return vec4(sum, 1);
                 }));
}

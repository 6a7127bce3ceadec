#include <glm/glm.hpp>

#include "preview/image.h"
#include "support/sandbox.h"

using namespace test;

namespace {

// Normalized image coordinates of the point where the sphere faces the camera, and of a background corner.
constexpr glm::vec2 sphere(0.5, 0.57);
constexpr glm::vec2 background(0.02, 0.98);

std::string read_pixel_color(const Sandbox& sandbox, glm::vec2 position) {
    const auto image = lampc::decode_image(sandbox.read("p.png"), false);
    REQUIRE(image);
    const glm::ivec2 coordinates(position * glm::vec2(image->width, image->height));
    const uint8_t* pixel = &image->pixels[static_cast<size_t>(coordinates.y * image->width + coordinates.x) * 4];
    return fmt::format("{} {} {}", pixel[0], pixel[1], pixel[2]);
}

}  // namespace

TEST_CASE("a preview renders the material's constants and textures") {
    const Sandbox sandbox;
    sandbox.write(
        "m.material.json",
        R"({"effect": "ambient", "constants": {"ambient_color": [1, 0.8, 0.4], "diffuse_color": [0.2, 0.5, 1]}, "targets": ["msl"]})");
    sandbox.run_checked("lampc preview m.material.json -o p.png");
    CHECK(read_pixel_color(sandbox, sphere) == "51 102 102");
    CHECK(read_pixel_color(sandbox, background) == "18 18 23");

    sandbox.write("blue.png", lampc::encode_png_at_half_size(
                                  {2, 2, {0, 0, 200, 255, 0, 0, 200, 255, 0, 0, 200, 255, 0, 0, 200, 255}}));
    sandbox.write("m.material.json",
                  R"({"effect": "ambient", "constants": {"ambient_color": [1, 1, 0.5], "texture_enabled": true},
                                     "samplers": {"diffuse_texture": {"texture": "blue.png"}}})");
    sandbox.run_checked("lampc preview m.material.json --size 64 -o p.png");
    CHECK(read_pixel_color(sandbox, sphere) == "0 0 100");
    CHECK(sandbox.run_lampc("preview m.material.json -o blue.png").exit_code == 2);
}

TEST_CASE("a light or scene is rendered with the lit effect, or with the material that --scene accompanies") {
    const Sandbox sandbox;
    sandbox.write("red.light.json", R"({"type": "ambient", "color": [1, 0, 0], "intensity": 0.4})");
    sandbox.write("two.scene.json", R"({"objects": [{"lights": ["red.light.json", "red.light.json"]}]})");
    sandbox.write("m.material.json", R"({"effect": "lit", "constants": {"base_color": [0.5, 1, 1, 1]}})");
    sandbox.run_checked("lampc preview red.light.json -o p.png");
    CHECK(read_pixel_color(sandbox, sphere) == "102 0 0");
    sandbox.run_checked("lampc preview two.scene.json -o p.png");
    CHECK(read_pixel_color(sandbox, sphere) == "204 0 0");
    sandbox.run_checked("lampc preview m.material.json --scene two.scene.json -o p.png");
    CHECK(read_pixel_color(sandbox, sphere) == "102 0 0");
}

TEST_CASE("conventional names are recognized in any clip space, and other names are reported") {
    const Sandbox sandbox;
    sandbox.write("a.vert", R"(#version 450
layout(push_constant) uniform Push { float weights[2]; mat4 u_ModelViewMatrix; mat4 mtx_proj; mat4 bones; };
in vec3 aPos; in vec3 inNormal; in vec4 joint; out float up;
void main() { up = inNormal.y * joint.w + weights[1]; gl_Position = mtx_proj * u_ModelViewMatrix * bones * vec4(aPos, 1); })");
    sandbox.write("a.frag",
                  "#version 450\nin float up; out vec4 c;\nvoid main() { c = vec4(up > 0.999, SHADE, 0, 1); }");
    sandbox.write("m.material.json", R"({"vertex": "a.vert", "fragment": "a.frag", "variants": {"SHADE": [0, 1]}})");
    for (const char* project : {"{}", R"({"clip_space": {"depth": "0..1", "y": "down"}})"}) {
        sandbox.write("lampc.json", project);
        CHECK(sandbox.run_lampc("preview m.material.json -D SHADE=1 -o p.png").get_diagnostic_lines() ==
              "a.vert:2:44: warning: the preview sets 'weights' to zero; set values in the material's 'constants' "
              "[preview-unknown]\n"
              "a.vert:2:100: warning: the preview does not recognize the matrix 'bones', and sets it to identity "
              "[preview-unknown]\n"
              "a.vert:3:41: warning: the preview does not recognize the input 'joint', and sets it to (0, 0, 0, 1) "
              "[preview-unknown]\n");
        CHECK(read_pixel_color(sandbox, sphere) == "0 255 0");
        CHECK(read_pixel_color(sandbox, {0.5, 0.05}) == "255 255 0");
    }
}

TEST_CASE("inputs that cannot be previewed are rejected") {
    const Sandbox sandbox;
    sandbox.write("c.material.json", R"({"effect": "light_cull"})");
    sandbox.write("d.material.json", R"({"effect": "lit"})");
    CHECK_HAS(sandbox.run_lampc("preview c.material.json -o p.png").standard_error,
              "a preview needs a vertex and a fragment stage");
    CHECK_HAS(sandbox.run_lampc("preview . -o p.png").standard_error, "a preview shows one material, light or scene");
    CHECK_HAS(sandbox.run_lampc("preview d.material.json --scene c.material.json -o p.png").standard_error,
              "--scene requires a scene or a light");
    CHECK(!sandbox.exists("p.png"));
}

TEST_CASE("only the preview loads GL") {
    const Sandbox sandbox;
    sandbox.write("m.material.json", R"({"effect": "lit"})");
    CHECK_LACKS(sandbox.run(fmt::format("LD_DEBUG=libs '{}' build -o out", LAMPC_PROGRAM)).standard_error, "GL");
    CHECK_HAS(sandbox.run(fmt::format("LD_DEBUG=libs '{}' preview -o p.png", LAMPC_PROGRAM)).standard_error, "libEGL");
}

TEST_CASE("--scene warns if the program has no LightBuffer") {
    const Sandbox sandbox;
    sandbox.write("m.material.json", R"({"effect": "ambient"})");
    sandbox.write("a.scene.json", R"({"objects": []})");
    CHECK(sandbox.run_lampc("preview m.material.json --scene a.scene.json --size 8 -o a.png").get_diagnostic_lines() ==
          "m.material.json: warning: this program has no LightBuffer, so the lights of --scene have no effect "
          "[preview-unknown]\n");
}

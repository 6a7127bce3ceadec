#include <cmath>

#include "support/sandbox.h"

using namespace test;

namespace {

constexpr std::string_view directional_light = R"({"type": "directional", "color": [1, 1, 1], "intensity": 1})";

std::string make_scene(std::string_view objects) { return fmt::format(R"({{"objects": [{}]}})", objects); }

}  // namespace

TEST_CASE("lights are packed depth-first, with ambient lights summed and ranges scaled") {
    const Sandbox sandbox;
    sandbox.write("lampc.json", R"({"light": {"max_count": 5}})");
    sandbox.write("lights/bulb.light.json",
                  R"({"type": "point", "color": [0.1, 0.2, 0.3], "intensity": 4, "range": 10})");
    // The parent rotates 90 degrees about y, which maps -z to -x and x to -z.
    sandbox.write("levels/a.scene.json", make_scene(R"(
        {"position": [1, 2, 3], "euler": [0, 90, 0], "scale": 2,
         "lights": [{"type": "ambient", "color": [1, 0.5, 0], "intensity": 0.5}, "../lights/bulb.light.json"],
         "children": [{"position": [1, 0, 0], "scale": [3, 0.25, 1], "lights": [
             {"type": "spot", "color": [1, 1, 0], "intensity": 2, "range": 8, "inner_cone_angle": 30, "outer_cone_angle": 45}]}]},
        {"position": [0, 9, 0], "rotation": [-0.70710678, 0, 0, 0.70710678],
         "lights": [{"type": "directional", "color": [1, 0, 1], "intensity": 3},
                    {"type": "ambient", "color": [1, 1, 1], "intensity": 2}]})"));
    sandbox.build();
    const std::vector<float> buffer = sandbox.read_floats("out/scenes/levels/a.bin");
    REQUIRE(buffer.size() * 4 == 16 + 64 * 5);
    check_floats(buffer, 0, {2.5, 2.25, 2, 3});
    check_floats(buffer, 4, {1, 2, 3, 1, 0.1, 0.2, 0.3, 1, 0, 0, 0, 20, 1, 4, 0, 0});
    check_floats(buffer, 20, {1, 2, 1, 1, 1, 1, 0, 1, -1, 0, 0, 4, 2, 2, 0.52359879, 0.785398185});
    check_floats(buffer, 36, {0, 9, 0, 1, 1, 0, 1, 1, 0, -1, 0, 0, 0, 3, 0, 0});
    CHECK(sandbox.read("out/scenes/levels/a.bin").substr(16 + 64 * 3) == std::string(128, '\0'));
}

TEST_CASE("euler angles rotate about x, then y, then z") {
    const Sandbox sandbox;
    sandbox.write("a.scene.json",
                  make_scene(fmt::format(R"({{"euler": [30, 90, 90], "lights": [{}]}})", directional_light)));
    sandbox.build();
    // (0, 0, -1) -> (0, 1/2, -r) -> (-r, 1/2, 0) -> (-1/2, -r, 0), with r = cos 30.
    check_floats(sandbox.read_floats("out/scenes/a.bin"), 12, {-0.5, -std::sqrt(3.0) / 2, 0});
}

TEST_CASE("max_count counts ambient lights, and the command line overrides it") {
    const Sandbox sandbox;
    sandbox.write("lampc.json", R"({"light": {"max_count": 1}})");
    sandbox.write("a.scene.json",
                  make_scene(fmt::format("{{\"lights\": [{},\n{}]}}", directional_light,
                                         R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1})")));
    CHECK(sandbox.check() ==
          "a.scene.json:2:1: error: the scene has 2 lights, including ambient lights, but max_count is 1; this is the "
          "first light over the limit [too-many-lights]\n");
    sandbox.build("--max-count 2");
    CHECK(sandbox.read("out/scenes/a.bin").size() == 144);

    sandbox.write("a.scene.json", make_scene(""));
    sandbox.build("--max-count 0");
    CHECK(sandbox.read("out/scenes/a.bin") == std::string(16, '\0'));
    sandbox.write("lampc.json", R"({"light": {"max_count": 65536}})");
    CHECK_HAS(sandbox.check(), "max_count must be an integer from 0 to 65535, not 65536");
}

TEST_CASE("a mirrored, zero-scaled or sheared object is a warning and still has a unit direction") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"({{"scale": [-1, 1, 1], "lights": [{}]}})", "mirrored"},
        {R"({{"scale": 0, "lights": [{}]}})", "scaled to zero"},
        {R"({{"scale": [1, 3, 1], "children": [{{"euler": [45, 0, 0], "lights": [{}]}}]}})", "sheared"},
    };
    for (const auto& [object, distortion] : cases) {
        const Sandbox sandbox;
        sandbox.write("a.scene.json", make_scene(fmt::format(fmt::runtime(object), directional_light)));
        const CommandResult result = sandbox.run_lampc("build -o out");
        CHECK(result.exit_code == 0);
        CHECK_HAS(result.standard_error, fmt::format("warning: this directional light's object is {}", distortion));
        const std::vector<float> buffer = sandbox.read_floats("out/scenes/a.bin");
        CHECK(std::hypot(buffer[12], buffer[13], buffer[14]) == doctest::Approx(1));
    }
}

TEST_CASE("an invalid object is reported at its location") {
    const auto check_object = [](std::string_view object) { return check_file("a.scene.json", make_scene(object)); };
    CHECK_HAS(check_object(R"({"rotation": [0, 0, 0, 1], "euler": [0, 0, 0]})"),
              "specify 'rotation' or 'euler', not both [conflicting-keys]");
    CHECK_HAS(check_object(R"({"rotation": [0, 90, 0]})"),
              "rotation must have 4 numbers (a quaternion x, y, z, w; use 'euler' for 3 angles), not 3");
    CHECK_HAS(check_object(R"({"rotation": [0, 0, 0, 0]})"), "a zero quaternion is not a valid rotation");
    CHECK_HAS(check_object(R"({"rotation": [0, 0, 0, 2]})"), "this quaternion has length 2, not 1");
    CHECK_HAS(check_object(R"({"lights": ["missing.light.json"]})"),
              "1:26: error: cannot find 'missing.light.json' [file-not-found]");
    CHECK_HAS(
        check_object(fmt::format(R"({{"scale": 1e30, "children": [{{"position": [1e30, 0, 0], "lights": [{}]}}]}})",
                                 directional_light)),
        "this light's world-space position or range overflows a 32-bit float");
}

TEST_CASE("a light that several scenes use is reported once") {
    const Sandbox sandbox;
    sandbox.write("dim.light.json", R"({"type": "ambient", "color": [1, 1, 1], "intensity": -1})");
    sandbox.write("a.scene.json", make_scene(R"({"lights": ["dim.light.json", "/dim.light.json"]})"));
    sandbox.write("sub/b.scene.json", make_scene(R"({"lights": ["..\\Dim.Light.json"]})"));
    CHECK(sandbox.check() == "dim.light.json:1:54: warning: intensity -1 is negative; using 0 [negative-intensity]\n");
}

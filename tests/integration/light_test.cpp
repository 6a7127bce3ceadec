#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;

namespace {

std::string check_light(std::string_view members) { return check_file("a.light.json", fmt::format("{{{}}}", members)); }

std::string make_spot_light(std::string_view inner, std::string_view outer) {
    return fmt::format(
        R"({{"type": "spot", "color": [1, 1, 1], "intensity": 1, "range": 1, "inner_cone_angle": {}, "outer_cone_angle": {}}})",
        inner, outer);
}

}  // namespace

TEST_CASE("a clamped value is a warning that shows the original and the clamped value") {
    const Sandbox sandbox;
    sandbox.write("lights/desk.light.json", R"({
  "type": "spot",
  "color": [1, 0.9, 0.8],
  "intensity": 2,
  "range": 10,
  "inner_cone_angle": 50,
  "outer_cone_angle": 45
})");
    const CommandResult result = sandbox.run_lampc("check");
    CHECK(result.exit_code == 0);
    CHECK(result.standard_error ==
          "lights/desk.light.json:6:23: warning: inner_cone_angle 50 is wider than outer_cone_angle 45; using 45 "
          "[cone-order]\n"
          "    6 |   \"inner_cone_angle\": 50,\n"
          "      |                       ^~\n");
    CHECK(sandbox.run_lampc("check --strict").exit_code == 1);
}

TEST_CASE("each light type requires its keys and warns about inapplicable keys") {
    CHECK(check_light(R"("type": "ambient", "color": [1, 1, 1], "intensity": 1)").empty());
    CHECK(check_light(R"("type": "directional", "color": [1, 1, 1], "intensity": 1)").empty());
    CHECK(check_light(R"("type": "ambient")") ==
          "a.light.json:1:10: error: an ambient light requires 'color' and 'intensity' [missing-key]\n");
    CHECK(check_light(R"("type": "point", "color": [1, 1, 1], "intensity": 1)") ==
          "a.light.json:1:10: error: a point light requires 'range' [missing-key]\n");
    CHECK_HAS(check_light(R"("type": "spot", "color": [1, 1, 1], "intensity": 1, "range": 1)"),
              "a spot light requires 'inner_cone_angle' and 'outer_cone_angle'");
    CHECK(check_light(R"("type": "directional", "color": [1, 1, 1], "intensity": 1, "range": 1)") ==
          "a.light.json:1:61: warning: 'range' has no effect on a directional light [unused-key]\n");
    CHECK_HAS(check_light(R"("color": [1, 1, 1])"), "a light requires a 'type'");
    CHECK_HAS(check_light(R"("type": "pont")"), "not 'pont'; did you mean 'point'? [bad-value]");
}

TEST_CASE("a color is three finite numbers, and is never clamped") {
    const auto check_color = [](std::string_view color) {
        return check_light(fmt::format(R"("type": "ambient", "intensity": 1, "color": {})", color));
    };
    CHECK(check_color("[4, 2, 1]").empty());
    CHECK_HAS(check_color("[1, 1, 1, 1]"), "error: color must have 3 numbers (red, green, blue), not 4 [wrong-type]");
    CHECK_HAS(check_color(R"("#fff")"), "color must be an array of 3 numbers (red, green, blue), not a string");
    CHECK_HAS(check_color(R"([1, "0.5", 1])"),
              ":1:50: error: each component of color must be a number, not a string; remove the quotes");
    CHECK_HAS(check_color("[1, 3.5e38, 1]"), "3.5e38 overflows a 32-bit float [float-range]");
    CHECK_HAS(check_color("[1, 1e999, 1]"), ":1:50: error: 1e999 overflows a 32-bit float [float-range]");
    CHECK(check_color("[1, 3.4028235e38, 1]").empty());
    CHECK_HAS(check_color("[255, 51, 0]"),
              "warning: color looks like 0-255 values; full brightness is 1, so this would be [1, 0.2, 0]");

    const Sandbox sandbox;
    sandbox.write("a.light.json", R"({"type": "ambient", "intensity": 1, "color": [-0.5, 2, 0]})");
    CHECK_HAS(sandbox.run_lampc("build -o out").standard_error, "[negative-color]");
    CHECK(sandbox.read_json("out/lights/a.json")["color"] == nlohmann::json{-0.5, 2, 0});
}

TEST_CASE("intensity and range are clamped to 0, and the inner angle to the clamped outer angle") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", R"({"name": "A", "type": "spot", "color": [1, 1, 1], "intensity": -2, "range": -0.5,
"inner_cone_angle": 190, "outer_cone_angle": 200})");
    sandbox.write("b.light.json", make_spot_light("-10", "-5"));
    CHECK(
        sandbox.run_lampc("build -o out").get_diagnostic_lines() ==
        "a.light.json:1:64: warning: intensity -2 is negative; using 0 [negative-intensity]\n"
        "a.light.json:1:77: warning: range -0.5 is negative; using 0 [negative-range]\n"
        "a.light.json:2:21: warning: inner_cone_angle 190 is wider than outer_cone_angle 180; using 180 [cone-order]\n"
        "a.light.json:2:46: warning: outer_cone_angle 200 is outside 0 to 180 degrees; using 180 [cone-range]\n"
        "b.light.json:1:86: warning: inner_cone_angle -10 is outside 0 to 180 degrees; using 0 [cone-range]\n"
        "b.light.json:1:111: warning: outer_cone_angle -5 is outside 0 to 180 degrees; using 0 [cone-range]\n");
    CHECK(sandbox.read_json("out/lights/a.json") ==
          nlohmann::json::parse(R"({"name": "A", "type": "spot", "color": [1, 1, 1],
        "intensity": 0, "range": 0, "inner_cone_angle": 3.1415927, "outer_cone_angle": 3.1415927})"));
    CHECK(sandbox.read_json("out/lights/b.json")["outer_cone_angle"] == 0);
}

TEST_CASE("radians are the nearest float for every integer angle in degrees") {
    const Sandbox sandbox;
    sandbox.write("lampc.json", R"({"warnings": {"dark-light": "off"}})");
    for (int degrees = 0; degrees <= 180; ++degrees)
        sandbox.write(fmt::format("{}.light.json", degrees), make_spot_light("0", std::to_string(degrees)));
    sandbox.build();
    const auto read_radians = [&](int degrees) {
        return sandbox.read_json(fmt::format("out/lights/{}.json", degrees))["outer_cone_angle"].get<float>();
    };
    CHECK(read_radians(15) == 0.261799395F);
    CHECK(read_radians(30) == 0.52359879F);
    CHECK(read_radians(45) == 0.785398185F);
    for (int degrees = 0; degrees <= 180; ++degrees)
        CHECK(read_radians(degrees) == static_cast<float>(degrees * 3.14159265358979323846264L / 180));
}

TEST_CASE("one run reports every diagnostic of a light") {
    CHECK(check_light(R"("type": "point", "colour": [1, 1, 1], "intensity": "high", "range": -1, "range": 2)") ==
          "a.light.json:1:10: error: a point light requires 'color' [missing-key]\n"
          "a.light.json:1:19: warning: unknown key 'colour'; did you mean 'color'? [unknown-key]\n"
          "a.light.json:1:53: error: intensity must be a number, not a string [wrong-type]\n"
          "a.light.json:1:70: warning: range -1 is negative; using 0 [negative-range]\n"
          "a.light.json:1:74: error: duplicate key 'range' [duplicate-key]\n");
}

TEST_CASE("a plain .json file is a light if it is an explicit input and has a light type") {
    const Sandbox sandbox;
    sandbox.write("sun.json", R"({"type": "directional", "color": [1, 1, 1], "intensity": 1})");
    sandbox.write("other.json", R"({"type": "module"})");
    sandbox.build("sun.json");
    CHECK(sandbox.list_files("out") == "lights/sun.json ");
    CHECK_HAS(sandbox.check("other.json"), "other.json: error: this file has no light \"type\"");
    CHECK_HAS(sandbox.check(), "found no lights, scenes, materials or shaders in '.' [no-input]");
}

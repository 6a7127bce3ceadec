#include <nlohmann/json.hpp>

#include "support/sandbox.h"
#include "support/strings.h"

using namespace test;
using lampc::replace_all;

namespace {

struct DefoldSandbox : Sandbox {
    explicit DefoldSandbox(int max_count = 4) {
        write("game.project", fmt::format("[light]\nmax_count = {}\n", max_count));
    }
};

std::string format_number(std::string_view key, double value) {
    return fmt::format("fields {{ key: \"{}\" value {{ number: {} }} }}\n", key, value);
}

// The color is (1, 0.5, 0).
std::string format_light(std::string_view fields) {
    return fmt::format(
        "data {{ struct {{\nfields {{ key: \"color\" value {{ list {{ values {{ number: 1 }} values {{ number: 0.5 }} "
        "values {{ number: 0 }} }} }} }}\n{}}} }}\n",
        fields);
}

std::string format_point_light(double range) {
    return format_light(format_number("intensity", 2) + format_number("range", range));
}

// Escapes `text` as the Defold editor does, with one string literal per line.
std::string format_string_field(const std::string& text) {
    return fmt::format("\"{}\"",
                       replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n\"\n\""));
}

std::string format_component(std::string_view type, const std::string& data) {
    return fmt::format("embedded_components {{ id: \"{0}\" type: \"{0}_light\" data: {1} }}\n", type,
                       format_string_field(data));
}

std::string format_object(std::string_view id, const std::string& components, std::string_view extra_fields = "") {
    return fmt::format("embedded_instances {{ id: \"{}\" data: {} {} }}\n", id, format_string_field(components),
                       extra_fields);
}

}  // namespace

TEST_CASE("a Defold light has the same output as the equivalent JSON light") {
    const DefoldSandbox sandbox;
    sandbox.write("a.Spot_Light", format_light(format_number("outer_cone_angle", 45) + format_number("range", 3) +
                                               format_number("intensity", 2) + format_number("inner_cone_angle", 15)));
    sandbox.write("b.light.json", R"({"type": "spot", "color": [1, 0.5, 0], "intensity": 2, "range": 3,
                                  "inner_cone_angle": 15, "outer_cone_angle": 45})");
    sandbox.build();
    CHECK(sandbox.read_json("out/lights/a.Spot_Light.json") == sandbox.read_json("out/lights/b.json"));
}

TEST_CASE("a Defold light has no defaults, and a syntax error has a location") {
    CHECK_HAS(check_file("a.point_light", format_light(format_number("intensity", 1))), "'range' [missing-key]");
    CHECK_HAS(check_file("a.point_light", "data { struct {\n"),
              "a.point_light:1:15: error: this bracket is never closed");
    CHECK(check_file("a.point_light", "\xEF\xBB\xBF# a lamp\r\n" + replace_all(format_point_light(1), "\n", "\r\n"))
              .empty());
}

TEST_CASE("a collection packs lights from files, prototypes and embedded objects") {
    const DefoldSandbox sandbox;
    sandbox.write("parts/bulb.point_light", format_point_light(10));
    sandbox.write("parts/lamp.go", R"(components { id: "b" component: "/parts/bulb.point_light" position { x: 99 } })");
    // The parent rotates 90 degrees about y, which maps -z to -x and x to -z.
    sandbox.write("main.collection",
                  R"(instances { id: "lamp" prototype: "/parts/lamp.go" children: "sun" position { x: 1 y: 2 z: 3 }
                             rotation { y: 0.70710678 w: 0.70710678 } scale: 7 scale3 { x: 2 y: 2 z: 2 } })" +
                      format_object("sun", format_component("directional", format_light(format_number("intensity", 3))),
                                    "position { x: 1 }") +
                      format_object("sky", format_component("ambient", format_light(format_number("intensity", 0.5)))) +
                      format_object("empty", ""));
    sandbox.write("no_lights.collection", format_object("empty", ""));
    sandbox.build();
    const std::vector<float> buffer = sandbox.read_floats("out/scenes/main.bin");
    REQUIRE(buffer.size() * 4 == 16 + 64 * 4);
    check_floats(buffer, 0, {0.5, 0.25, 0, 2});
    check_floats(buffer, 4, {1, 2, 3, 1, 1, 0.5, 0, 1, 0, 0, 0, 20, 1, 2, 0, 0});
    check_floats(buffer, 20, {1, 2, 1, 1, 1, 0.5, 0, 1, -1, 0, 0, 0, 0, 3, 0, 0});
    CHECK(!sandbox.exists("out/scenes/no_lights.bin"));
}

TEST_CASE("a nested collection is flattened component-wise, not by matrix multiplication") {
    const DefoldSandbox sandbox;
    sandbox.write(
        "room.collection",
        format_object("lamp", format_component("point", format_point_light(1)),
                      "position { x: 1 y: 1 } rotation { z: 0.70710678 w: 0.70710678 } scale3 { x: 8 y: 1 z: 8 }"));
    sandbox.write("main.collection", R"(collection_instances { id: "room" collection: "/room.collection"
                                                           position { z: 5 } scale3 { x: 2 y: 3 } })");
    sandbox.build();
    // The scale is (16, 3, 8). With matrix multiplication, the lamp's rotation would make it (24, 2, 8).
    check_floats(sandbox.read_floats("out/scenes/main.bin"), 4, {2, 3, 5, 1, 1, 0.5, 0, 1, 0, 0, 0, 3});
}

TEST_CASE("a diagnostic in a doubly escaped light has its location in the outer file") {
    const DefoldSandbox sandbox;
    const std::string text = format_object("lamp", format_component("point", format_point_light(-7)));
    sandbox.write("main.collection", text);
    const std::string prefix = text.substr(0, text.find("-7"));
    CHECK_HAS(sandbox.check(), fmt::format("main.collection:{}:{}: warning: range -7",
                                           std::ranges::count(prefix, '\n') + 1, prefix.size() - prefix.rfind('\n')));
}

TEST_CASE("--fix corrects a doubly escaped light") {
    const DefoldSandbox sandbox;
    sandbox.write("main.collection", format_object("lamp", format_component("point", format_point_light(-7.5))));
    CHECK(sandbox.run_lampc("check --fix").exit_code == 0);
    CHECK(sandbox.read("main.collection") == format_object("lamp", format_component("point", format_point_light(0))));
}

TEST_CASE("ambient lights count against max_count") {
    for (const int max_count : {1, 2}) {
        const DefoldSandbox sandbox(max_count);
        sandbox.write("a.collection",
                      format_object("a", format_component("point", format_point_light(1)) +
                                             format_component("ambient", format_light(format_number("intensity", 1)))));
        CHECK(sandbox.run_lampc("check").exit_code == 2 - max_count);
    }
}

TEST_CASE("cycles of collections and of parents are errors") {
    const DefoldSandbox sandbox;
    sandbox.write("a.collection", R"(collection_instances { id: "b" collection: "/b.collection" })");
    sandbox.write("b.collection", R"(collection_instances { id: "a" collection: "/a.collection" })");
    sandbox.write("c.collection",
                  format_object("x", "", R"(children: "y")") + format_object("y", "", R"(children: "x")"));
    CHECK_HAS(sandbox.run_lampc("check a.collection").get_diagnostic_lines(), "contains itself [scene-cycle]");
    CHECK_HAS(sandbox.run_lampc("check c.collection").get_diagnostic_lines(), "form a cycle [scene-cycle]");
}

TEST_CASE("the directories that Defold ignores are skipped") {
    const DefoldSandbox sandbox;
    sandbox.write(".defignore", "/old\r\n");
    for (const char* directory : {"build", ".internal", "old"})
        sandbox.write(fmt::format("{}/a.point_light", directory), "{");
    sandbox.write("main/build/a.point_light", format_point_light(1));
    sandbox.build();
    CHECK(sandbox.list_files("out") == "lights/main/build/a.point_light.json ");
}

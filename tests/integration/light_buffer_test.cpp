#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

constexpr std::string_view valid_light = "vec4 position; vec4 color; vec4 direction_range; vec4 params;";
constexpr std::string_view valid_block = "vec4 light_info; Light lights[32];";

// The struct is on line 2, and the block on line 3.
std::string make_shader(std::string_view light, std::string_view block, std::string_view storage = "uniform") {
    return fmt::format("#version 450\nstruct Light {{ {} }};\n{} LightBuffer {{ {} }};\nvoid main() {{}}\n", light,
                       storage, block);
}

std::string format_error(std::string_view location, std::string_view message) {
    return fmt::format("a.frag:{}: error: {} [light-buffer-layout]\n", location, message);
}

}  // namespace

TEST_CASE("the built-in layout is reflected as documented") {
    const Sandbox sandbox;
    sandbox.write("a.frag", make_shader(valid_light, valid_block));
    const json reflection = json::parse(sandbox.run_checked("lampc reflect --json a.frag"));
    CHECK(reflection["format"] == 1);
    CHECK(reflection["blocks"][0]["size"] == 2064);
    CHECK(reflection["blocks"][0]["members"] == json::parse(R"([{"name": "light_info", "type": "vec4", "offset": 0},
        {"name": "lights", "type": "Light", "offset": 16, "count": 32, "stride": 64, "members": [
            {"name": "position", "type": "vec4", "offset": 0}, {"name": "color", "type": "vec4", "offset": 16},
            {"name": "direction_range", "type": "vec4", "offset": 32}, {"name": "params", "type": "vec4", "offset": 48}]}])"));
    sandbox.build();
    CHECK(sandbox.read_json("out/reflection/a.json") == reflection);
}

TEST_CASE("a wrong member, order, type or length is an error at its declaration, with the expected and actual member") {
    const auto check_layout = [](std::string_view light, std::string_view block) {
        return check_file("a.frag", make_shader(light, block));
    };
    CHECK(check_layout("vec4 color; vec4 position; vec4 direction_range; vec4 params;", valid_block) ==
          format_error("2:21",
                       "member 1 of struct Light must be 'vec4 position' at byte 0, but found 'vec4 color' at byte 0"));
    CHECK(check_layout("vec4 position; vec3 color; vec4 direction_range; vec4 params;", valid_block) ==
          format_error("2:36",
                       "member 2 of struct Light must be 'vec4 color' at byte 16, but found 'vec3 color' at byte 16"));
    CHECK(check_layout("vec4 position; vec4 color; vec4 direction_range;", valid_block) ==
          format_error("3:46", "member 4 of struct Light must be 'vec4 params' at byte 48, but found none"));
    CHECK(check_layout(std::string(valid_light) + " int id;", valid_block) ==
          format_error("2:82", "struct Light must end after 'params', but found 'int id' at byte 64"));
    CHECK(check_layout(valid_light, "Light lights[2]; vec4 light_info;") ==
          format_error(
              "3:29",
              "member 1 of LightBuffer must be 'vec4 light_info' at byte 0, but found 'Light lights[2]' at byte 0"));
    CHECK(check_layout(valid_light, "vec4 light_info; Light lights;") ==
          format_error(
              "3:46",
              "member 2 of LightBuffer must be 'Light lights[N]' at byte 16, but found 'Light lights' at byte 16"));
    CHECK(check_layout(valid_light, "vec4 light_info; Light lights[65];") ==
          format_error("3:46", "'lights' must have a length from 1 to 64 (the project's max_count), not 65"));
    CHECK(check_file("a.frag", make_shader(valid_light, valid_block, "buffer")) ==
          format_error("3:8", "LightBuffer must be one uniform block, not a storage block"));
}

TEST_CASE("LightBuffer is checked in every stage") {
    for (const char* name : {"a.vert", "a.comp"}) {
        CHECK_HAS(check_file(name, make_shader(valid_light, "ivec4 light_info; Light lights[2];")),
                  "but found 'ivec4 light_info' at byte 0");
    }
}

TEST_CASE("lighting.glsl uses max_count as the array length unless MAX_LIGHT_COUNT is defined") {
    const Sandbox sandbox;
    sandbox.write("a.frag", "#version 300 es\n#include <lampc/lighting.glsl>\nvoid main() {}");
    const auto get_light_count = [&](const std::string& options) {
        return json::parse(sandbox.run_checked("lampc reflect --json " + options))["blocks"][0]["members"][1]["count"];
    };
    CHECK(get_light_count("") == 64);
    CHECK(get_light_count("--max-count 255") == 255);
    CHECK(get_light_count("-D MAX_LIGHT_COUNT=3") == 3);
    CHECK(sandbox.check("--max-count 256") ==
          "a.frag:2:10: warning: LightBuffer with 256 lights is 16400 bytes, but GL and Vulkan guarantee only "
          "16384 bytes (255 lights) [light-buffer-size]\n");
    CHECK_HAS(sandbox.check("--max-count 0"),
              "a.frag:2:10: error: #error lampc/lighting.glsl requires at least one light");
}

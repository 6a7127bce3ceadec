#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

struct MaterialFixture : Sandbox {
    explicit MaterialFixture(std::string_view members) {
        write("a.frag", R"(#version 450
struct Fog { vec3 color; float density; };
uniform Surface { vec4 tint; int steps; uint seed; bool lit; mat2 rotation; vec2 taps[2]; Fog fog; } surface;
uniform float shininess = 8.0;
uniform sampler2D albedo;
layout(rgba8) uniform readonly image2D target_image;
void main() {})");
        write("wood.png", "");
        write("m.material.json", fmt::format("{{\"fragment\": \"a.frag\",\n{}}}", members));
    }
};

std::string check_constants(std::string_view constants) {
    return MaterialFixture(fmt::format(R"("constants": {{{}}})", constants)).check();
}

}  // namespace

TEST_CASE("material constants override the shader's defaults") {
    const MaterialFixture sandbox(
        R"("constants": {"shininess": 30, "surface.tint": [1, 0.5, 0, 1], "Surface.steps": -3.0, "lit": true,
                            "rotation": [[1, 2], [3, 4]], "taps": [5, 6, 7, 8], "fog": {"density": 0.25}},
                            "samplers": {"albedo": {"texture": "wood.png", "wrap_u": "Clamp_To_Edge"}})");
    sandbox.build();
    const json reflection = sandbox.read_json("out/reflection/m.json");
    const json members = find_by_name(reflection["blocks"], "Surface")["members"];
    CHECK(find_by_name(reflection["blocks"], "Uniforms")["members"][0]["default"] == 30);
    CHECK(find_by_name(members, "tint")["default"] == json{1, 0.5, 0, 1});
    CHECK(find_by_name(members, "steps")["default"] == -3);
    CHECK(find_by_name(members, "lit")["default"] == true);
    CHECK(find_by_name(members, "rotation")["default"] == json{1, 2, 3, 4});
    CHECK(find_by_name(members, "taps")["default"] == json::parse("[[5, 6], [7, 8]]"));
    CHECK(find_by_name(members, "fog")["default"] == json::parse(R"({"color": [0, 0, 0], "density": 0.25})"));
    CHECK(!find_by_name(members, "seed").contains("default"));
    CHECK(find_by_name(reflection["textures"], "albedo")["default"]["wrap_u"] == "clamp_to_edge");
    CHECK(find_by_name(reflection["textures"], "albedo")["default"]["texture"] == "wood.png");
}

TEST_CASE("a constant may name a member or an element") {
    const MaterialFixture sandbox(R"("constants": {"fog.density": 0.5, "taps[1]": [7, 8]})");
    const json members = find_by_name(
        json::parse(sandbox.run_checked("lampc reflect --json m.material.json"))["blocks"], "Surface")["members"];
    CHECK(find_by_name(members, "fog")["default"]["density"] == 0.5);
    CHECK(find_by_name(members, "taps")["default"] == json::parse("[[0, 0], [7, 8]]"));
}

TEST_CASE("a constant of the wrong type or size is an error, and an unknown name a warning") {
    CHECK(check_constants(R"("tint": [1, 1, 1])") ==
          "m.material.json:2:23: error: 'tint' is vec4, which requires a list of 4 numbers, not a list of 3 "
          "[constant-type]\n");
    CHECK_HAS(check_constants(R"("shininess": [1, 2])"),
              "'shininess' is float, which requires one number, not a list of 2");
    CHECK_HAS(check_constants(R"("shininess": true)"), "'shininess' is float, which requires a number, not true");
    CHECK_HAS(check_constants(R"("steps": 1.5)"),
              "'steps' is int, which requires an integer from -2147483648 to 2147483647, not 1.5");
    CHECK_HAS(check_constants(R"("seed": -1)"), "an integer from 0 to 4294967295, not -1");
    CHECK_HAS(check_constants(R"("lit": 2)"), "'lit' is bool, which requires true or false, not 2");
    CHECK_HAS(check_constants(R"("rotation": [1, 2])"),
              "'rotation' is mat2, which requires 4 numbers, or 2 columns of 2, not a list of 2");
    CHECK_HAS(check_constants(R"("taps": [[1, 2], [3]])"),
              "'taps[1]' is vec2, which requires a list of 2 numbers, not a list of 1");
    CHECK_HAS(check_constants(R"("albedo": 1)"), "'albedo' is sampler2D, not a value; it belongs under 'samplers'");
    CHECK(check_constants(R"("shinyness": 1)") ==
          "m.material.json:2:15: warning: the shaders declare no uniform 'shinyness'; did you mean 'shininess'? "
          "[unknown-constant]\n");
    CHECK_HAS(check_constants(R"("fog": {"colour": [1, 1, 1]})"),
              "struct Fog has no member 'colour'; did you mean 'color'?");
}

TEST_CASE("samplers are checked against the shader") {
    const auto check_samplers = [](std::string_view samplers) {
        return MaterialFixture(fmt::format(R"("samplers": {{{}}})", samplers)).check();
    };
    CHECK_HAS(check_samplers(R"("albeddo": {})"),
              "warning: the shaders declare no texture or sampler 'albeddo'; did you mean 'albedo'? [unknown-sampler]");
    CHECK_HAS(check_samplers(R"("target_image": {})"),
              "error: 'target_image' is an image, not a texture or a sampler [sampler-type]");
    CHECK_HAS(check_samplers(R"("shininess": {})"), "it belongs under 'constants' [sampler-type]");
    CHECK_HAS(check_samplers(R"("albedo": {"texture": "oak.png"})"),
              "warning: cannot find the texture 'oak.png' [missing-texture]");
}

TEST_CASE("every combination of variants is built, with the same slots and locations in each") {
    const Sandbox sandbox;
    sandbox.write("a.vert", R"(#version 330
#if SKINNED
in vec4 weights;
uniform Bones { vec4 bones[4]; };
#endif
in vec4 position;
uniform Frame { vec4 shift; };
void main() { gl_Position = position + shift * QUALITY; })");
    sandbox.write(
        "m.material.json",
        R"({"vertex": "a.vert", "variants": {"SKINNED": [false, true], "QUALITY": [0.5, "2.0"]}, "constants": {"bones": [[0,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,1]]}})");
    sandbox.build("-t glsl");
    CHECK(sandbox.list_files("out/glsl") ==
          "m.QUALITY_0.5-SKINNED_0.vert.glsl m.QUALITY_0.5-SKINNED_1.vert.glsl m.QUALITY_2.0-SKINNED_0.vert.glsl "
          "m.QUALITY_2.0-SKINNED_1.vert.glsl ");
    const json unskinned = sandbox.read_json("out/reflection/m.QUALITY_0.5-SKINNED_0.json");
    const json skinned = sandbox.read_json("out/reflection/m.QUALITY_2.0-SKINNED_1.json");
    CHECK(find_by_name(unskinned["blocks"], "Frame")["slots"] == find_by_name(skinned["blocks"], "Frame")["slots"]);
    CHECK(find_by_name(skinned["blocks"], "Bones")["slots"]["glsl"]["slot"] !=
          find_by_name(skinned["blocks"], "Frame")["slots"]["glsl"]["slot"]);
    CHECK(find_by_name(unskinned["vertex_inputs"], "position")["location"] ==
          find_by_name(skinned["vertex_inputs"], "position")["location"]);
    CHECK_HAS(sandbox.read("out/glsl/m.QUALITY_2.0-SKINNED_0.vert.glsl"), "* 2.0");
}

TEST_CASE("an error is reported once, with a note that names an affected variant") {
    const Sandbox sandbox;
    sandbox.write("a.frag", "#version 330\nvoid main() {\n#if A\nbroken;\n#endif\n}");
    sandbox.write("m.material.json", R"({"fragment": "a.frag", "variants": {"A": [0, 1], "B": [0, 1]}})");
    const CommandResult result = sandbox.run_lampc("check");
    CHECK(result.get_diagnostic_lines() == "a.frag:4:1: error: 'broken' is not declared [shader-error]\n");
    CHECK_HAS(result.standard_error, "m.material.json:1:37: note: in the variant A_1-B_0 and 1 other");
}

TEST_CASE("defines come from the project, the material and the command line, in increasing precedence") {
    const Sandbox sandbox;
    sandbox.write("a.frag", "#version 330\nuniform ivec3 v = ivec3(A, B, C);\nvoid main() {}");
    sandbox.write("lampc.json", R"({"defines": {"A": 1, "B": 1, "C": 1}})");
    sandbox.write("m.material.json", R"({"fragment": "a.frag", "defines": {"B": 2, "C": 2}})");
    CHECK_HAS(sandbox.run_checked("lampc reflect -DC=3"), "default 1, 2, 3");
    sandbox.write("a.frag", "#version 330\n#define B 5\nvoid main() {}");
    CHECK_HAS(sandbox.check(),
              "macro 'B' is already defined with a different value; to define a default, put this under '#ifndef B'");
}

TEST_CASE("a material's targets are intersected with the project's") {
    const MaterialFixture sandbox(R"("targets": ["glsl", "essl"])");
    sandbox.build("-t spirv,glsl450");
    CHECK(sandbox.list_files("out") == "glsl450/m.frag.glsl include/m.h reflection/m.json ");
    CHECK(sandbox.check("-t msl").empty());
    sandbox.write("lampc.json", R"({"targets": ["msl"]})");
    CHECK_HAS(sandbox.check(), "[no-targets]");
}

TEST_CASE("a material must name a valid combination of stages") {
    CHECK_HAS(check_file("m.material.json", "{}"),
              "a material requires 'vertex' and 'fragment', or 'compute', or 'effect'");
    CHECK_HAS(check_file("m.material.json", R"({"compute": "a.comp", "vertex": "a.vert"})"),
              "'vertex' cannot be used together with 'compute'");
    CHECK_HAS(check_file("m.material.json", R"({"effect": "fong"})"), "not 'fong'");
    CHECK(check_file("m.material.json", R"({"vertex": "a.vert"})") ==
          "m.material.json:1:12: error: cannot find 'a.vert' [file-not-found]\n");
}

TEST_CASE("the examples build with no warning, and the built-in effects have their documented layouts and defaults") {
    const Sandbox sandbox;
    sandbox.copy("examples");
    sandbox.build("--strict");
    const auto reflect_uniforms = [&](const std::string& effect) {
        sandbox.write("bare.material.json", fmt::format(R"({{"effect": "{}"}})", effect));
        return json::parse(sandbox.run_checked("lampc reflect --json bare.material.json"))["blocks"][0];
    };
    const json phong = reflect_uniforms("phong")["members"];
    CHECK(find_by_name(phong, "diffuse_color")["default"] == json{1, 1, 1});
    CHECK(find_by_name(phong, "ambient_color")["default"] == json{0.1, 0.1, 0.1});
    CHECK(find_by_name(phong, "light_direction")["default"] == json{1, 1, 1});
    CHECK(find_by_name(phong, "light_color")["default"] == json{0.9, 0.9, 0.9});
    CHECK(find_by_name(phong, "specular_color")["default"] == json{1, 1, 1});
    CHECK(find_by_name(phong, "specular_power")["default"] == 32);

    const json point_light = reflect_uniforms("point_light");
    std::string layout;
    for (const json& member : point_light["members"])
        layout += fmt::format("{} {}, ", member["name"].get<std::string>(), member["offset"].get<int>());
    CHECK(layout ==
          "normalMatrix 0, worldViewProjection 48, world 112, color 176, lightWorldPosition 192, viewWorldPosition "
          "208, shininess 220, ");
    CHECK(point_light["size"] == 224);
    CHECK(point_light["members"][6]["default"] == 30);
}

#include <algorithm>

#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

// A program named `a`. Each stage has its declarations on line 2.
struct ProgramFixture : Sandbox {
    ProgramFixture(std::string_view vertex, std::string_view fragment, std::string_view expression = "0") {
        write("a.vert", fmt::format("#version 450\n{}\nvoid main() {{ gl_Position = vec4(0); }}\n", vertex));
        write("a.frag",
              fmt::format(
                  "#version 450\n{}\nlayout(location = 0) out vec4 result;\nvoid main() {{ result = vec4({}); }}\n",
                  fragment, expression));
    }

    json build_reflection() const {
        build();
        return read_json("out/reflection/a.json");
    }
};

}  // namespace

TEST_CASE("a missing or mistyped varying is an error at the input, with a note at the output") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/varying-mismatch");
    const auto link_fragment = [&](std::string_view fragment) {
        sandbox.write("m.material.json", fmt::format(R"({{"vertex": "in.vert", "fragment": "{}.frag"}})", fragment));
        return sandbox.run_lampc("build m.material.json -t glsl,essl -o out");
    };
    CHECK(link_fragment("missing").get_diagnostic_lines() ==
          "missing.frag:2:30: error: input 'uv' is at location 3, where the vertex stage has no output "
          "[varying-missing]\n");
    CHECK(link_fragment("retyped").standard_error ==
          "retyped.frag:2:30: error: input 'normal' is vec4, but the vertex stage writes vec3 at location 0 "
          "[varying-type]\n"
          "    2 | layout(location = 0) in vec4 normal;\n"
          "      |                              ^~~~~~\n"
          "in.vert:3:31: note: 'v_normal' is declared here\n"
          "    3 | layout(location = 0) out vec3 v_normal;\n"
          "      |                               ^~~~~~~~\n");
    CHECK_HAS(link_fragment("retyped_same_name").get_diagnostic_lines(),
              "input 'v_normal' is vec4, but the vertex stage writes vec3");
    CHECK(link_fragment("renamed").exit_code == 0);
    CHECK_HAS(sandbox.read("out/essl/m.vert.glsl"), "out vec3 varying_0;");
    CHECK_HAS(sandbox.read("out/essl/m.frag.glsl"), "in vec3 varying_0;");
}

TEST_CASE("varyings without locations are matched by name, in any order") {
    const ProgramFixture sandbox("out vec2 uv; out mat2 rotation; out vec3 normal;",
                                 "in vec3 normal; layout(location = 5) in vec2 uv; in float unread;", "normal, uv.x");
    sandbox.build();
    for (const char* stage : {"vert", "frag"}) {
        const std::string disassembly = sandbox.run_checked(fmt::format("spirv-dis out/spirv/a.{}.spv", stage));
        CHECK_HAS(disassembly, "OpDecorate %uv Location 5");
        CHECK_HAS(disassembly, "OpDecorate %normal Location 2");
        CHECK_LACKS(disassembly, "unread");
    }
    CHECK(ProgramFixture("out vec3 normal;", "in vec3 nromal;", "nromal, 1").check() ==
          "a.frag:2:9: error: the vertex stage has no output 'nromal'; did you mean 'normal'? [varying-missing]\n");
}

TEST_CASE("blocks conflict only where overlapping bytes differ in type") {
    const json merged =
        ProgramFixture("layout(binding = 0) uniform U { mat4 m; vec4 list[2]; } u;",
                       "layout(binding = 0) uniform Other { layout(offset = 64) vec4 list[4]; float last; } u;",
                       "u.last")
            .build_reflection()["blocks"];
    REQUIRE(merged.size() == 1);
    CHECK(merged[0]["size"] == 144);
    CHECK(find_by_name(merged[0]["members"], "list")["count"] == 4);
    CHECK(find_by_name(merged[0]["members"], "last")["offset"] == 128);

    CHECK(ProgramFixture("uniform U { mat4 m; vec4 tint; };", "uniform U { vec4 tint; };").check() ==
          "a.frag:2:18: error: block 'U' has vec4 'tint' at byte 0 here, but mat4 'm' at byte 0 in the vertex stage "
          "[block-mismatch]\n");
    CHECK_HAS(ProgramFixture("struct S { float a; int b; }; uniform U { S s[2]; };",
                             "struct S { float a; float b; }; uniform U { S s[2]; };")
                  .check(),
              "2:27: error: block 'U' has float 's[0].b' at byte 4 here, but int 's[0].b' at byte 4");
    CHECK_HAS(ProgramFixture("uniform U { mat4 view; mat4 proj; };", "uniform U { mat4 proj; mat4 view; };").check(),
              "warning: 'proj' is at byte 0 here, but at byte 64 of the same block in the vertex stage [member-moved]");
}

TEST_CASE("blocks with the same name and different bindings get distinct labels") {
    const ProgramFixture sandbox("layout(binding = 0) uniform UBO { mat4 m; } scene;",
                                 "layout(binding = 1) uniform UBO { vec4 tint; } surface;", "surface.tint");
    const json blocks = sandbox.build_reflection()["blocks"];
    CHECK(blocks[0]["id"] == "UBO_scene");
    CHECK(blocks[1]["id"] == "UBO_surface");
    CHECK_HAS(sandbox.read("out/glsl/a.frag.glsl"), "uniform UBO_surface");
    CHECK_HAS(sandbox.read("out/include/a.h"), "sizeof(a_UBO_surface) == 16");
}

TEST_CASE("loose uniforms of all stages share one block") {
    const json blocks =
        ProgramFixture("uniform vec3 offset; uniform float time;",
                       "uniform vec2 scale = vec2(2); uniform float time = 1.5; uniform mat3 m;", "scale, time, 0")
            .build_reflection()["blocks"];
    REQUIRE(blocks.size() == 1);
    CHECK(blocks[0]["members"] == json::parse(R"([{"name": "offset", "type": "vec3", "offset": 0},
        {"name": "time", "type": "float", "offset": 12, "default": 1.5}, {"name": "scale", "type": "vec2", "offset": 16, "default": [2, 2]},
        {"name": "m", "type": "mat3", "offset": 32, "matrix_stride": 16}])"));
    CHECK_HAS(ProgramFixture("uniform vec3 a;", "uniform vec4 a;").check(),
              "uniform 'a' is vec4 here, but vec3 in the vertex stage [block-mismatch]");
    CHECK_HAS(ProgramFixture("uniform int a = 1;", "uniform int a = 2;").check(),
              "uniform 'a' has a different initializer in the vertex stage [default-mismatch]");
}

TEST_CASE("explicit bindings are preserved, and slots are unique on every target") {
    const json reflection =
        ProgramFixture(
            "uniform Auto { vec4 v; }; layout(set = 1, binding = 0) uniform Late { vec4 w; };"
            "layout(push_constant) uniform Push { vec4 p; };",
            "layout(binding = 0) uniform Early { vec4 e; }; layout(binding = 1) uniform sampler2D many[3];"
            "layout(binding = 2) uniform sampler2D one; layout(binding = 40) uniform Far { vec4 f; };")
            .build_reflection();
    const auto get_slots = [&](const char* list, const char* name) {
        return find_by_name(reflection[list], name)["slots"];
    };
    CHECK(get_slots("blocks", "Late")["spirv"] == json{{"set", 1}, {"binding", 0}});
    CHECK(get_slots("blocks", "Far")["spirv"]["binding"] == 40);
    CHECK(get_slots("blocks", "Auto")["spirv"]["binding"] == 3);
    CHECK(!get_slots("blocks", "Push").contains("spirv"));
    for (const char* target : {"glsl", "hlsl", "msl"}) {
        std::vector<int> buffers;
        for (const json& block : reflection["blocks"]) buffers.push_back(block["slots"][target]["slot"]);
        std::sort(buffers.begin(), buffers.end());
        CHECK(buffers == std::vector{0, 1, 2, 3, 4});
        CHECK(get_slots("blocks", "Early")[target]["slot"] == 0);
        CHECK(get_slots("textures", "many")[target]["slot"] == 1);
        CHECK(get_slots("textures", "one")[target]["slot"] == 0);
    }
}

TEST_CASE("two resources at one binding are an error only for Vulkan") {
    const ProgramFixture sandbox(
        "", "layout(binding = 0) uniform U { vec2 uv; }; layout(binding = 0) uniform sampler2D t;", "texture(t, uv)");
    CHECK_HAS(sandbox.check(),
              "'t' and 'U' are both at set 0, binding 0; in Vulkan, all resource types share one binding range "
              "[binding-conflict]");
    CHECK(sandbox.check("-t glsl,hlsl,msl").empty());
    CHECK_HAS(ProgramFixture("uniform sampler2D t;", "uniform samplerCube t;").check(),
              "'t' is samplerCube here, but sampler2D in the vertex stage");
}

TEST_CASE("a pinned name has the same slot in every program, and its binding is reserved") {
    const ProgramFixture sandbox("uniform First { vec4 a; };", "#include <lampc/lighting.glsl>");
    sandbox.write("lampc.json", R"({"bindings": {"LightBuffer": {"set": 2, "binding": 1, "slot": 5}, "Absent": 0}})");
    const json blocks = sandbox.build_reflection()["blocks"];
    CHECK(find_by_name(blocks, "LightBuffer")["slots"]["spirv"] == json{{"set", 2}, {"binding", 1}});
    CHECK(find_by_name(blocks, "LightBuffer")["slots"]["hlsl"]["register"] == "b5");
    CHECK(find_by_name(blocks, "First")["slots"]["spirv"]["binding"] == 1);

    sandbox.write("b.frag", "#version 450\nlayout(binding = 4) uniform Absent { vec4 a; };\nvoid main() {}");
    CHECK_HAS(sandbox.check("b.frag"),
              "'Absent' is at set 0, binding 4 here, but 'bindings' in the project file assigns it set 0, binding 0");
}

TEST_CASE("exceeding a target's limit is an error") {
    const ProgramFixture sandbox("", "uniform sampler2D many[17];", "texture(many[16], vec2(0))");
    CHECK(sandbox.check() ==
          "a.frag:2:19: error: 'many' needs s register 16, but the maximum on hlsl is 15 [target-limit]\n"
          "a.frag:2:19: error: 'many' needs sampler index 16, but the maximum on msl is 15 [target-limit]\n"
          "a.frag:2:19: error: including 'many', the fragment stage uses 17 textures, but glsl guarantees only 16 "
          "[target-limit]\n");
    CHECK(sandbox.check("-t spirv,hlsl51").empty());
}

TEST_CASE("an unused texture keeps its slot in every variant and at every optimization level") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/unused-resource");
    for (const char* options : {"", "-O0"}) {
        sandbox.build(options);
        const json textures = sandbox.read_json("out/reflection/in.json")["textures"];
        CHECK(find_by_name(textures, "detail")["active"] == false);
        CHECK(find_by_name(textures, "albedo")["active"] == true);
        CHECK_HAS(sandbox.read("out/msl/in.frag.metal"), "albedo [[texture(1)]]");
        CHECK_HAS(sandbox.read("out/hlsl/in.frag.hlsl"), "albedo : register(t1)");
        CHECK_HAS(sandbox.read("out/include/in.h"), "#define in_detail_msl_slot 0");
    }
}

TEST_CASE("geometry and tessellation stages link for SPIR-V and GL, and other targets reject them") {
    const ProgramFixture sandbox("out Data { vec3 normal; } data;", "in vec3 lighting;", "lighting, 1");
    sandbox.write(
        "a.tesc",
        "#version 410\nlayout(vertices = 3) out;\nin Data { vec3 normal; } data[]; out vec3 n[]; patch out float p;\n"
        "void main() { n[gl_InvocationID] = data[gl_InvocationID].normal; p = 1.0; gl_TessLevelOuter[0] = 1.0; }");
    sandbox.write(
        "a.tese",
        "#version 410\nlayout(triangles) in;\nin vec3 n[]; patch in float p; out vec3 m;\nvoid main() { m = n[0] "
        "* p; gl_Position = vec4(0); }");
    sandbox.write(
        "a.geom",
        "#version 330\nlayout(triangles) in; layout(points, max_vertices = 1) out;\nin vec3 m[]; out vec3 lighting;\n"
        "void main() { lighting = m[0]; gl_Position = gl_in[0].gl_Position; EmitVertex(); }");
    sandbox.build("-t spirv,glsl,essl");
    const json targets = sandbox.read_json("out/reflection/a.json")["targets"];
    CHECK(targets["glsl"]["version"] == 400);
    CHECK(targets["essl"]["version"] == 320);
    CHECK(targets["spirv"]["stages"].size() == 5);
    CHECK_HAS(sandbox.check(), "a.geom:4:6: error: hlsl and msl cannot express a geometry stage");
}

TEST_CASE("an inferred pair that fails to link is built separately if its directory has an unpaired stage") {
    const ProgramFixture sandbox("layout(location = 0) out vec3 a;", "layout(location = 1) in vec4 b;", "b");
    CHECK_HAS(sandbox.check("-t spirv"), "error: input 'b' is at location 1");
    sandbox.write("middle.geom",
                  "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {}");
    const CommandResult result = sandbox.run_lampc("build -t spirv -o out");
    CHECK(result.exit_code == 0);
    CHECK_HAS(
        result.standard_error,
        "assuming that 'middle.geom' runs between these stages, so they are built without linking [stages-apart]");
    CHECK(sandbox.list_files("out/spirv") == "a.frag.spv a.vert.spv middle.geom.spv ");
}

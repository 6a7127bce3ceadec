#include <string>
#include <vector>

#include "support/linked_project.h"

using namespace lampc;
using namespace test;

namespace {

// Returns "NAME@LOCATION" for each variable, separated by spaces.
std::string format_locations(const std::vector<StageVariable>& variables) {
    std::string text;
    for (const StageVariable& variable : variables)
        text += fmt::format("{}{}@{}", text.empty() ? "" : " ", variable.name, variable.location.value());
    return text;
}

}  // namespace

TEST_CASE("a varying without a location gets the lowest free range") {
    LinkedProject project;
    project.write_stage("vert",
                        "out mat3 basis; layout(location = 2) out vec4 color; out vec2 uv; out float depth[2];");
    project.write_stage("frag", "in vec2 uv; in mat3 basis;");
    const LinkedProgram& program = project.link_program();
    // `basis` needs three locations, and only two are free below `color`. After `uv`, only one is free there.
    CHECK(format_locations(program.stages[0].outputs) == "basis@3 color@2 uv@0 depth@6");
    CHECK(format_locations(program.stages[1].inputs) == "basis@3 color@2 uv@0 depth@6");
    CHECK(get_by_name(program.stages[1].inputs, "uv").id != 0);
    CHECK(get_by_name(program.stages[1].inputs, "color").id == 0);
}

TEST_CASE("varyings with explicit locations match by location and share a GL name") {
    LinkedProject project;
    project.write_stage("vert", "layout(location = 4) out vec2 a; layout(location = 4, component = 2) out vec2 b;");
    project.write_stage("frag", "layout(location = 4, component = 2) in vec2 a;");
    const LinkedProgram& program = project.link_program();
    CHECK(program.stages[0].outputs.at(0).gl_name == "varying_4");
    CHECK(program.stages[0].outputs.at(1).gl_name == "varying_4_2");
    CHECK(program.stages[1].inputs.at(0).id == 0);
    CHECK(program.stages[1].inputs.at(1).id != 0);
    CHECK(program.stages[1].inputs.at(1).gl_name == "varying_4_2");
}

TEST_CASE("an output adopts the explicit location of its input only if that location is free") {
    LinkedProject project;
    project.write_stage("vert", "out vec4 a; out vec4 b; layout(location = 2) out mat2 m;");
    project.write_stage("frag", "layout(location = 7) in vec4 a; layout(location = 3) in vec4 b;");
    CHECK(format_locations(project.link_program().stages[0].outputs) == "a@7 b@0 m@2");
}

TEST_CASE("both sides of a varying get the same interpolation") {
    LinkedProject project;
    project.write_stage("vert", "flat out vec4 a; out vec4 b; out int unread;");
    project.write_stage("frag", "in vec4 a; noperspective in vec4 b;");
    const LinkedProgram& program = project.link_program();
    for (const auto* variables : {&program.stages[0].outputs, &program.stages[1].inputs}) {
        CHECK(get_by_name(*variables, "a").interpolation.at(0).flat);
        CHECK(get_by_name(*variables, "b").interpolation.at(0).no_perspective);
        CHECK(!get_by_name(*variables, "b").interpolation.at(0).flat);
        CHECK(get_by_name(*variables, "unread").interpolation.at(0).flat);
    }
}

TEST_CASE("an input without an output is an error only if it is read") {
    LinkedProject project;
    project.write_stage("vert", "out vec4 color;");
    project.write_stage("frag", "in vec4 colr; out vec4 result;");
    CHECK(project.link_program().stages[1].dropped_inputs.size() == 1);
    project.write_stage("frag", "in vec4 colr; out vec4 result;", "result = colr;");
    CHECK(project.get_diagnostics() ==
          "a.frag:2:9: error: the vertex stage has no output 'colr'; did you mean 'color'? [varying-missing]\n");
    project.write_stage("frag", "in vec3 color;");
    CHECK(project.get_diagnostics() ==
          "a.frag:2:9: error: input 'color' is vec3, but the vertex stage writes vec4 [varying-type]\n");
}

TEST_CASE("a vertex input has the same location in every variant") {
    LinkedProject project;
    project.write_stage("vert", "#if SKINNED\nin mat2 weights;\n#endif\nin vec4 position; in vec2 uv;");
    project.write_file("a.material.json", R"({"vertex": "a.vert", "variants": {"SKINNED": [0, 1]}})");
    const std::vector<LinkedProgram>& variants = project.link_variants();
    CHECK(format_locations(variants.at(0).stages[0].inputs) == "position@0 uv@1");
    CHECK(format_locations(variants.at(1).stages[0].inputs) == "weights@2 position@0 uv@1");
}

TEST_CASE("resources match by explicit binding, and otherwise by name") {
    LinkedProject project;
    project.write_stage("vert", "layout(binding = 3) uniform A { vec4 v; }; uniform sampler2D height;",
                        "gl_Position = v;");
    project.write_stage(
        "frag", "uniform sampler2D albedo; uniform sampler2D height; layout(binding = 3) uniform B { vec4 w; };");
    const LinkedProgram& program = project.link_program();
    REQUIRE(program.resources.size() == 3);
    CHECK(program.stages[0].resource_indices == std::vector<size_t>{0, 1});
    CHECK(program.stages[1].resource_indices == std::vector<size_t>{2, 1, 0});
    CHECK(program.resources[0].stages.get_count() == 2);
    CHECK(program.resources[0].active_stages.has(Stage::Vertex));
    CHECK(!program.resources[0].active_stages.has(Stage::Fragment));
}

TEST_CASE("the declarations of a block merge by offset") {
    LinkedProject project;
    project.write_stage("vert", "uniform U { mat4 m; layout(offset = 96) float last; };");
    project.write_stage("frag", "uniform U { layout(offset = 64) vec4 tint; };");
    const LinkedResource& disjoint = project.link_program().resources.at(0);
    CHECK(format_offsets(disjoint.layout) == "m@0 tint@64 last@96");
    CHECK(disjoint.get_block_size() == 112);
    CHECK(disjoint.has_common_layout);

    project.write_stage("vert", "uniform U { vec4 a; vec4 b; };");
    project.write_stage("frag", "uniform U { vec4 all[3]; };");
    const LinkedResource& covered = project.link_program().resources.at(0);
    CHECK(format_offsets(covered.layout) == "all@0");
    CHECK(!covered.has_common_layout);
}

TEST_CASE("a block conflict is reported at the first overlapping element with a different type") {
    LinkedProject project;
    project.write_stage("vert", "uniform U { vec4 a[4]; };");
    project.write_stage("frag", "uniform U { vec4 a; vec4 b; ivec4 c; ivec4 d; };");
    CHECK(project.get_diagnostics() ==
          "a.frag:2:35: error: block 'U' has ivec4 'c' at byte 32 here, but vec4 'a[2]' at byte 32 in the vertex stage "
          "[block-mismatch]\n");
}

TEST_CASE("loose uniforms merge by name, and new ones are appended at std140 offsets") {
    LinkedProject project;
    project.write_stage("vert", "uniform float time; uniform float weights[2];");
    project.write_stage("frag", "uniform float alpha; uniform vec3 tint; uniform float time = 2.5; uniform int mode;");
    const LinkedResource& block = project.link_program().resources.at(0);
    CHECK(block.is_loose);
    CHECK(format_offsets(block.layout) == "time@0 weights@16 alpha@48 tint@64 mode@76");
    CHECK(block.layout.members[0].default_value == std::vector{2.5});
}

TEST_CASE("each used combination of a separate texture and sampler becomes one pair") {
    LinkedProject project;
    project.write_stage("frag", "uniform texture2D t; uniform sampler s; uniform sampler unused; out vec4 result;",
                        "result = texture(sampler2D(t, s), vec2(0)) + texture(sampler2D(t, s), vec2(1));");
    const LinkedProgram& program = project.link_program();
    REQUIRE(program.resources.size() == 4);
    CHECK(program.resources[3].name == "t_s");
    CHECK((program.resources[3].pair == TexturePair{0, 1}));
}

TEST_CASE("specialization constants are sorted by ID, and a shared one must have one type") {
    LinkedProject project;
    project.write_stage("vert", "layout(constant_id = 5) const int b = 1;", "gl_Position = vec4(b);");
    project.write_stage(
        "frag",
        "layout(constant_id = 5) const int b = 1; layout(constant_id = 2) const float a = 0.5; out vec4 result;",
        "result = vec4(a, b, 0, 0);");
    const LinkedProgram& program = project.link_program();
    REQUIRE(program.spec_constants.size() == 2);
    CHECK(program.spec_constants[0].name == "a");
    CHECK(program.spec_constants[1].name == "b");
    project.write_stage("frag", "layout(constant_id = 5) const uint b = 1; out vec4 result;", "result = vec4(b);");
    CHECK(
        project.get_diagnostics() ==
        "a.frag:2:36: error: specialization constant 5 is uint here, but int in the vertex stage [binding-conflict]\n");
}

TEST_CASE("resource accesses are traced through function parameters") {
    LinkedProject project;
    project.write_stage("comp",
                        "layout(r32i) uniform iimage2D source, target, counters[2];"
                        "uniform texture2D depth, color; uniform samplerShadow comparison;"
                        "float compare(texture2D t) { return textureLod(sampler2DShadow(t, comparison), vec3(0), 0); }",
                        "imageStore(target, ivec2(0), imageLoad(source, ivec2(compare(depth))));"
                        "imageAtomicAdd(counters[1], ivec2(0), 1);");
    const std::vector<LinkedResource>& resources = project.link_program().resources;
    CHECK(get_by_name(resources, "source").use.reads);
    CHECK(!get_by_name(resources, "source").use.writes);
    CHECK(get_by_name(resources, "target").use.writes);
    CHECK(!get_by_name(resources, "target").use.reads);
    CHECK(!get_by_name(resources, "target").atomic);
    CHECK(get_by_name(resources, "counters").atomic);
    CHECK(get_by_name(resources, "depth").use.compares);
    CHECK(get_by_name(resources, "comparison").use.compares);
    CHECK(!get_by_name(resources, "color").use.compares);
}

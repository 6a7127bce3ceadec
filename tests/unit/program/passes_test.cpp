#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/validator.h"
#include "program/declarations.h"
#include "program/linked_module.h"
#include "program/lint/lints.h"
#include "program/packing.h"
#include "program/replace_struct_members.h"
#include "program/spirv_types.h"
#include "support/linked_project.h"

using namespace lampc;
using namespace test;
using spirv::Id;
using spirv::Instruction;
using spirv::Module;

namespace {

// Returns 0 if no global has that name.
Id find_global(const Module& module, std::string_view name) {
    for (const Instruction& global : module.get_globals()) {
        if (module.get_name(global.id) == name) return global.id;
    }
    return 0;
}

// Returns the operands of each instruction with the opcode `op`, in layout order.
std::vector<spirv::Words> collect_operands(const Module& module, spv::Op op) {
    std::vector<spirv::Words> operands;
    for (const Instruction& instruction : module.get_instructions()) {
        if (instruction.op == op) operands.push_back(instruction.operands);
    }
    return operands;
}

// Returns the first index of each access chain.
std::vector<uint32_t> collect_member_indices(const Module& module) {
    std::vector<uint32_t> indices;
    for (const spirv::Words& operands : collect_operands(module, spv::OpAccessChain))
        indices.push_back(module.get_constant_int(operands[1]).value());
    return indices;
}

TypeLayout read_layout(const Module& module, Id type) {
    return TypeReader(module, Stage::Fragment).read_type(type, nullptr);
}

std::string get_validation_error(const Module& module) {
    return spirv::find_validation_error(module.assemble(), false).value_or("");
}

Module link_last_stage(LinkedProject& project) {
    const LinkedProgram& program = project.link_program();
    return create_linked_module(program, program.stages.back());
}

}  // namespace

TEST_CASE("extract_defaults moves the initializers of loose uniforms from the module to the interface") {
    LinkedProject project;
    project.write_stage("frag", "uniform mat2 m = mat2(1, 2, 3, 4); uniform ivec2 v = ivec2(-5, 6); uniform float f;");
    const CompiledStage& stage = *project.link_program().stages[0].compiled;
    const std::vector<Member>& members = stage.interface.resources.at(0).resource.layout.members;
    CHECK(get_by_name(members, "m").default_value == std::vector<double>{1, 2, 3, 4});
    CHECK(get_by_name(members, "v").default_value == std::vector<double>{-5, 6});
    CHECK(get_by_name(members, "f").default_value.empty());
    const Module module(stage.module);
    CHECK(find_global(module, fmt::format("{}m", default_value_prefix)) == 0);
    CHECK(collect_operands(module, spv::OpStore).empty());
}

TEST_CASE("apply_linked_resources decorates descriptors with their set and binding") {
    LinkedProject project;
    project.write_stage("vert", "uniform sampler2D first;");
    project.write_stage("frag",
                        "uniform sampler2D second; layout(set = 3) uniform sampler2D third; layout(push_constant) "
                        "uniform P { vec4 v; } push;");
    const Module module = link_last_stage(project);
    CHECK(module.find_decoration(find_global(module, "second"), spv::DecorationDescriptorSet) == 0U);
    CHECK(module.find_decoration(find_global(module, "second"), spv::DecorationBinding) == 1U);
    CHECK(module.find_decoration(find_global(module, "third"), spv::DecorationDescriptorSet) == 3U);
    CHECK(!module.find_decoration(find_global(module, "push"), spv::DecorationBinding));
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("apply_linked_resources writes the merged block of loose uniforms to each stage") {
    LinkedProject project;
    project.write_stage("vert", "uniform mat3 basis; uniform float time;");
    project.write_stage("frag", "uniform vec2 scale; uniform float time; out vec4 result;",
                        "result = vec4(scale, time, 1);");
    const Module module = link_last_stage(project);
    CHECK(format_offsets(read_layout(module, find_global(module, "Uniforms"))) == "basis@0 time@48 scale@56");
    CHECK(collect_member_indices(module) == std::vector<uint32_t>{2, 1});
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("apply_linked_resources removes reduced precision only from resources that stages share") {
    LinkedProject project;
    project.write_stage("vert", "uniform mediump sampler2D common_texture;");
    project.write_stage("frag", "uniform mediump sampler2D common_texture, fragment_texture;");
    const Module module = link_last_stage(project);
    CHECK(!module.find_decoration(find_global(module, "common_texture"), spv::DecorationRelaxedPrecision));
    CHECK(module.find_decoration(find_global(module, "fragment_texture"), spv::DecorationRelaxedPrecision));
}

TEST_CASE("apply_linked_variables writes locations and interpolation, and removes dropped inputs") {
    LinkedProject project;
    project.write_stage("vert", "out mat2 basis; sample out vec4 color;");
    project.write_stage("frag", "in vec4 color; in vec4 unmatched; out vec4 result;", "result = color;");
    const Module module = link_last_stage(project);
    CHECK(module.find_decoration(find_global(module, "color"), spv::DecorationLocation) == 2U);
    CHECK(module.find_decoration(find_global(module, "color"), spv::DecorationSample));
    CHECK(module.has_capability(spv::CapabilitySampleRateShading));
    CHECK(find_global(module, "unmatched") == 0);
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("replace_struct_members renumbers access chains and array lengths") {
    LinkedProject project;
    project.write_stage("comp", "buffer B { int count; layout(offset = 32) vec4 items[]; };",
                        "count = items.length(); items[0] = vec4(1);");
    Module module = link_last_stage(project);
    const Id block = find_global(module, "B");
    replace_struct_members(module, block, insert_padding(read_layout(module, block), Packing::Std430), MatchBy::Offset);
    CHECK(format_offsets(read_layout(module, block)) ==
          "count@0 lampc_pad4@4 lampc_pad8@8 lampc_pad12@12 lampc_pad16@16 items@32");
    CHECK(collect_member_indices(module) == std::vector<uint32_t>{0, 5});
    CHECK(collect_operands(module, spv::OpArrayLength).at(0).at(1) == 5);
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("replace_struct_members renumbers extractions from a nested struct") {
    LinkedProject project;
    project.write_stage("comp", "struct S { float a; vec4 b; }; buffer B { S s; float f; };",
                        "S copy = s; copy.a = f; s = S(f, copy.b);");
    Module module = link_last_stage(project);
    const Id structure = module[find_global(module, "B")][0];
    replace_struct_members(module, structure, insert_padding(read_layout(module, structure), Packing::ConstantBuffer),
                           MatchBy::Offset);
    CHECK(format_offsets(read_layout(module, structure)) == "a@0 lampc_pad4@4 lampc_pad8@8 lampc_pad12@12 b@16");
    // The first two extractions read `a` and `b` of the buffer's struct into `copy`.
    CHECK(collect_operands(module, spv::OpCompositeExtract).at(0).at(1) == 0);
    CHECK(collect_operands(module, spv::OpCompositeExtract).at(1).at(1) == 4);
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("replace_struct_members reorders constructor operands, and initializes added members to zero") {
    LinkedProject project;
    project.write_stage("frag", "struct S { float a; vec4 b; }; in float f; in vec4 v; out vec4 result;",
                        "S s = S(f, v); result = s.b * s.a;");
    Module module = link_last_stage(project);
    const Id structure = find_global(module, "S");
    const spirv::Words old_operands = collect_operands(module, spv::OpCompositeConstruct).at(0);
    const TypeLayout layout{.scalar = Scalar::Struct,
                            .members = {{"b", {.rows = 4}, 0}, {"added", {.rows = 2}, 16}, {"a", {}, 24}}};
    replace_struct_members(module, structure, layout, MatchBy::Name);

    const spirv::Words operands = collect_operands(module, spv::OpCompositeConstruct).at(0);
    REQUIRE(operands.size() == 3);
    CHECK(operands[0] == old_operands.at(1));
    CHECK(module[operands[1]].op == spv::OpConstantNull);
    CHECK(read_layout(module, module[operands[1]].type).get_name() == "vec2");
    CHECK(operands[2] == old_operands.at(0));
    CHECK(collect_member_indices(module) == std::vector<uint32_t>{0, 2});
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("the block-padding lint reports the smaller member order") {
    LinkedProject project;
    project.write_file("lampc.json", R"({"warnings": {"block-padding": "on"}})");
    project.write_stage("frag", "uniform U { float a; vec3 b; vec4 c; };");
    CHECK(
        project.get_diagnostics() ==
        "a.frag:2:9: warning: 'U' is 48 bytes, but would be 32 bytes with the member order c, b, a [block-padding]\n");
    project.write_stage("frag", "uniform U { vec3 b; float a; vec4 c; };");
    CHECK(project.get_diagnostics() == "");
}

// Appendix A of the GLSL ES 1.00 specification lists the loop forms that WebGL 1 accepts.
TEST_CASE("the webgl-loop lint accepts only loops with a constant start, bound and step") {
    const auto count_warnings = [](std::string_view loop) {
        LinkedProject project;
        project.write_stage("frag", "uniform int n; out vec4 result;", loop);
        const Material material{.requires_webgl1_loops = true};
        const Project settings{.targets = {{Language::Essl, 100}}};
        Diagnostics diagnostics;
        check_webgl_loops({project.link_program(), material, settings}, diagnostics);
        return diagnostics.get_entries().size();
    };
    CHECK(count_warnings("for (int i = 0; i < 4; ++i) for (int j = 8; j > 0; j -= 2) result += i * j;") == 0);
    CHECK(count_warnings("for (int i = n; i < 4; ++i) result += i;") == 1);
    CHECK(count_warnings("for (int i = 0; i < n; ++i) result += i;") == 1);
    CHECK(count_warnings("for (int i = 0; i < 4; i += n) result += i;") == 1);
    CHECK(count_warnings("for (int i = 0; i < 4; ++i) if (n > 0) ++i;") == 1);
    CHECK(count_warnings("while (result.x < 1) do result += 1; while (result.y < 1);") == 2);
}

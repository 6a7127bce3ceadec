#include "compiler/compiler.h"

#include <memory>
#include <string>

#include <doctest/doctest.h>

#include "driver/build_session.h"
#include "support/memory_project.h"

namespace {

using namespace lampc;
using test::format_headlines;
using test::MemoryProject;

constexpr const char* vertex_shader = "#version 450\nvoid main() { gl_Position = vec4(0); }\n";
constexpr const char* fragment_shader = R"(#version 450
#include "color.glsl"
layout(location = 0) out vec4 color;
void main() { color = vec4(LEVEL); }
)";

std::string format_paths(const OutputSet& result) {
    std::string text;
    for (const Output& output : result.outputs) text += output.path + ' ';
    return text;
}

TEST_CASE("Compiler compiles a material that was constructed in memory") {
    MemoryFileSystem file_system;
    file_system.write_file("/p/a.vert", vertex_shader);
    ThreadPool pool(1);
    Compiler compiler(file_system, pool, {.working_directory = "/p"});
    ProjectSettings settings;
    settings.project.targets = {{Language::Spirv}};
    MaterialInput input{"a", {"/p/a.vert"}, std::make_shared<ProjectSettings>(settings)};
    input.material.stages = {{Stage::Vertex, "/p/a.vert"}};

    const CompiledMaterial result = compiler.compile(input, OutputMode::Files);
    CHECK(format_headlines(result.diagnostics) == "");
    CHECK(format_paths(result) == "include/a.h reflection/a.json spirv/a.vert.spv ");
    // The SPIR-V magic number 0x07230203, little-endian.
    CHECK(test::get_output(result, "spirv/a.vert.spv").starts_with("\x03\x02\x23\x07"));
    CHECK_FALSE(result.program.has_value());
}

TEST_CASE("the output mode selects the outputs") {
    MemoryProject project({{"a.vert", vertex_shader}, {"a.frag", fragment_shader}, {"color.glsl", "#define LEVEL 1"}});
    const std::string all_paths = "include/a.h reflection/a.json glsl/a.vert.glsl glsl/a.frag.glsl ";

    const CompiledMaterial files = project.compile("glsl");
    REQUIRE(format_paths(files) == all_paths);
    CHECK(files.outputs.back().source_index == 1);
    const CompiledMaterial checked = project.compile("glsl", OutputMode::DiagnosticsOnly);
    REQUIRE(format_paths(checked) == all_paths);
    CHECK_FALSE(checked.outputs.front().content.has_value());
    CHECK(format_paths(project.compile("glsl", OutputMode::Headers)) == "include/a.h ");
    CHECK(format_paths(project.compile("glsl", OutputMode::Reflection)) == "reflection/a.json ");
    CHECK(format_paths(project.compile("glsl", OutputMode::Preview)) == "");
}

TEST_CASE("an error is located in its file and suppresses all outputs") {
    MemoryProject project({{"a.vert", vertex_shader}, {"a.frag", fragment_shader}, {"color.glsl", "\n#error stop\n"}});
    const CompiledMaterial result = project.compile();
    REQUIRE(result.diagnostics.get_error_count() == 1);
    CHECK(result.diagnostics.get_entries().front().location.file == "color.glsl");
    CHECK(result.diagnostics.get_entries().front().location.line == 2);
    CHECK(result.outputs.empty());
    CHECK_FALSE(result.program.has_value());
}

TEST_CASE("defines from the command line override the material, which overrides the project") {
    MemoryProject project({{"a.comp", R"(#version 450
                                         layout(local_size_x = X, local_size_y = Y, local_size_z = Z) in;
                                         void main() {})"},
                           {"lampc.json", R"({"defines": {"X": 2, "Y": 2, "Z": 2}})"},
                           {"m.material.json", R"({"compute": "a.comp", "defines": {"Y": 3, "Z": 3}})"}});
    project.options.defines["Z"].value = "4";
    const CompiledMaterial result = project.compile();
    REQUIRE_MESSAGE(result.program.has_value(), format_headlines(result.diagnostics));
    const auto& size = result.program->variants[0].stages[0].compiled->interface.workgroup_size;
    CHECK(size[0] == 2);
    CHECK(size[1] == 3);
    CHECK(size[2] == 4);
}

TEST_CASE("an effect file produces one program per pass") {
    MemoryProject project;
    project.write_file("a.fx", R"(
        float4 VS(float4 position : POSITION) : POSITION { return position; }
        float4 PS() : COLOR { return 1; }
        technique T {
            pass A { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(); }
            pass B { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(); }
        })");
    const CompiledMaterial result = project.compile();
    REQUIRE_MESSAGE(result.program.has_value(), format_headlines(result.diagnostics));
    REQUIRE(result.program->variants.size() == 2);
    CHECK(result.program->variants[0].variant.name == "T.A");
    CHECK(result.program->variants[1].variant.name == "T.B");
}

TEST_CASE("stages with equal tokens are compiled once") {
    MemoryProject project({{"a.vert", vertex_shader},
                           {"a.frag", fragment_shader},
                           {"color.glsl", ""},
                           {"m.material.json", R"({"vertex": "a.vert", "fragment": "a.frag",
                                                   "variants": {"LEVEL": [0, 1, 2]}})"}});
    const BuildSession session(project.options, OutputMode::Files, project.file_system);
    REQUIRE_MESSAGE(session.has_all_succeeded(), format_headlines(session.collect_diagnostics()));
    // One vertex stage, which does not use LEVEL, and three fragment stages.
    CHECK(session.compiler.get_stage_compiler().compile_statistics.computed_count.load() == 4);
}

TEST_CASE("an overlay replaces an include without changing the underlying file") {
    MemoryProject project({{"a.frag", fragment_shader}, {"color.glsl", "#error saved version"}});
    MemoryFileSystem unsaved_files;
    unsaved_files.write_file("/project/color.glsl", "#define LEVEL 1");
    const OverlayFileSystem overlay(unsaved_files, project.file_system);
    CHECK(BuildSession(project.options, OutputMode::DiagnosticsOnly, overlay).has_all_succeeded());
    CHECK(project.compile().diagnostics.has_errors());
}

}  // namespace

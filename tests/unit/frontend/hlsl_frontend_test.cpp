// The effect front end, through the Frontend interface.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "frontend/frontend.h"
#include "platform/file_system.h"
#include "source/source_manager.h"

namespace lampc {
namespace {

const std::string pixel_pass = "\ntechnique T { pass P { PixelShader = compile ps_3_0 PS(); } }";

struct EffectFixture {
    std::optional<Translation> translate_text(const std::string& text) {
        file_system.write_file(file.path, text);
        return frontend.translate({file, material, project, {}, sources}, diagnostics);
    }

    MemoryFileSystem file_system;
    SourceManager sources{file_system, "/project"};
    StageFile file{Stage::Vertex, "/project/a.FX", {"a.FX"}};
    Material material{.stages = {file}, .declares_programs = true};
    Project project;
    Diagnostics diagnostics;
    const Frontend& frontend = select_frontend(material, file);
};

TEST_CASE_FIXTURE(EffectFixture, "passes share the stages of identical shaders, and each stage compiles") {
    const Translation translation = translate_text(R"(
float4 VS(float4 p : POSITION) : POSITION { return p; }
float4 PS(uniform float level) : COLOR { return level; }
technique T {
    pass A { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(0); }
    pass B { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(1); }
})")
                                        .value();
    CHECK(translation.programs == std::vector<std::vector<size_t>>{{0, 1}, {0, 2}});
    REQUIRE(translation.stages.size() == 3);
    CHECK((translation.stages[1].digest != translation.stages[2].digest));
    for (const StageSource& stage : translation.stages) CHECK(stage.compile().succeeded);
}

TEST_CASE_FIXTURE(EffectFixture, "generated tokens have the location of the effect's code, also in an include") {
    file_system.write_file("/project/b.fxh", "\n\nfloat4 Wave(float x) { return frac(x); }");
    const Translation translation =
        translate_text("#include \"b.fxh\"\nfloat K; float4 PS() : COLOR { return Wave(K); }" + pixel_pass).value();
    const TokenStream& stream = *translation.stages.back().tokens;
    TokenIndex index = 0;
    while (!stream.tokens.at(index).is("fract")) ++index;
    const ResolvedLocation location = stream.resolve_location(index);
    CHECK(location.file == "b.fxh");
    CHECK(location.line == 3);
    CHECK(location.column == 31);
}

TEST_CASE_FIXTURE(EffectFixture, "an effect with an error has no translation") {
    CHECK(!translate_text("float4 PS() : COLOR { return missing; }" + pixel_pass).has_value());
    CHECK(diagnostics.get_error_count() == 1);
}

TEST_CASE_FIXTURE(EffectFixture, "an effect without a technique has no programs and a warning") {
    CHECK(translate_text("float K;").value().programs.empty());
    CHECK(diagnostics.has_code(Code::NoTechnique));
    CHECK(!diagnostics.has_errors());
}

TEST_CASE_FIXTURE(EffectFixture, "input discovery sees an effect's conditional includes but not its comments") {
    const SourceFile header("a.fx", "a.fx", "#if 0\n#include <b.fx>\n#endif\n#include \"c/d.fx\" // technique\n");
    CHECK(frontend.list_includes(header) == std::vector<std::string>{"b.fx", "c/d.fx"});
    CHECK(!frontend.has_entry_points(header));
    CHECK(frontend.has_entry_points(SourceFile("a.fx", "a.fx", "Technique10 T {}")));
}

}  // namespace
}  // namespace lampc

#include "backend/emit.h"

#include <string>
#include <variant>

#include "backend/common/features.h"
#include "backend/common/identifiers.h"
#include "support/pass_fixture.h"

using namespace lampc;
using test::PassFixture;

namespace {

std::variant<Shader, BackendError> emit_shader(const PassFixture& shader, Language language, uint32_t version) {
    const auto stage = std::get<ValidatedStage>(lower_stage(shader.module, false, {}));
    const TargetVersion target{{language}, version};
    return emit_stage({stage, [&] { return shader.module; }, shader.plan, {}}, {&target, 1})[0];
}

FeatureUses find_hazards(const std::string& statements, int workgroup_size = 8) {
    PassFixture shader("layout(local_size_x = " + std::to_string(workgroup_size) +
                           ") in; uniform uint n; buffer B { uint o[]; };\n"
                           "void main() { uint i = gl_LocalInvocationIndex; " +
                           statements + " }",
                       "comp");
    return find_thread_hazards(shader.optimize().module);
}

}  // namespace

TEST_CASE("a pass that invalidates the module is an error that names the pass") {
    PassFixture shader("in vec4 v; out vec4 o; void main() { o = v; }");
    // A float vector has at most 4 components, so declaring this input is invalid.
    StageVariable input = shader.plan.inputs[0];
    input.id = 0;
    input.location = 1;
    input.type.rows = 5;
    shader.plan.inputs.push_back(input);
    const auto error = std::get<BackendError>(emit_shader(shader, Language::Hlsl, 50));
    INFO(error.message);
    CHECK(error.is_internal());
    CHECK(error.message.find("the pass 'add_unused_inputs' produced invalid SPIR-V") != std::string::npos);
}

TEST_CASE("an internal error is reported once, and blames neither the shader nor the target") {
    test::MemoryProject project({{"a.frag", "#version 450\nvoid main() {}"}});
    const CompiledMaterial material = project.compile();
    const auto source = material.program.value().variants[0].stages[0].get_source();
    const BackendError error(spirv::InvalidModuleError("some_pass", "bad id\n%1 = OpNop").what());
    Diagnostics diagnostics;
    report_lowering_error(error, *source, diagnostics);
    report_emit_error(error, {Language::Hlsl}, *source, diagnostics);
    report_emit_error(error, {Language::Msl}, *source, diagnostics);
    diagnostics.sort_and_deduplicate();
    REQUIRE(diagnostics.get_entries().size() == 1);
    CHECK(diagnostics.get_entries()[0].code == Code::InvalidSpirv);
    CHECK(diagnostics.get_entries()[0].message ==
          "internal error: the pass 'some_pass' produced invalid SPIR-V: bad id");
}

TEST_CASE("remove_non_semantic_instructions runs for every target but SPIR-V") {
    const PassFixture shader(
        "#extension GL_EXT_debug_printf : require\nin vec4 v; out vec4 o;\n"
        "void main() { debugPrintfEXT(\"%f\", v.x); o = v; }");
    const auto has_printf = [&](Language language, uint32_t version) {
        return std::get<Shader>(emit_shader(shader, language, version)).code.get_bytes().find("Printf") !=
               std::string::npos;
    };
    CHECK(has_printf(Language::Spirv, 10));
    CHECK_FALSE(has_printf(Language::Glsl, 330));
    CHECK_FALSE(has_printf(Language::Msl, 22));
}

TEST_CASE("lower_stage leaves no fused multiply-add outside precise code") {
    PassFixture shader("in vec4 v; out float o; void main() { o = fma(v.x, v.y, v.z); }");
    const auto stage = std::get<ValidatedStage>(lower_stage(shader.module, false, {}));
    shader.module = spirv::Module(spirv::to_words(stage.words.get_bytes()));
    CHECK(shader.count_calls(GLSLstd450Fma) == 0);
    CHECK(shader.count_instructions(spv::OpFMul) == 1);
}

TEST_CASE("a GL stage receives a block member whose type only the other stage uses") {
    test::MemoryProject project(
        {{"a.vert", "#version 450\nuniform U { vec4 c; double d; }; void main() { gl_Position = vec4(d); }"},
         {"a.frag", "#version 450\nuniform U { vec4 c; }; out vec4 o; void main() { o = c; }"}});
    CHECK(test::get_output(project.compile("glsl"), "glsl/a.frag.glsl").find("double d;") != std::string::npos);
}

TEST_CASE("select_version returns the pinned version, or the lowest that has every feature") {
    const FeatureUses gather = {{Feature::Gather, no_index}};
    CHECK(select_version({Language::Glsl}, {}) == 330);
    CHECK(select_version({Language::Glsl}, gather) == 400);
    CHECK(select_version({Language::Glsl, 330}, gather) == 330);
    CHECK(select_version({Language::Essl}, gather) == 300);
    CHECK(select_version({Language::Essl}, {{Feature::ComputeStage, no_index}}) == 310);
}

TEST_CASE("find_thread_hazards finds a barrier in divergent control flow") {
    CHECK(find_hazards("if (i < n) barrier();").contains(Feature::DivergentBarrier));
    CHECK(find_hazards("if (i < n) return; barrier();").contains(Feature::DivergentBarrier));
    CHECK(find_hazards("while (++i < n) barrier();").contains(Feature::DivergentBarrier));
    CHECK(find_hazards("do { barrier(); } while (++i < n);").contains(Feature::DivergentBarrier));
    CHECK_FALSE(find_hazards("if (i < n) o[i] = 1; barrier();").contains(Feature::DivergentBarrier));
    CHECK_FALSE(find_hazards("if (gl_WorkGroupID.x < n) barrier();").contains(Feature::DivergentBarrier));
    CHECK_FALSE(find_hazards("if (i < n) barrier();", 1).contains(Feature::DivergentBarrier));
}

TEST_CASE("find_thread_hazards finds an unconditional write of varying values to one address") {
    CHECK(find_hazards("o[n] = i;").contains(Feature::RacingWrite));
    CHECK(find_hazards("do { o[0] = i; } while (++i < n);").contains(Feature::RacingWrite));
    CHECK_FALSE(find_hazards("o[i] = i;").contains(Feature::RacingWrite));
    CHECK_FALSE(find_hazards("o[0] = n;").contains(Feature::RacingWrite));
    CHECK_FALSE(find_hazards("if (i == 0) o[0] = i;").contains(Feature::RacingWrite));
}

TEST_CASE("escape_identifier changes a name only in the languages that reserve it") {
    CHECK(escape_identifier(Language::Glsl, "device") == "device");
    CHECK(escape_identifier(Language::Msl, "device") == "device_");
    CHECK(escape_identifier(Language::Hlsl, "float3x4") == "float3x4_");
    CHECK(escape_identifier(Language::Hlsl, "Technique") == "Technique_");
    CHECK(escape_identifier(Language::Glsl, "GL_ES") == "x_GL_ES");
    CHECK(escape_identifier(Language::Wgsl, "a__b") == "a_b");
    CHECK(escape_identifier(Language::Spirv, "a__b") == "a__b");
}

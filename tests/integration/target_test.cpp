#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

std::string make_fragment_shader(std::string_view declarations, std::string_view value) {
    return fmt::format(
        "#version 450\n{}\nlayout(location = 0) out vec4 result;\nvoid main() {{ result = vec4({}); }}\n", declarations,
        value);
}

json get_target_versions(const std::string& name, const std::string& shader, const std::string& targets) {
    const Sandbox sandbox;
    sandbox.write(name, shader);
    const json reflection = json::parse(sandbox.run_checked("lampc reflect --json -t " + targets));
    json result;
    for (const auto& [target, entry] : reflection["targets"].items()) result[target] = entry["version"];
    return result;
}

std::string get_struct_body(const std::string& text, const std::string& name) {
    const size_t start = text.find('{', text.find("struct " + name));
    return text.substr(start, text.find('}', start) - start);
}

}  // namespace

TEST_CASE("an unversioned target uses the lowest version that can express the program") {
    const std::string unversioned_targets = "spirv,glsl,essl,hlsl,msl";
    CHECK(get_target_versions("a.frag", make_fragment_shader("", "1"), unversioned_targets) ==
          json{{"spirv", 10}, {"glsl", 330}, {"essl", 300}, {"hlsl", 50}, {"msl", 22}});
    CHECK(get_target_versions("a.comp", "#version 450\nvoid main() {}", unversioned_targets) ==
          json{{"spirv", 10}, {"glsl", 430}, {"essl", 310}, {"hlsl", 50}, {"msl", 22}});
    CHECK(get_target_versions("a.frag",
                              make_fragment_shader("uniform sampler2D t[2]; uniform int i;", "texture(t[i], vec2(0))"),
                              "glsl,hlsl") == json{{"glsl", 400}, {"hlsl", 51}});
    CHECK(get_target_versions("a.frag",
                              make_fragment_shader("#extension GL_KHR_shader_subgroup_vote : require",
                                                   "subgroupAny(gl_FragCoord.x > 1)"),
                              "spirv,hlsl") == json{{"spirv", 13}, {"hlsl", 60}});
    CHECK(get_target_versions("a.frag", make_fragment_shader("", "1"), "GLSL410,hlsl51,essl100") ==
          json{{"glsl410", 410}, {"hlsl51", 51}, {"essl100", 100}});
}

TEST_CASE("an unsupported feature is an error at its source location that names the feature and the target") {
    const std::string gather = make_fragment_shader("uniform sampler2D t;", "textureGather(t, vec2(0))");
    CHECK(check_file("a.frag", gather, "-t essl,glsl330,glsl") ==
          "a.frag:4:29: error: essl cannot express textureGather, which needs GLSL ES 310; use the target essl310 "
          "[target-feature]\n"
          "a.frag:4:29: error: glsl330 cannot express textureGather, which needs GLSL 400; use the target glsl400 "
          "[target-feature]\n");
    CHECK(check_file("a.frag", make_fragment_shader("", "gl_PointCoord, 0, 1")) ==
          "a.frag:4:29: error: hlsl cannot express gl_PointCoord [target-feature]\n");
    CHECK(check_file("a.frag", make_fragment_shader("uniform D { double d; };", "d"), "-t spirv,essl,msl") ==
          "a.frag:2:9: error: essl and msl cannot express doubles [target-feature]\n");
    CHECK_HAS(check_file("a.vert", "#version 450\nvoid main() { gl_PointSize = 4.0; }"),
              "2:15: error: hlsl cannot express a gl_PointSize other than 1");
    CHECK(check_file("a.vert", "#version 450\nvoid main() { gl_PointSize = 1.0; }").empty());
}

TEST_CASE("an error from validating the generated GLSL is reported at its source location") {
    const std::string shader =
        "#version 450\nuniform int i; out vec4 colors[2];\nvoid main() {\n    colors[0] = vec4(0);\n    colors[i] = "
        "vec4(1);\n}\n";
    const std::string diagnostics = check_file("a.frag", shader, "-t essl");
    CHECK_MESSAGE(diagnostics.starts_with("a.frag:5:"), diagnostics);
    CHECK_HAS(diagnostics, "essl cannot express this: 'variable indexing fragment shader output array'");
}

TEST_CASE("essl100 accepts a switch and a bool uniform, and names an unsupported operator") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/es100-unsupported");
    sandbox.copy("tests/cases/bool-uniform", "bool");
    sandbox.build("switch.frag bool/in.frag -t essl100");
    CHECK(sandbox.read_json("out/reflection/bool/in.json")["blocks"][0]["members"][0]["type"] == "bool");
    CHECK(sandbox.check("in.frag -t essl100,essl300") ==
          "in.frag:4:32: error: essl100 cannot express the operator '&', which needs GLSL ES 300; use the target "
          "essl300 [target-feature]\n");
}

TEST_CASE("essl100 counts uniform vectors, and warns above 221") {
    const Sandbox sandbox;
    // 16 + 3 rows of vec4 and vec3, one row for both vec2, and one for the float that has no free column.
    sandbox.write("a.frag",
                  make_fragment_shader("uniform mat4 m[4]; uniform vec3 v[3]; uniform vec2 w[2]; uniform float f[4];",
                                       "m[0][0]"));
    sandbox.build("-t essl100");
    CHECK(sandbox.read_json("out/reflection/a.json")["targets"]["essl100"]["stages"]["fragment"]["uniform_vectors"] ==
          21);
    CHECK(check_file("a.frag", make_fragment_shader("uniform vec4 v[221];", "v[0]"), "-t essl100").empty());
    CHECK_HAS(check_file("a.frag", make_fragment_shader("uniform vec4 v[222];", "v[0]"), "-t essl100"),
              "warning: on essl100 the fragment stage needs 222 uniform vectors");
}

TEST_CASE("a block has the same instance name in both GL stages and in reflection") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/shared-block-gl");
    sandbox.build("-t essl100");
    const json slot = sandbox.read_json("out/reflection/in.json")["blocks"][0]["slots"]["essl100"];
    CHECK(slot["plain_uniforms"] == true);
    for (const char* stage : {"vert", "frag"}) {
        CHECK_HAS(sandbox.read(fmt::format("out/essl100/in.{}.glsl", stage)),
                  fmt::format("uniform Frame {};", slot["name"].get<std::string>()));
        CHECK_LACKS(get_struct_body(sandbox.read(fmt::format("out/essl100/precision.{}.glsl", stage)), "Frame"),
                    "mediump");
    }
}

TEST_CASE("each GL sampler uniform is mapped to its texture, sampler and unit") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/combined-samplers");
    sandbox.build("-t glsl420");
    const json pairs = sandbox.read_json("out/reflection/in.json")["texture_pairs"];
    REQUIRE(pairs.size() == 2);
    CHECK(find_by_name(pairs, "cookie_smooth_clamp")["sampler"] == "smooth_clamp");
    CHECK(find_by_name(pairs, "cookie_unsampled")["sampler"].is_null());
    for (const json& pair : pairs) {
        CHECK(pair["texture"] == "cookie");
        const json slot = pair["slots"]["glsl420"];
        CHECK_HAS(sandbox.read("out/glsl420/in.frag.glsl"),
                  fmt::format("layout(binding = {}) uniform sampler2D {};", slot["slot"].get<int>(),
                              slot["name"].get<std::string>()));
    }
    CHECK(pairs[0]["slots"]["glsl420"]["slot"] != pairs[1]["slots"]["glsl420"]["slot"]);
}

TEST_CASE("the HLSL pixel shader input is a prefix of the vertex shader output") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/hlsl-varying-gap");
    sandbox.write("b.vert", sandbox.read("in.vert"));
    sandbox.write("b.frag", make_fragment_shader("layout(location = 1) in vec4 glow;", "glow + gl_FragCoord"));
    sandbox.build("-t hlsl");
    CHECK(get_struct_body(sandbox.read("out/hlsl/in.vert.hlsl"), "SPIRV_Cross_Output")
              .starts_with(get_struct_body(sandbox.read("out/hlsl/in.frag.hlsl"), "SPIRV_Cross_Input")));
    CHECK(
        get_struct_body(sandbox.read("out/hlsl/b.frag.hlsl"), "SPIRV_Cross_Input") ==
        "{\n    float4 unread_0 : TEXCOORD0;\n    float4 glow : TEXCOORD1;\n    float4 gl_FragCoord : SV_Position;\n");
}

TEST_CASE("structs that Direct3D would pack more tightly get padding members") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/hlsl-struct-packing");
    sandbox.write("array.frag", make_fragment_shader("struct L { int kind; vec3 origin; vec3 to; }; uniform L all[2];",
                                                     "all[1].to, 1"));
    sandbox.build(std::string(all_targets));
    CHECK(get_struct_body(sandbox.read("out/hlsl/in.frag.hlsl"), "Cone") ==
          "{\n    float inner;\n    float lampc_pad4;\n    float2 falloff;\n");
}

TEST_CASE("a push constant array that HLSL cannot lay out is an error only for HLSL") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/push-constant-array");
    CHECK(sandbox.check() ==
          "in.frag:2:44: error: hlsl cannot lay out 'Blur': the elements of 'weights' are 4 bytes apart, not 16; use "
          "vec4, or declare the block std140 [target-layout]\n");
    sandbox.build("-t spirv,glsl,msl");
    const json block = sandbox.read_json("out/reflection/in.json")["blocks"][0];
    CHECK(block["members"][0]["stride"] == 4);
    CHECK(block["slots"]["glsl"] == json{{"name", "u"}, {"plain_uniforms", true}});
}

TEST_CASE("HLSL output avoids the constructs that FXC rejects") {
    const Sandbox sandbox;
    sandbox.write("loop.frag", make_fragment_shader("uniform sampler2D t; in vec2 uv; uniform int n;\n"
                                                    "vec4 accumulate() { vec4 c = vec4(0); while (c.x < uv.y) c += "
                                                    "texture(t, uv + c.xy); c[n] = 1.0; return c; }",
                                                    "accumulate()"));
    const std::string compute =
        "#version 450\nlayout(local_size_x = 8) in; uniform uint n; shared uint s[8]; buffer B {{ uint o[]; }};\n"
        "void main() {{ if ({} >= n) return; s[gl_LocalInvocationID.x] = n; barrier(); o[{}] = s[1]; }}";
    sandbox.write("divergent.comp",
                  fmt::format(fmt::runtime(compute), "gl_GlobalInvocationID.x", "gl_LocalInvocationIndex"));
    sandbox.write("uniform.comp", fmt::format(fmt::runtime(compute), "gl_WorkGroupID.x", "gl_LocalInvocationIndex"));
    sandbox.write("racing.comp", fmt::format(fmt::runtime(compute), "gl_WorkGroupID.x", 0));
    sandbox.build("-t hlsl");
    CHECK_HAS(sandbox.read("out/hlsl/loop.frag.hlsl"), "[loop]");
    CHECK_LACKS(sandbox.read("out/hlsl/loop.frag.hlsl"), "_n] =");
    CHECK(sandbox.read_json("out/reflection/divergent.json")["targets"]["hlsl"]["version"] == 60);
    CHECK(sandbox.read_json("out/reflection/uniform.json")["targets"]["hlsl"]["version"] == 50);
    CHECK(sandbox.read_json("out/reflection/racing.json")["targets"]["hlsl"]["version"] == 60);
}

TEST_CASE("exceeding a constant buffer or workgroup size limit is an error") {
    CHECK_HAS(check_file("a.frag", make_fragment_shader("uniform B { vec4 v[4097]; };", "v[4096]"), "-t hlsl"),
              "error");
    CHECK(check_file("a.frag", make_fragment_shader("uniform B { vec4 v[4096]; };", "v[4095]"), "-t hlsl").empty());
    const auto make_compute_shader = [](int thread_count) {
        return fmt::format("#version 450\nlayout(local_size_x = {}, local_size_y = 32) in;\nvoid main() {{}}",
                           thread_count);
    };
    CHECK_HAS(check_file("a.comp", make_compute_shader(33), "-t hlsl"), "error");
    CHECK(check_file("a.comp", make_compute_shader(32), "-t hlsl").empty());
}

TEST_CASE("essl100 writes depth, multiple colors and colors with fewer than four components in WebGL 1 syntax") {
    const Sandbox sandbox;
    sandbox.write("a.frag",
                  "#version 330\nlayout(location = 0) out vec3 a; layout(location = 1) out vec4 b;\n"
                  "void main() { a = vec3(1); b = vec4(0); gl_FragDepth = 0.5; }");
    sandbox.build("-t essl100");
    const std::string text = sandbox.read("out/essl100/a.frag.glsl");
    for (const char* expected :
         {"gl_FragData[0].xyz =", "gl_FragData[1] =", "gl_FragDepthEXT =", "GL_EXT_frag_depth", "GL_EXT_draw_buffers"})
        CHECK_HAS(text, expected);
}

TEST_CASE("essl100 never indexes a uniform dynamically, even in a vertex stage") {
    const Sandbox sandbox;
    sandbox.write(
        "a.vert",
        "#version 330\nuniform vec4 bones[3]; in float joint;\nvoid main() { gl_Position = bones[int(joint)]; }");
    sandbox.build("-t essl100");
    for (const char* expected : {"bones[0]", "bones[1]", "bones[2]"})
        CHECK_HAS(sandbox.read("out/essl100/a.vert.glsl"), expected);
}

TEST_CASE("GLSL ES splits a read-write image into a readonly and a writeonly image") {
    const Sandbox sandbox;
    sandbox.write("a.comp",
                  "#version 450\nlayout(local_size_x = 1) in; layout(rgba32f) uniform image2D canvas;\n"
                  "void main() { imageStore(canvas, ivec2(0), imageLoad(canvas, ivec2(1))); }");
    sandbox.build("-t essl");
    CHECK_HAS(sandbox.read("out/essl/a.comp.glsl"), "readonly");
    CHECK_HAS(sandbox.read("out/essl/a.comp.glsl"), "writeonly");
}

TEST_CASE("reflection keeps a reserved name, and lists its escaped name for each target") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/reserved-words");
    sandbox.build();
    const json members = sandbox.read_json("out/reflection/in.json")["blocks"][0]["members"];
    CHECK(find_by_name(members, "device")["emitted"] == json{{"msl", "device_"}});
    CHECK(find_by_name(members, "operator")["emitted"] == json{{"hlsl", "operator_"}, {"msl", "operator_"}});
    CHECK_HAS(sandbox.read("out/msl/in.frag.metal"), "float4 operator_;");
}

TEST_CASE("clip space is adjusted only on the targets whose convention differs from the project's") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/clip-space");
    sandbox.run_checked("lampc build -o plain");
    const auto get_changed_targets = [&](std::string_view convention) {
        sandbox.write("lampc.json", fmt::format(R"({{"clip_space": {{{}}}}})", convention));
        sandbox.build();
        return sandbox.run("diff -rq -x .lampc plain out | cut -d/ -f2 | tr '\\n' ' '").standard_output;
    };
    CHECK(get_changed_targets(R"("depth": "0..1")") == "glsl ");
    CHECK_HAS(sandbox.read("out/glsl/in.vert.glsl"), "gl_Position.z = (gl_Position.z * 2.0) - gl_Position.w;");
    CHECK(get_changed_targets(R"("depth": "-1..1")") == "hlsl msl spirv ");
    CHECK_HAS(sandbox.read("out/hlsl/in.vert.hlsl"), "gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5f;");
    CHECK(get_changed_targets(R"("y": "up")") == "spirv ");
    CHECK(get_changed_targets(R"("y": "down")") == "glsl hlsl msl ");
}

TEST_CASE("HLSL guards only the indices and divisors that FXC could evaluate to an invalid value") {
    const auto compile_hlsl = [](std::string_view statements, const std::string& options = "") {
        const Sandbox sandbox;
        sandbox.write(
            "a.frag",
            fmt::format(
                "#version 450\nuniform vec4 a[4]; uniform int n; in vec4 v; out vec4 o;\nvoid main() {{ o = v; {} }}",
                statements));
        sandbox.build("-t hlsl " + options);
        return sandbox.read("out/hlsl/a.frag.hlsl");
    };
    for (const char* statements :
         {"for (int i = 0; i <= 4; ++i) o += a[i];", "for (int i = 0; i < 8; ++i) if (i < n) o += a[i];",
          "for (int i = 3; i >= 0; --i) o += a[i - 1];", "for (int i = 0; i < 5; ++i) o += v[i];",
          "int i = 0; for (; i < 4; ++i) o += v; o += a[i];", "int i = 9; o = a[i];"}) {
        INFO(statements);
        CHECK_HAS(compile_hlsl(statements), "min(");
        CHECK_HAS(compile_hlsl(statements, "-O0"), "min(");
    }
    for (const char* statements :
         {"for (int i = 0; i < 4; ++i) o += a[i];", "for (int i = 0; i < n; ++i) o += a[i];",
          "for (int i = 0; i < 4; i += 2) o += a[i + 1];", "for (int i = 4; i > 0; --i) o += a[i - 1];",
          "for (int i = 0; i < 2; ++i) for (int j = 0; j <= i; ++j) o += a[i * 2 + j];", "o = a[n];"}) {
        INFO(statements);
        CHECK_LACKS(compile_hlsl(statements), "min(");
    }
    CHECK_HAS(compile_hlsl("for (int i = 0; i < 3; ++i) o += n / i;"), "== 0) ? 1 :");
    CHECK_LACKS(compile_hlsl("for (int i = 1; i < 3; ++i) o += n / i;"), "?");
}

TEST_CASE("16- and 64-bit arithmetic is translated for each target, or rejected") {
    const auto make_shader = [](std::string_view value) {
        return make_fragment_shader("#extension GL_EXT_shader_explicit_arithmetic_types : require\nin vec4 v;", value);
    };
    const auto compile_to_text = [&](std::string_view value, const std::string& target, std::string_view extension) {
        const Sandbox sandbox;
        sandbox.write("a.frag", make_shader(value));
        sandbox.build("-t " + target);
        return sandbox.read(fmt::format("out/{}/a.frag.{}", target, extension));
    };
    CHECK_HAS(compile_to_text("i64vec4(v) * 3", "hlsl", "hlsl"), "typedef vector<int64_t, 4> i64vec4;");
    CHECK_HAS(compile_to_text("int64_t(v.x) << int64_t(v.y)", "glsl", "glsl"), "<< int(");
    CHECK_HAS(compile_to_text("asinh(f16vec4(v))", "hlsl", "hlsl"), "+ 1.0f.xxxx");
    CHECK_HAS(compile_to_text("inverse(f16mat2(v))[0], 0, 0", "msl", "metal"), "spvInverse2x2(float2x2(");
    CHECK_HAS(compile_to_text("packFloat2x16(f16vec2(v.xy))", "hlsl", "hlsl"), "spvPackFloat2x16(");

    const auto get_error = [&](std::string_view value, const std::string& target = "hlsl") {
        const std::string diagnostics = check_file("a.frag", make_shader(value), "-t " + target);
        CHECK(diagnostics.starts_with("a.frag:5:"));
        return diagnostics.substr(diagnostics.find(' ') + 1);
    };
    for (const char* value :
         {"pack32(i16vec2(v.xy))", "unpack32(int64_t(v.x)).x", "float16BitsToInt16(float16_t(v.x))"})
        CHECK(get_error(value) == "error: hlsl cannot express a bit cast of a 16- or 64-bit value [target-feature]\n");
    CHECK(get_error("isinf(double(v.x))") ==
          "error: hlsl cannot express this built-in function with double operands [target-feature]\n");
    CHECK(get_error("transpose(dmat2(v))[int(v.x)], 0, 0", "hlsl50") ==
          "error: hlsl50 cannot express a non-constant index into a local variable that contains doubles, which needs "
          "shader "
          "model 6.0; use the target hlsl60 [target-feature]\n");
}

TEST_CASE("inputs and outputs that Direct3D does not support are errors") {
    CHECK(check_file("a.frag", make_fragment_shader("flat in double d;", "d"), "-t hlsl") ==
          "a.frag:2:16: error: hlsl cannot express doubles as inputs or outputs [target-feature]\n");
    CHECK(check_file("a.frag", make_fragment_shader("in B { vec4 v; } b[2];", "b[1].v"), "-t hlsl") ==
          "a.frag:2:4: error: hlsl cannot express an array of varying blocks [target-feature]\n");
    CHECK(check_file("a.vert", "#version 450\nout vec4 v[32];\nvoid main() { v[0] = vec4(1); }", "-t hlsl") ==
          "a.vert:2:10: error: varying 'v' needs location 31, but the maximum on hlsl is 30 [target-limit]\n");
}

TEST_CASE("a struct with bools is copied between any two layouts") {
    const Sandbox sandbox;
    sandbox.write("a.comp", R"(#version 450
struct S { bool on; mat3 rotation; bvec2 pair; bool list[2]; };
layout(std140) uniform U { S source; };
layout(std430) buffer B { S stored[2]; };
shared S shared_copy;
void main() {
    stored[0] = source;
    shared_copy = stored[1];
    S selected = gl_WorkGroupID.x > 1 ? shared_copy : stored[gl_WorkGroupID.y];
    stored[1] = selected == source || source != shared_copy ? source : S[](stored[0], source)[int(selected.on)];
})");
    CHECK(sandbox.check("-t spirv,glsl,essl,hlsl,msl,wgsl").empty());
    CHECK(sandbox.check("-O0 -t spirv,glsl,essl,hlsl,msl,wgsl").empty());
    // From SPIR-V 1.4 on, glslang copies with OpCopyLogical.
    sandbox.write("a.comp",
                  "#version 460\n#extension GL_EXT_shared_memory_block : enable" + sandbox.read("a.comp").substr(12));
    CHECK(sandbox.check("-t spirv").empty());
}

TEST_CASE("a pass does not reuse the id of an unused block") {
    CHECK(check_file("a.frag",
                     "#version 450\nin vec4 v; out vec4 o; uniform U { vec4 a[4]; int n; mat4 m; };\n"
                     "void main() { o = v; for (int i = 0; i < 5; i++) o += v[i]; }",
                     "-O0 -t hlsl")
              .empty());
}

TEST_CASE("MSL accepts a cyclic buffer reference through a struct with two layouts") {
    CHECK(check_file("a.comp", R"(#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
struct Link { Node next; };
buffer Root { Link first; };
layout(buffer_reference) buffer Node { Link link; };
void main() { Link copy = first; copy.next.link = first; })",
                     "-t msl")
              .empty());
}

TEST_CASE("a whole array is copied to and from a block") {
    const Sandbox sandbox;
    sandbox.write("a.comp", "#version 450\nbuffer B { float from[2]; float to[2]; };\nvoid main() { to = from; }");
    sandbox.write(
        "b.frag",
        make_fragment_shader(
            "layout(row_major) uniform U { mat2 m[2]; int n; };\nvec2 get_column(mat2 all[2]) { return all[n][0]; }",
            "get_column(m), 0, 1"));
    sandbox.build("-t glsl,hlsl");
    const std::string text = sandbox.read("out/hlsl/a.comp.hlsl");
    for (const char* expected : {".Load(0)", ".Load(4)", ".Store(8,", ".Store(12,"}) CHECK_HAS(text, expected);
    CHECK_LACKS(text, "for (");
}

TEST_CASE("HLSL initializes the unassigned components of a vector to zero") {
    const Sandbox sandbox;
    sandbox.write("a.frag",
                  make_fragment_shader("in float v; vec4 assign_x() { vec4 c; c.x = v; return c; }", "assign_x()"));
    sandbox.build("-t hlsl");
    // The form depends on the version of SPIRV-Tools.
    const std::string hlsl = sandbox.read("out/hlsl/a.frag.hlsl");
    INFO(hlsl);
    CHECK((has_substring(hlsl, "float4(v, 0.0f, 0.0f, 0.0f)") || has_substring(hlsl, " = 0.0f.xxxx;")));
}

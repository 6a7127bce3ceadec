#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

std::string check_main(std::string_view body) {
    return check_file("a.frag",
                      fmt::format("#version 450\nuniform vec3 tint; out vec4 result;\nvoid main() {{\n{}\n}}\n", body),
                      "-t spirv");
}

json read_block_members(const Sandbox& sandbox, const std::string& program = "a") {
    return sandbox.read_json(fmt::format("out/reflection/{}.json", program))["blocks"][0]["members"];
}

}  // namespace

TEST_CASE("glslang errors are reworded and located at their token, without cascading errors") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"result = vec4(tnit.xyz, 1);\nresult.rgb = tnit.zyx;",
         "4:15: error: 'tnit' is not declared; did you mean 'tint'?"},
        {"vec3 n = normalise(tint);", "4:10: error: function 'normalise' is not declared; did you mean 'normalize'?"},
        {"float d = dot(tint, result);", "4:11: error: no overload of 'dot' accepts these arguments"},
        {"result = tint;", "4:8: error: cannot convert vec3 to vec4"},
        {"result = mat3(1) * result;", "4:18: error: '*' cannot be applied to mat3 and vec4"},
        {"result.x = tint.w;", "4:17: error: '.w' selects a component that this vector does not have"},
        {"float a = 1.0\nresult = vec4(a);", "4:14: error: expected ';' before 'result'"},
        {"flaot a = 1.0;", "4:1: error: 'flaot' is not a type; did you mean 'float'?"},
        {"gl_FragColor = vec4(1);",
         "4:1: error: 'gl_FragColor' is not declared; declare an output, such as 'out vec4 color;'"},
        {"float3 a;", "4:1: error: 'float3' is not a type; in GLSL, write 'vec3'"},
        {"float4x4 a;", "4:1: error: 'float4x4' is not a type; in GLSL, write 'mat4'"},
        {"result.x = frac(tint.x);", "4:12: error: function 'frac' is not declared; in GLSL, write 'fract'"},
        {"half a;", "4:1: error: 'half': reserved word"},
        {"result = gl_Vertex;",
         "4:10: error: 'gl_Vertex' is not declared; it does not exist in Vulkan SPIR-V, from which every target is "
         "built, so declare an input or a uniform"},
        {"if (true) {", "5:2: error: unexpected end of file; a '}' or a ';' is missing"},
    };
    for (const auto& [body, message] : cases)
        CHECK(check_main(body) == fmt::format("a.frag:{} [shader-error]\n", message));
    CHECK(check_file("a.frag", "#version 450\n") == "a.frag: error: the shader has no main function [shader-error]\n");
}

TEST_CASE("a desktop-only type is rejected at its token") {
    CHECK_HAS(check_file("a.frag",
                         "#version 330\nuniform sampler2DRect t; out vec4 c; void main() { c = texture(t, vec2(1)); }"),
              "a.frag:2:9: error: 'sampler2DRect' exists only in desktop OpenGL");
}

TEST_CASE("the version line is checked") {
    CHECK_HAS(check_file("a.frag", ""), "the shader is empty");
    CHECK_HAS(check_file("a.frag", "#version 300\nvoid main() {}"), "1:10: error: write '#version 300 es'");
    CHECK_HAS(check_file("a.frag", "#version 999\nvoid main() {}"), "not 999");
    CHECK_HAS(check_file("a.frag", "```glsl\n#version 450\n"), "Markdown code fence");
}

TEST_CASE("every version from 140 and 300 es builds, with or without locations and bindings") {
    const Sandbox sandbox;
    for (const std::string version : {"140", "150", "330 core", "410", "460", "300 es", "310 es", "320 es"}) {
        const std::string preamble =
            fmt::format("// A comment may come first.\n#version {}\nprecision highp float;\n", version);
        sandbox.write(
            version + "/a.vert",
            preamble + "in vec4 p; out vec2 uv; void main() { uv = p.xy; gl_Position = p + float(gl_VertexID); }");
        sandbox.write(version + "/a.frag",
                      preamble +
                          "layout(binding = 3) uniform sampler2D t; in vec2 uv; layout(location = 0) out vec4 c;\n"
                          "void main() { c = texture(t, uv); }");
    }
    sandbox.build("-t spirv,glsl,essl,hlsl,msl");
    CHECK(sandbox.read_json("out/reflection/140/a.json")["textures"][0]["slots"]["spirv"]["binding"] == 3);
}

TEST_CASE("identifiers that only Vulkan or a later version reserves are preserved") {
    const Sandbox sandbox;
    sandbox.write("a.frag", R"(#version 300 es
precision mediump float;
uniform sampler2D texture;
uniform float buffer;
out vec4 c;
float ldexp(float x, int e) { return x * exp2(float(e)); }
vec4 fetch(sampler2D sampler) { return texture2D(sampler, vec2(ldexp(buffer, 2))); }
void main() { c = fetch(texture); })");
    sandbox.build(std::string(all_targets));
    CHECK(read_block_members(sandbox)[0]["name"] == "buffer");
    CHECK(sandbox.read_json("out/reflection/a.json")["textures"][0]["name"] == "texture");
}

TEST_CASE("initializers of loose uniforms become default values") {
    const Sandbox sandbox;
    sandbox.write("a.frag", R"(#version 330
const float BASE = 3.0;
struct Fog { vec2 range; bool on; };
uniform float gain = BASE * 0.1, plain, bias = -sqrt(4.0);
uniform float weights[] = float[](0.25, 0.75);
uniform mat2 rotation = mat2(1, 2, 3, 4);
uniform Fog fog = Fog(vec2(5, 6), true);
uniform ivec2 size = ivec2(-7, 8);
out vec4 c;
void main() { c = vec4(gain); })");
    sandbox.build();
    const json members = read_block_members(sandbox);
    CHECK(find_by_name(members, "gain")["default"].get<double>() == doctest::Approx(0.3));
    CHECK(!find_by_name(members, "plain").contains("default"));
    CHECK(find_by_name(members, "bias")["default"] == -2);
    CHECK(find_by_name(members, "weights")["default"] == json{0.25, 0.75});
    CHECK(find_by_name(members, "rotation")["default"] == json{1, 2, 3, 4});
    CHECK(find_by_name(members, "fog")["default"] == json::parse(R"({"range": [5, 6], "on": true})"));
    CHECK(find_by_name(members, "size")["default"] == json{-7, 8});
    CHECK_LACKS(sandbox.read("out/glsl/a.frag.glsl"), "lampc_default");

    CHECK_HAS(check_file("a.frag", "#version 330\nuniform float a;\nuniform float b = a;\nvoid main() {}"),
              "3:15: error: the initializer of uniform 'b' must be a constant");
}

TEST_CASE("a loose uniform declared twice is an error") {
    CHECK(check_file("a.frag", "#version 330\nuniform vec4 a[2];\nuniform vec4 a;\nvoid main() {}") ==
          "a.frag:3:14: error: 'a' is already declared [shader-error]\n");
    CHECK_HAS(check_file("a.frag", "#version 330\nuniform B { int a; };\nuniform vec4 a;\nvoid main() {}"),
              "3:14: error: 'a' is already declared");
}

TEST_CASE("samplers in a uniform struct become separate uniforms") {
    const Sandbox sandbox;
    sandbox.write("a.frag", R"(#version 330
struct Surface { sampler2D diffuse; bool shiny; samplerCube sky; };
struct Layer { sampler2D map; };
uniform Surface surface;
uniform Layer layers[2];
out vec4 c;
void main() { c = texture(surface.diffuse, vec2(surface.shiny)) + texture(surface.sky, vec3(1)) + texture(layers[1].map, vec2(0)); })");
    sandbox.build();
    const json reflection = sandbox.read_json("out/reflection/a.json");
    CHECK(find_by_name(reflection["textures"], "surface_diffuse")["type"] == "sampler2D");
    CHECK(find_by_name(reflection["textures"], "surface_sky")["type"] == "samplerCube");
    CHECK(find_by_name(reflection["textures"], "layers_map")["count"] == 2);
    CHECK(read_block_members(sandbox)[0]["members"] ==
          json::parse(R"([{"name": "shiny", "type": "bool", "offset": 0}])"));
}

TEST_CASE("specialization constants are reflected for each target, and layouts use their defaults") {
    const Sandbox sandbox;
    sandbox.write("a.comp", R"(#version 450
layout(constant_id = 3) const int TAPS = 4;
layout(constant_id = 7) const float GAIN = 0.5;
layout(local_size_x = 8, local_size_y = 2) in;
layout(std430, binding = 0) buffer Data { float fixed_part[TAPS * 2]; };
shared float scratch[TAPS];
void main() { scratch[gl_LocalInvocationID.y] = GAIN; barrier(); fixed_part[0] = scratch[1]; })");
    sandbox.build();
    const json reflection = sandbox.read_json("out/reflection/a.json");
    CHECK(reflection["blocks"][0]["members"][0]["count"] == 8);
    CHECK(reflection["workgroup_size"] == json{8, 2, 1});
    CHECK(find_by_name(reflection["specialization_constants"], "GAIN") ==
          json::parse(R"({"name": "GAIN", "id": 7, "type": "float", "default": 0.5, "set_with": {
        "spirv": {"constant_id": 7}, "glsl": {"macro": "SPIRV_CROSS_CONSTANT_ID_7"}, "hlsl": {"macro": "SPIRV_CROSS_CONSTANT_ID_7"},
        "msl": {"function_constant": 7}}})"));
    CHECK(find_by_name(reflection["specialization_constants"], "TAPS")["set_with"]["msl"] ==
          json{{"macro", "SPIRV_CROSS_CONSTANT_ID_3"}});
    CHECK_HAS(sandbox.read("out/msl/a.comp.metal"), "[[function_constant(7)]]");
}

TEST_CASE("SPIR-V is valid, optimized unless -O0, and has debug info with -g") {
    const Sandbox sandbox;
    sandbox.write("lib/half.glsl", "float halve(float x) {\n    return x * 0.5;\n}\n");
    sandbox.write("a.frag",
                  "#version 450\n#include \"lib/half.glsl\"\nin float v; out float c;\nvoid main() { c = halve(v); }");
    const auto disassemble = [&](const std::string& options) {
        sandbox.build(options);
        return sandbox.run_checked(
            "spirv-val --target-env vulkan1.0 out/spirv/a.frag.spv && spirv-dis out/spirv/a.frag.spv");
    };
    CHECK_LACKS(disassemble(""), "OpFunctionCall");
    CHECK_LACKS(disassemble(""), "OpLine");
    CHECK_HAS(disassemble("-O0"), "OpFunctionCall");
    const std::string debug = disassemble("-g");
    const size_t name = debug.find(" = OpString \"lib/half.glsl\"");
    REQUIRE(name != std::string::npos);
    const size_t id = debug.rfind('%', name);
    CHECK_HAS(debug, fmt::format("OpLine {} 2 0", debug.substr(id, name - id)));
    CHECK_HAS(debug, "return x * 0.5;");
}

TEST_CASE("origin_upper_left is rejected for the glsl target only") {
    const std::string_view text =
        "#version 330\nlayout(origin_upper_left) in vec4 gl_FragCoord;\nout vec4 c;\nvoid main() { c = gl_FragCoord; "
        "}\n";
    CHECK(check_file("a.frag", text, "-t spirv,hlsl,msl").empty());
    CHECK(check_file("a.frag", text) ==
          "a.frag:2:8: error: glsl ignores 'origin_upper_left', so the origin of gl_FragCoord is the lower left; "
          "flip gl_FragCoord.y with a uniform [target-feature]\n");
}

TEST_CASE("a stage that the GLSL version does not support produces one diagnostic") {
    const Sandbox sandbox;
    sandbox.write("a.comp", "void main() {}");
    const CommandResult result = sandbox.run_lampc("check");
    CHECK(result.standard_output.empty());
    CHECK(result.standard_error ==
          "a.comp: error: GLSL without a #version line has no compute stage; start the file with '#version 450' or "
          "'#version 320 es' [shader-error]\n");
}

// Checks that other compilers accept the outputs.

#include <set>

#include <nlohmann/json.hpp>

#include "backend/common/reserved_words.h"
#include "conformance/job.h"
#include "glslang/reserved_names.h"
#include "preview/gl_context.h"
#include "support/strings.h"

using namespace test;
using nlohmann::json;

namespace {

// Builds the cases in tests/cases that every target supports.
void build_cases(const Sandbox& sandbox) {
    sandbox.copy("tests/cases");
    sandbox.run_checked(
        "rm -r include-errors es100-unsupported/in.frag push-constant-array combined-samplers "
        "varying-mismatch/[mr]e[ts]* varying-mismatch/missing.frag"
        " && mv varying-mismatch/renamed.frag varying-mismatch/in.frag");
    sandbox.build(std::string(all_targets));
}

// Maps each program to its vertex and fragment source. A program without a vertex stage receives a trivial one.
json collect_gl_programs(const fs::path& output_directory, const std::string& target) {
    json programs;
    for (const auto& entry : fs::recursive_directory_iterator(output_directory / target)) {
        if (!entry.path().string().ends_with(".frag.glsl")) continue;
        const std::string fragment = read_file(entry.path());
        const fs::path vertex = entry.path().parent_path() / entry.path().stem().stem().concat(".vert.glsl");
        const bool has_inputs = has_substring(fragment, "\nin ") || has_substring(fragment, "\nvarying ");
        if (!fs::exists(vertex) && has_inputs) continue;
        programs[entry.path().string()] = {
            fs::exists(vertex) ? read_file(vertex)
                               : fragment.substr(0, fragment.find('\n')) + "\nvoid main() { gl_Position = vec4(0); }",
            fragment};
    }
    return programs;
}

void check_hlsl_and_msl_parse(const Sandbox& sandbox) {
    sandbox.run_checked(fmt::format(
        R"(find out/hlsl -name '*.frag.hlsl' -print0 | xargs -0 -n1 '{}' -D -V -e main -S frag -o /dev/null)",
        GLSLANG_PROGRAM));
    sandbox.run_checked(
        fmt::format(R"(find out/msl -name '*.metal' -print0 | xargs -0 {} -fsyntax-only -x c++)", msl_as_cpp_command));
}

}  // namespace

TEST_CASE("the cases link on Mesa, and parse as HLSL and as MSL") {
    const Sandbox sandbox;
    build_cases(sandbox);
    for (const std::string target : {"glsl", "essl", "essl100"}) {
        const lampc::GlContext gl(target == "glsl" ? lampc::GlContext::Api::Core : lampc::GlContext::Api::Es);
        const json programs = collect_gl_programs(sandbox.get_directory() / "out", target);
        CHECK(programs.size() == 19);
        for (const auto& program : programs.items()) {
            INFO(program.key());
            CHECK_NOTHROW(gl.use_program(
                {{lampc::Stage::Vertex, program.value()[0]}, {lampc::Stage::Fragment, program.value()[1]}}));
        }
    }
    check_hlsl_and_msl_parse(sandbox);
}

TEST_CASE("every reserved word of a target can name a member, a function, a parameter and a variable") {
    namespace words = lampc::reserved_words;
    std::set<std::string_view> names = {"float3",    "half4x4", "packed_float3", "M_PI_F",    "FLT_MAX", "PASS",
                                        "Technique", "spvFoo",  "_12",           "a__b",      "array",   "ptr",
                                        "f32",       "vec4f",   "handle",        "texture_2d"};
    for (const std::string_view list :
         {words::cpp_keywords, words::c_words, words::c_macros, words::hlsl_keywords, words::hlsl_functions,
          words::msl_keywords, words::msl_functions, words::wgsl_keywords}) {
        for (const std::string_view word : lampc::split_string(list, " ")) names.insert(word);
    }
    std::erase_if(names, [](std::string_view name) { return lampc::contains(lampc::get_glsl_keywords(), name); });
    REQUIRE(names.size() > 400);
    std::string members;
    std::string functions;
    std::string sum;
    for (const std::string_view name : names) {
        members += fmt::format("float {};\n", name);
        functions += fmt::format("float {0}(float {0}) {{ return fract({0}); }}\n", name);
        sum += fmt::format("{{ float x = {0}(u.{0}); float {0} = x; result += mix({0}, max(x, 0.5), x); }}\n", name);
    }
    const Sandbox sandbox;
    sandbox.write(
        "a.frag",
        fmt::format("#version 330\nuniform U {{\n{}}} u;\n{}out float result;\nvoid main() {{\nresult = 0.0;\n{}}}",
                    members, functions, sum));
    CHECK(sandbox.run_lampc("build -O0 -t glsl,essl,hlsl,msl,wgsl -o out").exit_code == 0);
    if (has_webgpu()) validate_wgsl(sandbox.get_directory() / "out");
    check_hlsl_and_msl_parse(sandbox);
    sandbox.run_checked(
        "echo '#include <a.h>' | tee a.c > a.cpp && gcc -fsyntax-only -Werror -I out/include a.c && g++ -std=c++20 "
        "-fsyntax-only -Werror -I out/include a.cpp");
}

// tools/test --all runs this.
TEST_CASE("a browser links every essl100 and essl300 program" * doctest::test_suite("browser")) {
    const Sandbox sandbox;
    build_cases(sandbox);
    json programs = {{"webgl", collect_gl_programs(sandbox.get_directory() / "out", "essl100")},
                     {"webgl2", collect_gl_programs(sandbox.get_directory() / "out", "essl")}};
    programs["webgl"].update(collect_gl_programs(CONFORMANCE_OUTPUT, "essl100"));
    programs["webgl2"].update(collect_gl_programs(CONFORMANCE_OUTPUT, "essl300"));
    const size_t count = programs["webgl"].size() + programs["webgl2"].size();
    // Negative control: Mesa accepts this loop, and a browser must reject it.
    programs["webgl"]["unbounded"] = {
        "void main() {}", "uniform highp int n; void main() { for (int i = 0; i < n; ++i) gl_FragColor += 0.1; }"};
    sandbox.write("page.html", "<pre id=log></pre><script>const programs = " + programs.dump() + R"(;
let linked = 0;
for (const api in programs) {
    const gl = document.createElement('canvas').getContext(api);
    for (const [name, sources] of Object.entries(programs[api])) {
        const program = gl.createProgram();
        let log = '';
        [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, i) => {
            const shader = gl.createShader(type);
            gl.shaderSource(shader, sources[i]);
            gl.compileShader(shader);
            log += gl.getShaderInfoLog(shader);
            gl.attachShader(program, shader);
        });
        gl.linkProgram(program);
        if (gl.getProgramParameter(program, gl.LINK_STATUS)) ++linked;
        else document.getElementById('log').append(`rejected ${name}: ${log}${gl.getProgramInfoLog(program)}\n`);
    }
}
document.getElementById('log').append(`linked ${linked}.`);
document.currentScript.remove();
</script>)");
    const std::string page = sandbox
                                 .run(
                                     "chromium --headless $([ $(id -u) = 0 ] && echo --no-sandbox) "
                                     "--use-angle=swiftshader --enable-unsafe-swiftshader"
                                     " --disable-quic --no-first-run --disable-background-networking "
                                     "--disable-component-update --disable-sync"
                                     " --user-data-dir=profile --dump-dom page.html")
                                 .standard_output;
    CHECK_HAS(page, "rejected unbounded");
    CHECK_HAS(page, fmt::format("linked {}.", count));
}

TEST_CASE("Tint and naga accept the WGSL of the cases" * doctest::test_suite("webgpu")) {
    const Sandbox sandbox;
    build_cases(sandbox);
    sandbox.build("-t wgsl");
    CHECK(validate_wgsl(sandbox.get_directory() / "out") >= 19);
}

// Runs when LAMPC_FXC, LAMPC_DXC or LAMPC_METAL names a command; tools/test says which are missing.
TEST_CASE("the native platform compilers accept the test suite's HLSL and MSL" * doctest::test_suite("compilers")) {
    const Sandbox sandbox;
    build_cases(sandbox);
    sandbox.copy("tests/conformance/assets", "assets");
    sandbox.copy("examples", "examples");
    sandbox.build(
        R"(-t hlsl,msl ${LAMPC_FXC:+--fxc "$LAMPC_FXC"} ${LAMPC_DXC:+--dxc "$LAMPC_DXC"} ${LAMPC_METAL:+--metal "$LAMPC_METAL"})");
    CHECK(sandbox.run(R"(find out -name '*.dxbc' -o -name '*.dxil' -o -name '*.air' | grep -q assets/lit)").exit_code ==
          0);
}

#include "support/sandbox.h"

using namespace test;

namespace {

std::string check_shader(std::string_view body) {
    return check_file("a.frag", fmt::format("#version 450\n{}\nvoid main() {{}}\n", body), "-t spirv");
}

}  // namespace

TEST_CASE("each error in an include is reported once, with the include chain") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/include-errors");
    CHECK(sandbox.run_lampc("check in.frag").standard_error ==
          "in.frag:5:41: error: 'second_typo' is not declared [shader-error]\n"
          "    5 | void main() { result = vec4(fade(1.0) + second_typo); }\n"
          "      |                                         ^~~~~~~~~~~\n"
          "lib/inner.glsl:2:18: error: 'first_typo' is not declared [shader-error]\n"
          "    2 |     return 1.0 / first_typo;\n"
          "      |                  ^~~~~~~~~~\n"
          "lib/outer.glsl:2:10: note: included from here\n"
          "    2 | #include \"inner.glsl\"\n"
          "      |          ^~~~~~~~~~~~\n"
          "in.frag:3:10: note: included from here\n"
          "    3 | #include \"lib/outer.glsl\"\n"
          "      |          ^~~~~~~~~~~~~~~~\n"
          "lampc: 2 errors\n");
    CHECK(sandbox.check("once.frag").empty());
    CHECK(sandbox.check("cycle.frag") ==
          "lib/again.glsl:1:10: error: the includes form a cycle: lib/again.glsl -> lib/again.glsl; use '#pragma once' "
          "or an include guard [include-cycle]\n");
}

TEST_CASE("files with include guards may include each other") {
    const Sandbox sandbox;
    sandbox.write("a.glsl", "#ifndef A\n#define A\n#include \"b.glsl\"\nconst float a = b;\n#endif\n");
    sandbox.write("b.glsl", "#ifndef B\n#define B\n#include \"a.glsl\"\nconst float b = 1.0;\n#endif");
    sandbox.write("x.frag", "#version 330\n#include \"a.glsl\"\nout vec4 c;\nvoid main() { c = vec4(a); }\n");
    CHECK(sandbox.check().empty());
}

TEST_CASE("includes resolve relative to the file, the root and include directories, case-insensitively") {
    const Sandbox sandbox;
    sandbox.write("game/lampc.json", R"({"include_dirs": ["../engine"]})");
    sandbox.write("game/shaders/Near Parts/one.glsl", "const int one = 1;");
    sandbox.write("game/two.glsl", "const int two = 2;");
    sandbox.write("engine/three.glsl", "const int three = 3;");
    sandbox.write("engine/four.glsl", "#error the command line comes first");
    sandbox.write("extra/four.glsl", "const int four = 4;");
    sandbox.write("game/shaders/a.frag", R"(#version 330
#include "near parts\ONE.glsl"
#include "/two.glsl"
#include <three.glsl>
#define FOUR "four.glsl"
#include FOUR
uniform float sum = float(one + two + three + four);
void main() {})");
    CHECK_HAS(sandbox.run_checked("lampc reflect game -I extra"), "default 10");
    CHECK_HAS(check_shader("#include \"gone.glsl\""),
              "a.frag:2:10: error: cannot find 'gone.glsl' in this file's directory");
}

TEST_CASE("byte-order marks and CRLF change no output") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/bom-crlf", "saved");
    for (const char* name : {"bom.frag", "bom_include.frag", "crlf.frag", "half.glsl"}) {
        std::string text = sandbox.read(fmt::format("saved/{}", name));
        std::erase_if(text, [](char c) { return c == '\r' || c < 0; });
        sandbox.write(fmt::format("clean/{}", name), text);
    }
    sandbox.run_checked("lampc build saved -g -o a && lampc build clean -g -o b && diff -r -x .lampc a b");
}

TEST_CASE("macros expand as glslang's own preprocessor expands them") {
    const Sandbox sandbox;
    sandbox.write("a.frag", R"(#version 450
#define TWO 2
#define ADD(a, b) ((a) + (b))
#define APPLY(f, x) f(x, x)
#define JOIN(a, b) a##b
#define NOTHING
#define LATER ADD
#define SPREAD(x) x \
    * 3
const int self = 7;
#define self (self + 1)
const int v12 = 5;
#if defined TWO && !defined(THREE) && (TWO << 2) == 010 && 0x10 / TWO - 1 == 7 && -TWO < 0 && (1 || 0)
const int branch = 1;
#elif 1
const int branch = 2;
#else
#if nested ( garbage
#endif
#endif
#undef TWO
#define TWO 20
#ifdef GL_EXT_scalar_block_layout
const int known = 1;
#endif
#if defined(GL_MADE_up) || defined(GL_ES)
#error
#endif
uniform int values[9] = int[](APPLY(ADD, TWO), JOIN(v, 12), self NOTHING, LATER(1,
    ADD(2, 3)), SPREAD(1 + 1), branch, __VERSION__, VULKAN, known);
void main() {})");
    sandbox.run_checked(fmt::format("'{}' -DVULKAN=100 -E a.frag > b.frag", GLSLANG_PROGRAM));
    const auto read_defaults = [&](const char* file) {
        const std::string text =
            sandbox.run_checked(fmt::format("lampc reflect --json -t spirv {} | tr -d ' \\n'", file));
        const size_t start = text.find("\"default\":");
        return text.substr(start, text.find(']', start) + 1 - start);
    };
    CHECK(read_defaults("a.frag") == "\"default\":[40,5,8,6,4,1,450,100,1]");
    CHECK(read_defaults("b.frag") == read_defaults("a.frag"));
}

TEST_CASE("an error inside a macro is reported at the invocation, with a note at the definition") {
    const Sandbox sandbox;
    sandbox.write("a.frag", "#version 450\n#define HALF (whole * 0.5)\nvoid main() { float x = HALF; }\n");
    CHECK(sandbox.run_lampc("check").standard_error ==
          "a.frag:3:25: error: 'whole' is not declared; did you mean 'while'? [shader-error]\n"
          "    3 | void main() { float x = HALF; }\n"
          "      |                         ^~~~\n"
          "a.frag:2:15: note: expanded from this macro\n"
          "    2 | #define HALF (whole * 0.5)\n"
          "      |               ^~~~~\n");
}

TEST_CASE("malformed directives are reported") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"#if 1", "2:1: error: this conditional has no #endif"},
        {"#endif", "2:1: error: #endif has no #if before it"},
        {"#if 0\n#else\n#elif 1\n#endif", "4:1: error: #elif cannot follow #else"},
        {"#if 1.5\n#endif", "2:5: error: expected an integer in the condition, not '1.5'"},
        {"#if 1 / 0\n#endif", "error: the condition divides by zero"},
        {"#defnie A", "2:1: error: unknown directive '#defnie'; did you mean 'define'?"},
        {"#define A 1\n#define A 2", "3:9: error: macro 'A' is already defined with a different value"},
        {"#define F(a, b) a\nint x = F(1);", "3:9: error: macro 'F' expects 2 arguments, not 1"},
        {"#error stop  here", "2:1: error: #error stop here"},
        {"int é;", "2:5: error: a shader cannot contain 'é' outside a comment"},
        {"/* open", "2:1: error: this comment is never closed"},
        {"<<<<<<< HEAD", "2:1: error: the file contains a merge conflict marker"},
    };
    for (const auto& [body, message] : cases) CHECK_HAS(check_shader(body), message);
}

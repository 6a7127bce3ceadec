#include "support/sandbox.h"

using namespace test;

namespace {

// In `pattern`, `{0}` is the zero-based repetition index and `{1}` the one-based index.
std::string repeat_pattern(int count, std::string_view pattern) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
    return text;
}

// The declarations are on line 2, and the statements on line 4.
std::string make_shader(const std::string& declarations, const std::string& statements) {
    return fmt::format("#version 450\nin vec4 v; out vec4 o; {}\nvoid main() {{ o = v;\n{}\n}}\n", declarations,
                       statements);
}

// Returns the diagnostics without the column, which depends on the glslang version.
std::string check_shader(const std::string& declarations, const std::string& statements,
                         const std::string& targets = "spirv") {
    std::string text = check_file("a.frag", make_shader(declarations, statements), "-t " + targets);
    const size_t end = text.find(": error");
    if (const size_t column = text.rfind(':', end - 1); end != std::string::npos && column != std::string::npos)
        text.erase(column, end - column);
    return text;
}

std::string make_doubling_structs(int levels) {
    return "struct S0 { float a, b; };" + repeat_pattern(levels, "struct S{1} {{ S{0} a, b; }};");
}

std::string make_doubling_calls(int levels) {
    return "vec4 f0(vec4 x) { return sin(x); }" +
           repeat_pattern(levels, "vec4 f{1}(vec4 x) {{ return f{0}(f{0}(x)); }}");
}

}  // namespace

TEST_CASE("a variable outside a block is limited to 2^20 scalars") {
    const std::string expected_error =
        "a.frag:4: error: 'a' exceeds the limit of 1048576 scalars outside a block [limit]\n";
    CHECK(check_shader("", "vec4 a[262144]; a[int(v.x)] = v; o = a[1];", "spirv,glsl,hlsl,msl").empty());
    CHECK(check_shader("", "vec4 a[262145]; a[int(v.x)] = v; o = a[1];") == expected_error);
    CHECK(check_shader("in float a[65536][65536];", "o.x = a[1][1];") == expected_error);
}

TEST_CASE("type nesting depth and member count are limited") {
    CHECK(check_shader("", "float a" + repeat_pattern(201, "[1]") + "; o.x = a" + repeat_pattern(201, "[0]") + ";") ==
          "a.frag:4: error: 'a' exceeds the limit of 200 nested structs and arrays [limit]\n");
    CHECK(check_shader(make_doubling_structs(13), "S13 s; s" + repeat_pattern(14, ".a") + " = v.x; S13 t = s; o.x = t" +
                                                      repeat_pattern(14, ".a") + ";")
              .empty());
    CHECK(check_shader("uniform B {" + repeat_pattern(16384, "float m{0};") + "};", "o.x = m0;") ==
          "a.frag: error: 'B' exceeds the limit of 16383 members [limit]\n");
}

TEST_CASE("a stage is limited to 4096 globals") {
    CHECK(check_shader(repeat_pattern(4095, "uniform sampler2D t{0};"), "") ==
          "a.frag: error: the stage exceeds the limit of 4096 global variables and resources [limit]\n");
}

TEST_CASE("an exponential call tree is emitted without inlining, up to a limit") {
    CHECK(check_shader(make_doubling_calls(14), "o = f14(v);", "spirv,glsl,essl100,hlsl,msl,wgsl").empty());
    CHECK(check_shader(make_doubling_calls(70), "o = f70(v);") ==
          "a.frag: error: with every call inlined, the stage exceeds the limit of 4000000 instructions [limit]\n");
}

TEST_CASE("a function's control flow has limits") {
    CHECK(check_shader("", repeat_pattern(4097, "if (o.x < 1.0) o += v;")) ==
          "a.frag:4: error: this function exceeds the limit of 4096 branches and loops [limit]\n");
    CHECK(check_shader("", repeat_pattern(65, "while (o.x < 1.0)") + "o += v;") ==
          "a.frag:4: error: this function exceeds the limit of 64 nested loops [limit]\n");
    const auto make_fallthrough_switch = [](int count) {
        return "switch (int(v.x)) {" + repeat_pattern(count + 1, "case {0}: o += v;") + "}";
    };
    CHECK(check_shader("", make_fallthrough_switch(256)).empty());
    CHECK(check_shader("", make_fallthrough_switch(257)) ==
          "a.frag:4: error: this switch exceeds the limit of 256 cases that fall through [limit]\n");
}

TEST_CASE("an initializer that exceeds the SPIR-V instruction size is rejected") {
    CHECK(check_shader("const float a[] = float[](" + repeat_pattern(65540, "1.0,") + "2.0);", "o.x = a[int(v.x)];") ==
          "a.frag: error: an initializer, struct or switch exceeds SPIR-V's limit of 65535 words in one instruction "
          "[limit]\n");
}

TEST_CASE("essl100 limits element-wise array copies") {
    CHECK(check_shader("", "float a[4000], b[4000];" + repeat_pattern(9, "a[int(v.x)] = {0}.0; b = a;") + "o.x = b[1];",
                       "essl100") ==
          "a.frag:4: error: essl100 cannot express this: array copies of more than 65536 elements in total "
          "[target-feature]\n");
}

TEST_CASE("each of WGSL's limits has its own message") {
    CHECK(check_shader("", repeat_pattern(62, "if (v.x < {0}.0) o.x += 1.0; else ") + "o.y = 1.0;", "wgsl") ==
          "a.frag:4: error: wgsl cannot express this: statements nested more than 60 levels deep, where each 'else if' "
          "adds a level [target-feature]\n");
    CHECK(check_shader("", "switch (int(v.x)) {" + repeat_pattern(200, "case {0}: o += v;") + "}", "wgsl") ==
          "a.frag:4: error: wgsl cannot express this: switch fallthrough that needs the function to grow more than 64 "
          "times by duplicating cases [target-feature]\n");
}

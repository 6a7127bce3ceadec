#include "integration/fx_checks.h"

using namespace test;

namespace {

// Repeats `pattern` `count` times. {0} counts from 1, and {1} from 0.
std::string repeat_pattern(std::string_view pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i + 1, i);
    return text;
}

// Returns the last error message, without its location.
std::string get_last_message(const std::string& output) { return output.substr(output.rfind("error: ") + 7); }

}  // namespace

TEST_CASE("long sums and chains of 'else if' build") {
    CHECK(check_shader_body("v = v" + repeat_pattern(" + v", 400) + ";").empty());
    CHECK(check_effect("float4 PS(float4 v : TEXCOORD0) : COLOR {" +
                           repeat_pattern("if (v.x == {0}) v.y = {0}; else ", 400) + "v = 0; return v; }",
                       "-t spirv")
              .empty());
}

TEST_CASE("a long chain of calls builds") {
    CHECK(
        check_shader_body("v = f1000(v);", "float4 f0(float4 x) { return x; }" +
                                               repeat_pattern("float4 f{0}(float4 x) {{ return f{1}(x) + 1; }}", 1000))
            .empty());
}

TEST_CASE("excessive nesting is rejected, with or without balanced brackets") {
    CHECK(get_last_message(
              check_shader_body("v = " + repeat_pattern("(", 5000) + "v" + repeat_pattern(")", 5000) + ";")) ==
          "the code is nested deeper than the limit of 200 brackets or 500 branches [limit]\n");
    CHECK(get_last_message(check_shader_body("v = v" + repeat_pattern("[0]", 50'000) + ";")) ==
          "this expression exceeds the limit of 2000 operators [limit]\n");
    const std::string depth_error = "this is nested deeper than the limit of 3000 levels [limit]\n";
    CHECK(get_last_message(check_shader_body(repeat_pattern("{{ );", 50'000))) ==
          "the number of errors exceeds the limit of 1000; further errors are omitted [limit]\n");
    CHECK(get_last_message(check_shader_body(repeat_pattern("if (true) do v++; while (false); else ", 20'000) + ";")) ==
          depth_error);
    CHECK(get_last_message(check_shader_body("", repeat_pattern("float a < ;", 50'000))) == depth_error);
    CHECK(get_last_message(check_shader_body("v = tex2D(s50000, 0);",
                                             "sampler s0;" + repeat_pattern("static sampler s{0} = s{1};", 50'000))) ==
          depth_error);
}

TEST_CASE("a short effect cannot cause unbounded evaluation or code generation") {
    const std::string type_size_error = "this type exceeds the limit of 65536 scalars or 16 dimensions [limit]\n";
    CHECK(get_last_message(check_shader_body("float a[1000][1000];")) == type_size_error);
    CHECK(get_last_message(check_shader_body("float a[40000]; float b[] = {a, a};")) == type_size_error);
    CHECK(get_last_message(check_shader_body(repeat_pattern("float a{0}[65536];", 1000))) ==
          "the code generated for the effect exceeds the limit of 8 MiB [limit]\n");
    const std::string step_limit_error = "evaluating the effect exceeds the limit of 4000000 steps here [limit]\n";
    CHECK(get_last_message(check_shader_body(repeat_pattern("(float[65536])1;", 10'000))) == step_limit_error);
    CHECK(get_last_message(check_shader_body(
              "", repeat_pattern("struct S{0} {{ float a; }}; void F(S{0} s) {{}}", 5000))) == step_limit_error);
    CHECK(get_last_message(check_effect(
              white_shader + repeat_pattern("int i{0};", 100) + "PixelShader A[] = {compile ps_3_0 PS()};" +
              "technique { pass { PixelShader = (A[0 * (0" + repeat_pattern(" + i{0}", 100) + ")]); } }")) ==
          step_limit_error);
}

TEST_CASE("an effect's lists have limits") {
    CHECK(get_last_message(check_shader_body("", repeat_pattern("float p{0};", 10'001))) ==
          "the effect exceeds the limit of 10000 parameters [limit]\n");
    CHECK(get_last_message(check_shader_body("", "float p <" + repeat_pattern("int a{0} = 1;", 1001) + ">;")) ==
          "this list exceeds the limit of 1000 annotations [limit]\n");
    CHECK(get_last_message(check_effect(white_shader + "technique { pass {" +
                                        repeat_pattern("Texture[{0}] = NULL;", 1001) + "} }")) ==
          "this list exceeds the limit of 1000 states [limit]\n");
    CHECK(get_last_message(check_shader_body("", "struct S {" + repeat_pattern("float a{0};", 1001) + "};")) ==
          "this list exceeds the limit of 1000 members [limit]\n");
    const std::string_view technique = "technique {{ pass {{ PixelShader = compile ps_3_0 PS(); }} }}";
    CHECK(get_last_message(check_effect(white_shader + repeat_pattern(technique, 4096))) ==
          "the effect exceeds the limit of 4096 programs [limit]\n");
    CHECK(get_last_message(
              check_effect(white_shader + repeat_pattern("float p{0};", 1000) + repeat_pattern(technique, 1000))) ==
          "the effect's program count times its parameter count exceeds the limit of 500000 [limit]\n");
}

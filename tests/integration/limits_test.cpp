#include "support/sandbox.h"

using namespace test;

namespace {

// In `fragment`, `{0}` is the repetition index and `{1}` is the next index.
std::string repeat_formatted(std::string_view fragment, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(fragment), i, i + 1);
    return text;
}

std::string repeat_text(std::string_view fragment, int count) {
    std::string text;
    while (count-- > 0) text += fragment;
    return text;
}

std::string make_shader(std::string_view globals, std::string_view body = "") {
    return fmt::format(
        "#version 450\nlayout(location = 0) out float x;\n{}\nvoid main() {{ x = gl_FragCoord.x; {} }}\n", globals,
        body);
}

// Returns the distinct messages with the code `limit`, without locations.
std::string collect_limit_errors(const Sandbox& sandbox) {
    const std::string output = sandbox.check();
    std::string messages;
    for (size_t end = output.find(" [limit]"); end != std::string::npos; end = output.find(" [limit]", end + 1)) {
        const size_t start = output.rfind("error: ", end) + 7;
        if (const std::string message = output.substr(start, end - start); !has_substring(messages, message))
            messages += message;
    }
    return messages;
}

std::string collect_limit_errors(const std::string& name, const std::string& text) {
    const Sandbox sandbox;
    sandbox.write("game.project", "");
    sandbox.write(name, text);
    return collect_limit_errors(sandbox);
}

constexpr std::string_view light = R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1})";

}  // namespace

TEST_CASE("JSON limits are enforced") {
    CHECK(collect_limit_errors("a.light.json", repeat_text("[", 513)) ==
          "values are nested deeper than the limit of 512");
    CHECK(collect_limit_errors("a.light.json", "[" + repeat_text("1,", 2'000'001)) ==
          "the number of values exceeds the limit of 2000000");
    CHECK(check_file("a.light.json",
                     R"({"name": ")" + repeat_text(",", 2'000'001) + "\", " + std::string(light.substr(1)))
              .empty());
    CHECK(collect_limit_errors("a.scene.json", R"({"objects": [)" + repeat_text("1,", 1'000) + "1]}") ==
          "the number of errors exceeds the limit of 1000; further errors are omitted");
    CHECK(collect_limit_errors("a.scene.json", R"({"objects": [)" + repeat_text("1,", 999) + "1]}").empty());
    CHECK(collect_limit_errors("a.scene.json", fmt::format(R"({{"objects": [{{"id": "{}", "lights": [{}{}]}}]}})",
                                                           std::string(1 << 20, 'a'),
                                                           repeat_text(std::string(light) + ",", 64), light)) ==
          "the total size of the scene's object ids exceeds the limit of 64 MiB");
    const std::string output = collect_limit_errors(
        "a.scene.json", fmt::format(R"({{"objects": [{{"lights": ["{}"]}}]}})", repeat_text("a/", 5'000)));
    CHECK(output.ends_with("a/a/' exceeds the maximum path length"));
    CHECK(output.size() < 2'100);
}

TEST_CASE("variant limits are enforced") {
    const auto make_material = [](const std::string& axes) {
        return R"({"effect": "ambient", "variants": {)" + axes + R"("Z": [0]}})";
    };
    CHECK(collect_limit_errors("a.material.json", make_material(repeat_formatted(R"("V{0}": [0, 1],)", 17))) ==
          "the variants exceed the limit of 65536 combinations");
    CHECK(collect_limit_errors("a.material.json", make_material(repeat_formatted(R"("V{0}": [0],)", 50))) ==
          "this macro makes a variant name exceed the file name limit of 255 bytes");
}

TEST_CASE("Defold file limits are enforced") {
    CHECK(collect_limit_errors("a.collection", repeat_text("a {", 513)) ==
          "messages are nested deeper than the limit of 512");
    CHECK(collect_limit_errors("a.collection", "a: [" + repeat_text("1,", 1'000'001)) ==
          "the number of fields exceeds the limit of 1000000");
    CHECK(collect_limit_errors("a.collection", repeat_formatted(R"(instances {{ id: "{0}" children: "{1}" }})", 513) +
                                                   R"(instances { id: "513" })") ==
          "objects and collections are nested deeper than the limit of 512");

    const Sandbox sandbox;
    sandbox.copy("examples/defold/lights", "lights");
    sandbox.write("game.project", "");
    sandbox.write("a.go", R"(components { component: "/lights/sky.ambient_light" })");
    sandbox.write("1.part", repeat_text(R"(instances { prototype: "/a.go" })", 501));
    sandbox.write("a.collection", repeat_text(R"(collection_instances { collection: "/1.part" })", 500));
    CHECK(collect_limit_errors(sandbox) ==
          "the scene with its nested collections exceeds the limit of 500000 objects and lights");
}

TEST_CASE("the number of symbolic link paths to a directory is limited") {
    const Sandbox sandbox;
    sandbox.run_checked(
        "mkdir 0; for i in $(seq 30); do mkdir $i; ln -s ../$i $((i - 1))/a; ln -s ../$i $((i - 1))/b; done");
    CHECK(collect_limit_errors(sandbox) == "the symbolic links to this directory exceed the limit of 1000 paths");
}

TEST_CASE("preprocessor limits are enforced") {
    const std::string token_limit_message =
        "with its includes and macros expanded, the shader exceeds the limit of 2000000 tokens";
    const auto collect_errors = [](const std::string& text) {
        return collect_limit_errors("a.frag", make_shader(text));
    };
    CHECK(collect_errors(repeat_formatted("#define M{1} M{0} M{0}\n", 40) + "M40") == token_limit_message);
    CHECK(collect_errors("#define M0 " + std::string(100'000, 'a') + '\n' +
                         repeat_formatted("#define M{1} M{0} M{0}\n", 16) + "M16") == token_limit_message);
    CHECK(collect_errors("#define M(a) " + repeat_text("a ", 2'000) + '\n' + repeat_text("M() ", 2'000)) ==
          token_limit_message);
    CHECK(collect_errors("#define M(a) a\n" + repeat_text("M(", 201) + "1" + repeat_text(")", 201)) ==
          "macro arguments are nested deeper than the limit of 200");
    CHECK(collect_errors("#if " + repeat_text("(", 201) + "\n#endif") ==
          "the condition is nested deeper than the limit of 200");
    CHECK(collect_errors(repeat_text("#warning\n", 1'001)) ==
          "the shader's diagnostic count exceeds the limit of 1000");
    CHECK(collect_errors(repeat_formatted("#ifdef GL_a{0}\n#endif\n", 501)) ==
          "the number of identifiers that start with GL_ exceeds the limit of 500");

    for (const int include_count : {1, 2}) {
        const Sandbox sandbox;
        const int depth = include_count == 1 ? 65 : 40;
        for (int i = 0; i <= depth; ++i)
            sandbox.write(fmt::format("{}.glsl", i),
                          repeat_text(fmt::format("#include \"{}.glsl\"\n", i + 1), i < depth ? include_count : 0));
        sandbox.write("a.frag", make_shader("#include \"0.glsl\""));
        CHECK(collect_limit_errors(sandbox) ==
              (include_count == 1 ? "includes are nested deeper than the limit of 64" : token_limit_message));
    }
}

TEST_CASE("input that would exhaust glslang's stack, time or memory is rejected first") {
    const auto collect_errors = [](const std::string& globals, const std::string& body = "") {
        return collect_limit_errors("a.frag", make_shader(globals, body));
    };
    const std::string nesting_limit_message =
        "the code is nested deeper than the limit of 200 brackets or 500 branches";
    CHECK(collect_errors("", "x = " + repeat_text("(", 201) + "x" + repeat_text(")", 201) + ";") ==
          nesting_limit_message);
    CHECK(collect_errors("", repeat_text("if (x > 0.0) x = 1.0; else ", 501) + ";") == nesting_limit_message);
    for (const std::string& expression :
         {repeat_text("x + ", 2'001) + "x", "x" + repeat_text("[0]", 2'002), "abs" + repeat_text("(x)", 2'002)})
        CHECK(collect_errors("", "x = " + expression + ";") == "this expression exceeds the limit of 2000 operators");
    CHECK(collect_errors("struct S0 { float a; };" + repeat_formatted("struct S{1} {{ S{0} a; }};", 100)) ==
          "this struct's nesting depth exceeds the limit of 100");
    CHECK(collect_errors("struct S0 { float a; };" + repeat_formatted("struct S{1} {{ S{0} a, b; }};", 40)) ==
          "this struct's member count, including nested members, exceeds the limit of 100000");
    CHECK(collect_errors(repeat_formatted("void f{0}() {{}}", 10'000)) ==
          "the number of functions exceeds the limit of 10000");
    CHECK(collect_errors("", "switch (int(x)) {" + repeat_formatted("case {0}: break;", 16'384) + "}") ==
          "the number of cases in this switch exceeds the limit of 16383");
    CHECK(collect_errors("", repeat_formatted("x = {0}.0;", 100'001)) ==
          "the number of distinct numeric literals exceeds the limit of 100000");
    CHECK(collect_errors("struct S {" + repeat_formatted("sampler2D t{0};", 100) + "};" +
                         repeat_formatted("uniform S u{0};", 11)) ==
          "the number of samplers in uniform structs exceeds the limit of 1000");

    const std::string element_limit_message =
        "this aggregate is used as a value, and its element count exceeds the limit of 16384";
    CHECK(collect_errors("const int N = 1000 * 1000; float a[N], b[N];", "if (a == b) x = 1.0;") ==
          element_limit_message);
    CHECK(collect_errors("struct S { float m[200]; }; S a[200];", "S b[200] = a;") == element_limit_message);
    CHECK(collect_errors("buffer B { float a[1000000]; } u;", "float b[1000000] = u.a;") == element_limit_message);
    CHECK(collect_errors("#extension GL_EXT_null_initializer : enable\nfloat a[1000000] = {};") ==
          element_limit_message);
    std::string doubling = "const float a0[] = {1.0, 2.0};";
    for (int i = 0; i < 40; ++i)
        doubling += fmt::format("const float a{1}{2} = {{a{0}, a{0}}};", i, i + 1, repeat_text("[]", i + 2));
    CHECK(collect_errors(doubling) == element_limit_message);
}

TEST_CASE("indexing a large array, or reusing its name, does not count toward the element limit") {
    CHECK(check_file("a.frag",
                     make_shader("layout(binding = 0) buffer B { float r[100000], offset[100000], t[100000]; } u;\n"
                                 "layout(binding = 1) uniform C { layout(offset = 16) vec4 v; };\n"
                                 "float twice(float s, float t) { return s + t; }",
                                 "x = u.r[3] + float(u.offset.length()) + twice(v.r, 1.0);"))
              .empty());
}

TEST_CASE("code at the nesting limits builds on every thread, regardless of the stack size limit") {
    const Sandbox sandbox;
    for (int i = 0; i < 2; ++i) {
        sandbox.write(fmt::format("{}.frag", i),
                      make_shader("", fmt::format("x = {}{}.0; {} x = {}x{};", repeat_text("x + ", 1'990), i,
                                                  repeat_text("if (x > 0.0) ", 100), repeat_text("(", 190),
                                                  repeat_text(")", 190))));
    }
    sandbox.run_checked("ulimit -s 256 && lampc check -j 2 -t spirv,glsl");
}

TEST_CASE("a shader builds even if SSA rewriting would overflow the id bound of SPIR-V") {
    // Each variable needs an id at each merge block, and 4500 * 990 exceeds 4194303.
    const std::string body = repeat_formatted("float v{0} = x;", 4'500) + repeat_text("if (x > 0.5) x += 1.0;", 990) +
                             repeat_formatted("x += v{0};", 4'500);
    CHECK(check_file("a.frag", make_shader("", body), "-t spirv") == "");
    // So does each case that the previous case falls through to: 2500 * 10 * 200.
    const std::string cases = "switch (int(x)) {" + repeat_formatted("case {0}: x += 1.0;", 200) + "}";
    const std::string fallthrough_body =
        repeat_formatted("float v{0} = x;", 2'500) + repeat_text(cases, 10) + repeat_formatted("x += v{0};", 2'500);
    CHECK(check_file("a.frag", make_shader("", fallthrough_body), "-t spirv") == "");
}

TEST_CASE("a shader that stresses glslang's error recovery fails, and the others are built") {
    const Sandbox sandbox;
    sandbox.write("a.frag", make_shader("", "float a[] = {}; vec2 v = {};"));
    sandbox.write("b.frag", make_shader("", "atomicAdd(1, 2);"));
    sandbox.write("c.frag", make_shader(""));
    const CommandResult result = sandbox.run_lampc("build -o out -t spirv");
    CHECK(result.exit_code == 1);
    CHECK(result.standard_error.starts_with("a.frag:"));
    CHECK_HAS(result.standard_error, "\nb.frag:");
    CHECK(sandbox.list_files("out/spirv") == "c.frag.spv ");
}

TEST_CASE("columns are correct in a long line of multibyte characters") {
    const std::string start = R"({"description": ")" + repeat_text("é", 3'000) + R"(", )";
    CHECK(check_file("a.light.json", "\n" + start + R"("q": 1, )" + std::string(light.substr(1))) ==
          fmt::format("a.light.json:2:{}: warning: unknown key 'q' [unknown-key]\n", start.size() - 3'000 + 1));
}

TEST_CASE("cooperative matrices trigger neither the decimal comma warning nor the element limit") {
    CHECK(check_file("a.comp", R"(#version 450
#extension GL_NV_cooperative_matrix : enable
#extension GL_KHR_memory_scope_semantics : enable
layout(binding = 0) buffer B { float values[1000000]; };
void main() {
    fcoopmatNV<32, gl_ScopeSubgroup, 16,8> m;
    coopMatLoadNV(m, values, 0, 16, false);
    coopMatStoreNV(m, values, 128, 16, false);
})",
                     "-t spirv")
              .empty());
}

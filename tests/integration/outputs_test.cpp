#include "support/sandbox.h"

using namespace test;

namespace {

constexpr std::string_view light = R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1})";
constexpr std::string_view shader = "#version 450\nvoid main() {}\n";

}  // namespace

TEST_CASE("input discovery groups unreferenced shaders, and skips hidden, excluded and output files") {
    const Sandbox sandbox;
    sandbox.write("lampc.json", R"({"targets": ["spirv"], "exclude": ["old", "**/*_test.frag"]})");
    for (const char* name : {"m/lit.vert", "m/lit.FRAG", "m/lit.comp", "m/alone.comp", "m/half.frag", "m/named.frag",
                             "m/old/a.frag", "m/a_test.frag", ".git/a.frag", "m/.#lit.frag", "m/notes.glsl"}) {
        sandbox.write(name, shader);
    }
    sandbox.write("owner.material.json", R"({"fragment": "/m/named.frag"})");
    fs::create_directory_symlink(sandbox.get_directory(), sandbox.get_directory() / "m/loop");
    sandbox.build();
    sandbox.write("out/copied.frag", "not a shader");
    sandbox.build();
    CHECK(sandbox.list_files("out/spirv") ==
          "m/alone.comp.spv m/half.frag.spv m/lit.comp.comp.spv m/lit.frag.spv m/lit.vert.spv owner.frag.spv ");
    CHECK(sandbox.list_files("out/include") == "m/alone.h m/half.h m/lit.comp.h m/lit.h owner.h ");
}

TEST_CASE("output paths are relative to the root") {
    const Sandbox sandbox;
    for (const char* name : {"one/x/a.light.json", "one/y/b.light.json", "two/c.light.json"})
        sandbox.write(name, light);
    const auto list_light_outputs = [&](const std::string& arguments) {
        fs::remove_all(sandbox.get_directory() / "out");
        sandbox.build(arguments);
        return sandbox.list_files("out/lights");
    };
    CHECK(list_light_outputs("one") == "x/a.json y/b.json ");
    CHECK(list_light_outputs("one/x/a.light.json") == "a.json ");
    CHECK(list_light_outputs("one/x/a.light.json one/y/b.light.json") == "x/a.json y/b.json ");
    CHECK(list_light_outputs("one/x --root .") == "one/x/a.json ");
    sandbox.write("one/lampc.json", "{}");
    CHECK(list_light_outputs("one/x/a.light.json") == "x/a.json ");
    CHECK(list_light_outputs("one/x two") == "one/x/a.json two/c.json ");
    CHECK(sandbox.run_lampc("check two --root one").exit_code == 2);
}

TEST_CASE("each nested project has its own settings") {
    const Sandbox sandbox;
    for (const int count : {1, 2}) {
        sandbox.write(fmt::format("p{}/lampc.json", count), fmt::format(R"({{"light": {{"max_count": {}}}}})", count));
        sandbox.write(fmt::format("p{}/a.scene.json", count), R"({"objects": []})");
    }
    sandbox.build();
    CHECK(sandbox.read("out/scenes/p1/a.bin").size() == 80);
    CHECK(sandbox.read("out/scenes/p2/a.bin").size() == 144);
}

TEST_CASE("outputs are identical for any directory, input order and job count, also with -g") {
    const Sandbox sandbox;
    sandbox.copy("examples", "here");
    sandbox.copy("examples", "else where/deeper");
    sandbox.run_checked(
        "lampc build here -g -j1 -o a && cd 'else where/deeper' && lampc build scenes shaders materials defold lights "
        "-g -j7 -o ../../b");
    sandbox.run_checked("diff -r -x .lampc a b");
    CHECK(sandbox.run("grep -rlE 'lampc-test|deeper' a").exit_code == 1);
}

TEST_CASE("a file is replaced only when it changed") {
    const Sandbox sandbox;
    sandbox.write("a.frag", shader);
    sandbox.build("-t glsl");
    sandbox.run_checked("touch -d 2001-01-01 out/*/*");
    sandbox.write("a.frag", "#version 450\nvoid main() { discard; }\n");
    sandbox.build("-t glsl");
    CHECK(sandbox.run_checked("find out/*/* -newermt 2002-01-01") == "out/glsl/a.frag.glsl\n");
}

TEST_CASE("an asset with errors keeps its previous outputs, and the others are built") {
    const Sandbox sandbox;
    sandbox.write("a.frag", shader);
    sandbox.write("a.material.json", R"({"fragment": "a.frag", "variants": {"A": [0]}})");
    sandbox.build("-t spirv");
    const std::string previous_files = sandbox.list_files("out");
    sandbox.write("a.material.json", R"({"fragment": "a.frag",, })");
    sandbox.write("b.light.json", light);
    CHECK(sandbox.run_lampc("build -t spirv -o out").exit_code == 1);
    CHECK(sandbox.list_files("out") == "include/a.h lights/b.json reflection/a.A_0.json spirv/a.A_0.frag.spv ");
    CHECK(previous_files == "include/a.h reflection/a.A_0.json spirv/a.A_0.frag.spv ");
}

TEST_CASE("an output is deleted only when its source is deleted or no longer produces it") {
    const Sandbox sandbox;
    sandbox.write("s/a.vert", shader);
    sandbox.write("s/a.frag", shader);
    sandbox.write("sub/b.light.json", light);
    sandbox.write("m.material.json", R"({"vertex": "s/a.vert", "fragment": "s/a.frag", "variants": {"A": [0, 1]}})");
    sandbox.write("out/spirv/user.spv", "");
    sandbox.build("-t spirv");
    sandbox.build("-t msl");
    CHECK(sandbox.exists("out/spirv/m.A_1.vert.spv"));

    sandbox.write("m.material.json", R"({"fragment": "s/a.frag", "variants": {"A": [0]}})");
    fs::remove(sandbox.get_directory() / "s/a.vert");
    fs::remove(sandbox.get_directory() / "sub/b.light.json");
    sandbox.build("-t msl");
    CHECK(sandbox.list_files("out") ==
          "include/m.h msl/m.A_0.frag.metal reflection/m.A_0.json spirv/m.A_0.frag.spv spirv/user.spv ");
    CHECK(!sandbox.exists("out/lights"));
}

TEST_CASE("a new material replaces the outputs of the shaders that it references") {
    const Sandbox sandbox;
    sandbox.write("a.frag", shader);
    sandbox.write("b.frag", shader);
    sandbox.build("-t spirv");
    sandbox.write("a.material.json", R"({"fragment": "a.frag"})");
    sandbox.write("c.material.json", R"({"fragment": "b.frag"})");
    sandbox.build("-t spirv");
    CHECK(sandbox.list_files("out/spirv") == "a.frag.spv c.frag.spv ");
}

TEST_CASE("separate builds into one directory keep each other's files, even when concurrent") {
    const Sandbox sandbox;
    for (int i = 0; i < 8; ++i) sandbox.write(fmt::format("{}.light.json", i), light);
    sandbox.run_checked("for i in 0 1 2 3 4 5 6 7; do lampc build $i.light.json -o out & done; wait");
    sandbox.run_checked("rm [1-7].light.json");
    sandbox.write("other/0.light.json", R"({"type": "ambient", "color": [0, 0, 1], "intensity": 1})");
    CHECK(sandbox.run_lampc("build other -o out").get_diagnostic_lines() ==
          "other/0.light.json: error: this would overwrite 'out/lights/0.json', which another invocation built from "
          "'0.light.json'; build both in one invocation, or use two output directories [output-conflict]\n");
    CHECK(sandbox.list_files("out") == "lights/0.json ");
}

TEST_CASE("two sources that would write one path or identifier are an error, in check too") {
    const Sandbox sandbox;
    sandbox.write("a.frag", shader);
    sandbox.write("a.material.json", R"({"effect": "ambient"})");
    CHECK(sandbox.check() ==
          "a.frag: error: this file and 'a.material.json' would both write 'include/a.h'; rename one of them "
          "[output-conflict]\n");
    sandbox.write("x/a-b.frag", shader);
    sandbox.write("x/a_b.frag", shader);
    CHECK_HAS(sandbox.run_lampc("build x -o out").get_diagnostic_lines(),
              "would both define 'a_b_glsl_fragment_entry'");
    CHECK(!sandbox.exists("out/include"));
}

TEST_CASE("an input or a user's header is never overwritten") {
    const Sandbox sandbox;
    sandbox.write("lights/sun.json", light);
    CHECK_HAS(sandbox.run_lampc("build lights/sun.json -o .").standard_error,
              "this would overwrite 'lights/sun.json', which is an input");
    fs::create_directory_symlink(".", sandbox.get_directory() / "link");
    CHECK(sandbox.run_lampc("build lights/sun.json -o link").exit_code == 1);
    CHECK(sandbox.read("lights/sun.json") == light);

    sandbox.write("a.frag", shader);
    sandbox.write("include/a.h", "int user_data;");
    CHECK_HAS(sandbox.run_lampc("build a.frag -o .").standard_error,
              "this would overwrite 'include/a.h', which lampc did not write");
    CHECK(sandbox.read("include/a.h") == "int user_data;");
}

TEST_CASE("an unrecorded file is not overwritten when the output directory contains sources") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", light);
    sandbox.write("lights/a.json", "user_data");
    CHECK(sandbox.run_lampc("build a.light.json -o .").exit_code == 1);
    CHECK(sandbox.read("lights/a.json") == "user_data");
}

TEST_CASE("building one stage does not replace the outputs of the complete program") {
    const Sandbox sandbox;
    sandbox.write("a.vert", shader);
    sandbox.write("a.frag", shader);
    sandbox.build();
    const std::string reflection = sandbox.read("out/reflection/a.json");
    CHECK(sandbox.run_lampc("build a.frag -o out").exit_code == 1);
    CHECK(sandbox.read("out/reflection/a.json") == reflection);
}

TEST_CASE("a tampered manifest removes nothing outside the output directory") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", light);
    sandbox.write("outside_file", "");
    using namespace std::string_view_literals;
    sandbox.write(
        "out/.lampc/outputs",
        "lampc outputs 1\0../outside_file\0../deleted\0a\0-t\0lights/../../outside_file\0../deleted\0a\0-t\0"sv);
    sandbox.build();
    CHECK(sandbox.exists("outside_file"));
}

TEST_CASE("shaders of another build are deleted only when an edit makes them contradict the header") {
    const Sandbox sandbox;
    const auto write_shader = [&](std::string_view members, std::string_view value) {
        sandbox.write("a.frag",
                      fmt::format("#version 330\nuniform B {{ {} }};\nout vec4 c;\nvoid main() {{ c = vec4({}); }}\n",
                                  members, value));
    };
    write_shader("float pad[N], x;", "x");
    sandbox.build("-t hlsl -D N=1");
    sandbox.build("-t msl -D N=2");
    write_shader("float pad[N], x;", "x + 1.0");
    sandbox.build("-t glsl -D N=1");
    CHECK(sandbox.list_files("out") ==
          "glsl/a.frag.glsl hlsl/a.frag.hlsl include/a.h msl/a.frag.metal reflection/a.json ");
    write_shader("float x, pad[N];", "x");
    sandbox.build("-t glsl -D N=1");
    CHECK(sandbox.list_files("out") == "glsl/a.frag.glsl include/a.h msl/a.frag.metal reflection/a.json ");
}

TEST_CASE("a manifest without digests is read completely") {
    using namespace std::string_view_literals;
    const Sandbox sandbox;
    sandbox.write("a.frag", shader);
    for (const char* output : {"out/hlsl/a.frag.hlsl", "out/hlsl/deleted.frag.hlsl"}) sandbox.write(output, "");
    sandbox.write(
        "out/.lampc/outputs",
        "lampc outputs 1\0hlsl/a.frag.hlsl\0../a.frag\0a\0-t\0hlsl/deleted.frag.hlsl\0../deleted.frag\0gone\0-t\0"sv);
    sandbox.build("-t glsl");
    CHECK(sandbox.list_files("out") == "glsl/a.frag.glsl hlsl/a.frag.hlsl include/a.h reflection/a.json ");
}

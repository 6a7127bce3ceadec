#include "source/code.h"
#include "support/sandbox.h"

using namespace test;

TEST_CASE("an invalid command line or an I/O failure exits with status 2") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1})");
    const std::pair<std::string, std::string_view> cases[] = {
        {"biuld", "unknown command 'biuld'; did you mean 'build'? [usage]"},
        {"build", "--output is required"},
        {"help", "unknown command 'help'; see --help [usage]"},
        {"preview -o a.JPG", "--output: a preview is always a PNG; see --help [usage]"},
        {"check --fast", "--fast"},
        {"check -t metal", "unknown target 'metal'; the targets are spirv, glsl, essl, hlsl"},
        {"check -t essl200", "the versions of essl are essl100, essl300, essl310 and essl320"},
        {"check -D 1A=2", "-D: '1A' cannot be the name of a macro"},
        {"check --max-count 65536", "--max-count"},
        {"check missing", "cannot read 'missing': no such file or directory [io]"},
        {"build -o a.light.json", "cannot write 'a.light.json'"},
        {"header >/dev/full", "cannot write to standard output"},
        {"", "Usage"},
    };
    for (const auto& [arguments, message] : cases) {
        const CommandResult result = sandbox.run_lampc(arguments);
        CHECK(result.exit_code == 2);
        CHECK_HAS(result.standard_error, message);
    }
    CHECK(sandbox.run_checked("lampc --version") == "lampc " LAMPC_VERSION "\n");
}

TEST_CASE("check reports the same diagnostics as build, and writes nothing") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases");
    const std::string before = sandbox.list_files(".");
    const CommandResult check_result = sandbox.run_lampc("check -t essl100,hlsl -j3");
    CHECK(sandbox.list_files(".") == before);
    const CommandResult build_result = sandbox.run_lampc("build -t essl100,hlsl -j1 -o out");
    CHECK(check_result.exit_code == 1);
    CHECK(build_result.exit_code == 1);
    CHECK(check_result.standard_error == build_result.standard_error);
}

TEST_CASE("diagnostics are colored on a terminal, unless NO_COLOR is set") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", "1");
    const std::string on_terminal = fmt::format("TERM=xterm script -qec \"'{}' check\" /dev/null", LAMPC_PROGRAM);
    CHECK_HAS(sandbox.run("NO_COLOR= " + on_terminal).standard_output, "\x1b[31merror:");
    CHECK_LACKS(sandbox.run("NO_COLOR=1 " + on_terminal).standard_output, "\x1b");
    CHECK_LACKS(sandbox.run_lampc("check").standard_error, "\x1b");
}

TEST_CASE("the manual describes every code") {
    const std::string manual = read_file(fs::path(LAMPC_SOURCE_DIR) / "docs/diagnostics.md");
    for (const lampc::CodeInfo& code : lampc::all_codes) {
        CHECK_MESSAGE(has_substring(manual, fmt::format("| `{}` | {} |", code.name,
                                                        code.severity == lampc::Severity::Error ? "error" : "warning")),
                      std::string(code.name));
    }
}

TEST_CASE("with a compiler command, build writes the bytecode in the directory of the generated shader") {
    const Sandbox sandbox;
    sandbox.write("it's $a.frag", "#version 450\nvoid main() {}");
    // Writes its options, then its input, into its output.
    sandbox.write("fake compiler",
                  R"(while [ $# -gt 2 ]; do options="$options $1"; shift; done; { echo $options; cat "$2"; } > "$1")");
    sandbox.build(R"(--fxc 'sh "fake compiler"' --dxc 'sh "fake compiler"' --metal 'sh "fake compiler"')");
    CHECK(sandbox.read("out/hlsl/it's $a.frag.dxbc") ==
          "-nologo -T ps_5_0 -E main -Fo\n" + sandbox.read("out/hlsl/it's $a.frag.hlsl"));
    CHECK(sandbox.read("out/hlsl/it's $a.frag.dxil").starts_with("-nologo -T ps_6_0 -E main -Fo\n"));
    CHECK(sandbox.read("out/msl/it's $a.frag.air").starts_with("-std=macos-metal2.2 -c -o\n"));

    const CommandResult result = sandbox.run_lampc("build -o out --dxc 'echo invalid input; false'");
    CHECK(result.exit_code == 1);
    CHECK(result.standard_error ==
          "it's $a.frag: error: DXC rejected the hlsl output of this shader [bytecode]\nlampc: note: invalid input\n");
    CHECK(sandbox.run_lampc("build -o out --fxc no-such-compiler").exit_code == 2);
    sandbox.build();
    CHECK(sandbox.list_files("out/hlsl") == "it's $a.frag.hlsl ");
}

TEST_CASE("a header's language follows its file extension unless --lang is given, and - is standard output") {
    const Sandbox sandbox;
    sandbox.write("m.material.json", R"({"effect": "ambient"})");
    sandbox.run_checked("lampc header -o a.rs && lampc header --lang rust -o - | cmp - a.rs");
    sandbox.run_checked("lampc header --lang c -o a.ts && lampc header | cmp - a.ts");
    CHECK(sandbox.list_files(".") == "a.rs a.ts m.material.json ");
}

TEST_CASE("a compiler command without a matching target is reported") {
    const Sandbox sandbox;
    sandbox.write("m.material.json", R"({"effect": "ambient"})");
    CHECK(sandbox.run_lampc("check -t glsl --dxc false").standard_error ==
          "lampc: note: hlsl is not among the targets, so neither FXC nor DXC was run\n");
}

#include <string>
#include <string_view>

#include "glslang/glslang.h"
#include "support/sandbox.h"

using namespace test;

namespace {

// Both crash glslang 12: the first before it logs anything, the second after it logs two errors.
constexpr std::string_view silent_crash = "atomicCounter();";
constexpr std::string_view logged_crash = "float a[][] = {{}, {}};";

constexpr std::string_view cross_crash_environment = "CRASH_IN_CROSS=1 LD_PRELOAD='" FAULTS_LIBRARY "'";

// Later versions of glslang may reject these shaders without crashing.
bool is_crash_expected() { return lampc::glslang_api::get_version().starts_with("12."); }

std::string make_shader(std::string_view body) {
    return fmt::format("#version 440\nlayout(location = 0) out float x;\nvoid main() {{\n{}\n}}\n", body);
}

size_t count_occurrences(std::string_view text, std::string_view substring) {
    size_t count = 0;
    for (size_t i = text.find(substring); i != std::string_view::npos; i = text.find(substring, i + 1)) ++count;
    return count;
}

// Runs `lampc build --watch` with its output in the file `log`.
class WatchProcess {
public:
    explicit WatchProcess(const Sandbox& sandbox, std::string_view environment = "") : sandbox_(sandbox) {
        sandbox.run_checked(fmt::format(": > log; {} '{}' build --watch in -o out -t glsl >> log 2>&1 & echo $! > pid",
                                        environment, LAMPC_PROGRAM));
    }
    WatchProcess(const WatchProcess&) = delete;
    WatchProcess& operator=(const WatchProcess&) = delete;
    ~WatchProcess() { sandbox_.run("kill $(cat pid)"); }

    void wait_for_build_count(int count) const {
        sandbox_.run(fmt::format(
            "for i in $(seq 1500); do [ $(grep -c watching log) -ge {} ] && break; sleep 0.02; done", count));
        REQUIRE(count_occurrences(sandbox_.read("log"), "watching\n") == count);
    }

    // Replaces the file atomically, so that one edit causes one build.
    void save_shader(const std::string& name, std::string_view body) const {
        sandbox_.write("temporary", make_shader(body));
        sandbox_.run_checked("mv temporary in/" + name);
    }

private:
    const Sandbox& sandbox_;
};

}  // namespace

TEST_CASE("a crash in glslang is reported once, and does not affect the other programs") {
    const Sandbox sandbox;
    for (const std::string directory : {"with", "without"}) {
        sandbox.write(directory + "/a.frag", make_shader("x = 0,5;"));
        sandbox.write(directory + "/z.frag", make_shader("x = 1.0;"));
    }
    sandbox.write("with/m.frag", make_shader(silent_crash));
    const CommandResult expected = sandbox.run("cd without && lampc build -o out");
    REQUIRE(expected.exit_code == 0);
    for (const std::string_view options : {"-j 1 --no-cache", "-j 4"}) {
        const CommandResult result =
            sandbox.run(fmt::format("cd with && rm -rf out && lampc build -o out {}", options));
        CHECK(result.exit_code == 1);
        CHECK(result.standard_output.empty());
        CHECK(count_occurrences(result.standard_error, "decimal comma") == 1);
        if (is_crash_expected()) {
            CHECK(result.get_diagnostic_lines() ==
                  expected.get_diagnostic_lines() +
                      "m.frag: error: glslang crashed on this shader without reporting a location [shader-error]\n");
        }
        sandbox.run_checked("diff -r -x .lampc with/out without/out");
    }
}

TEST_CASE("errors that glslang logged before it crashed are reported at their locations") {
    const std::string output = check_file("a.frag", make_shader(logged_crash), "-t spirv");
    CHECK_HAS(output, "a.frag:4:16: error: 'empty { } initializer': not supported");
    CHECK_LACKS(output, "crashed");
}

TEST_CASE("each of many crashing shaders gets a diagnostic") {
    const Sandbox sandbox;
    for (int i = 0; i < 6; ++i) {
        sandbox.write(fmt::format("{}_invalid.frag", i), make_shader(fmt::format("x = {}.0; {}", i, silent_crash)));
        sandbox.write(fmt::format("{}_valid.frag", i), make_shader(fmt::format("x = {}.0;", i)));
    }
    const CommandResult result = sandbox.run_lampc("build -o out -t spirv -j 2");
    CHECK(result.exit_code == 1);
    for (int i = 0; i < 6; ++i) {
        CHECK(count_occurrences(result.get_diagnostic_lines(), fmt::format("{}_invalid.frag:", i)) == 1);
        CHECK(sandbox.exists(fmt::format("out/spirv/{}_valid.frag.spv", i)));
    }
}

TEST_CASE("standard output is written once after a crash") {
    const Sandbox sandbox;
    sandbox.write("a.frag", make_shader("x = 1.0;"));
    const std::string expected = sandbox.run_checked("lampc reflect");
    sandbox.write("b.frag", make_shader(silent_crash));
    const CommandResult result = sandbox.run_lampc("reflect -j 1");
    CHECK(result.exit_code == 1);
    CHECK(result.standard_output == expected);
}

TEST_CASE("worker processes produce the same outputs as in-process compilation") {
    const Sandbox sandbox;
    sandbox.write("in/a.vert", "attribute vec4 p;\nvoid main() { gl_Position = p; }\n");
    sandbox.write("in/a.frag", "#ifdef GL_EXT_gpu_shader5\n#endif\nvoid main() { gl_FragColor = vec4(1.0); }\n");
    sandbox.run_checked(fmt::format(
        "lampc build in -o a {0} && lampc --internal-restart build in -o b {0} && diff -r -x .lampc a b", all_targets));
}

TEST_CASE("watch mode continues after a crash in glslang") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_shader("x = 0.125;"));
    sandbox.write("in/b.frag", make_shader("x = 0.25;"));
    const WatchProcess watch(sandbox);
    watch.wait_for_build_count(1);

    watch.save_shader("a.frag", silent_crash);
    watch.wait_for_build_count(2);
    CHECK(count_occurrences(sandbox.read("log"), "error:") == 1);
    CHECK_HAS(sandbox.read("out/glsl/a.frag.glsl"), "0.125");

    watch.save_shader("b.frag", "x = 0.375;");
    watch.wait_for_build_count(3);
    CHECK_HAS(sandbox.read("out/glsl/b.frag.glsl"), "0.375");

    // An idle worker that has been killed is replaced.
    sandbox.run("kill $(ps -o pid= --ppid $(cat pid))");
    watch.save_shader("a.frag", "x = 0.625;");
    watch.wait_for_build_count(4);
    CHECK_HAS(sandbox.read("out/glsl/a.frag.glsl"), "0.625");
    CHECK(count_occurrences(sandbox.read("log"), "lampc: built;") == 2);
}

TEST_CASE("a crash in SPIRV-Cross is an internal error for that shader, and is not cached") {
    const Sandbox sandbox;
    for (const std::string name : {"a", "b", "c"})
        sandbox.write(name + ".frag", make_shader(fmt::format("x = {}.0;", int{name[0]})));
    sandbox.write("b.material.json", R"({"fragment": "b.frag", "targets": ["spirv"]})");
    for (const int thread_count : {1, 4}) {
        const std::string arguments = fmt::format("build -o out -t spirv,glsl -j {}", thread_count);
        const CommandResult result =
            sandbox.run(fmt::format("rm -rf out && {} '{}' {}", cross_crash_environment, LAMPC_PROGRAM, arguments));
        CHECK(result.exit_code == 1);
        CHECK(result.get_diagnostic_lines() ==
              "a.frag: error: internal error: the compiler crashed on this shader [invalid-spirv]\n"
              "c.frag: error: internal error: the compiler crashed on this shader [invalid-spirv]\n");
        CHECK(sandbox.list_files("out/spirv") == "b.frag.spv ");

        sandbox.run_checked("lampc " + arguments);
        CHECK(sandbox.list_files("out/glsl") == "a.frag.glsl c.frag.glsl ");
    }
}

TEST_CASE("watch mode continues after each crash in SPIRV-Cross") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_shader("x = 0.125;"));
    const WatchProcess watch(sandbox, cross_crash_environment);
    watch.wait_for_build_count(1);
    watch.save_shader("a.frag", "x = 0.25;");
    watch.wait_for_build_count(2);
    CHECK(count_occurrences(sandbox.read("log"), "the compiler crashed") == 2);
}

TEST_CASE("after a restart, watch mode exits on an I/O error only in its first build") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_shader("x = 0.125;"));
    sandbox.write("in/b.frag", make_shader(silent_crash));
    sandbox.write("file", "");
    CHECK(sandbox.run(fmt::format("timeout 30 '{}' build --watch in -o file/out", LAMPC_PROGRAM)).exit_code == 2);

    sandbox.write("in/b.frag", make_shader("x = 0.25;"));
    const WatchProcess watch(sandbox);
    watch.wait_for_build_count(1);
    sandbox.run_checked("rm -r out/glsl && touch out/glsl");
    watch.save_shader("b.frag", silent_crash);
    watch.wait_for_build_count(2);
    CHECK_HAS(sandbox.read("log"), "[io]");
}

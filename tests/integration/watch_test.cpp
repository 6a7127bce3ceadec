#include <chrono>
#include <thread>

#include "support/sandbox.h"

using namespace std::chrono_literals;
namespace fs = test::fs;
using test::Sandbox;

namespace {

std::string make_fragment_shader(std::string_view red) {
    return fmt::format(
        "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = vec4({}, 0, 0, 1); }}\n", red);
}

class WatchProcess {
public:
    WatchProcess(const Sandbox& sandbox, const std::string& arguments, const std::string& directory = ".")
        : sandbox_(sandbox) {
        sandbox.run_checked(fmt::format(": > log; (cd {}; exec '{}' build --watch {}) >>log 2>&1 & echo $! > pid",
                                        directory, LAMPC_PROGRAM, arguments));
        wait_for_text("log", "watching\n");
    }
    WatchProcess(const WatchProcess&) = delete;
    WatchProcess& operator=(const WatchProcess&) = delete;
    ~WatchProcess() {
        sandbox_.run("kill $(cat pid); while ps -o state= -p $(cat pid) | grep -qv Z; do sleep 0.01; done");
    }

    template <typename Condition>
    void wait_until(const Condition& condition) const {
        const auto deadline = std::chrono::steady_clock::now() + 30s;
        while (!condition() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(5ms);
        const std::string log = sandbox_.read("log");
        INFO(log);
        REQUIRE(condition());
    }
    void wait_for_text(const std::string& path, std::string_view substring) const {
        wait_until([&] { return sandbox_.exists(path) && test::has_substring(sandbox_.read(path), substring); });
    }

private:
    const Sandbox& sandbox_;
};

}  // namespace

TEST_CASE("watch detects saves that overwrite, rename or replace a file") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_fragment_shader("0.125"));
    const WatchProcess watcher(sandbox, "in -o out");
    CHECK_HAS(sandbox.read("log"), "lampc: built; 6 files changed in ");
    sandbox.write("in/a.frag", make_fragment_shader("0.25"));
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.25");
    sandbox.write("in/.a.tmp", make_fragment_shader("0.375"));
    sandbox.run_checked("mv in/.a.tmp in/a.frag");
    watcher.wait_for_text("out/msl/a.frag.metal", "0.375");

    fs::rename(sandbox.get_directory() / "in/a.frag", sandbox.get_directory() / "in/a.frag~");
    sandbox.write("in/a.frag", make_fragment_shader("0.625"));
    watcher.wait_for_text("out/hlsl/a.frag.hlsl", "0.625");
    sandbox.run_checked("lampc build in -o out && lampc build in -o clean && diff -r -x .lampc out clean");
}

TEST_CASE("watch keeps the outputs after an error, and continues") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_fragment_shader("0.125"));
    const WatchProcess watcher(sandbox, "in -o out");
    sandbox.write("in/a.frag", make_fragment_shader("undeclared"));
    watcher.wait_for_text("log", "lampc: failed; 0 files changed");
    CHECK_HAS(sandbox.read("log"), "in/a.frag:3:28: error");
    CHECK_HAS(sandbox.read("out/glsl/a.frag.glsl"), "0.125");
    sandbox.write("in/a.frag", make_fragment_shader("0.25"));
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.25");
}

TEST_CASE("watch detects new and removed files and directories, and a new project file") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_fragment_shader("RED"));
    const WatchProcess watcher(sandbox, "in -o in/out");
    sandbox.write("in/lampc.json", R"({ "defines": { "RED": 0.125 } })");
    watcher.wait_for_text("in/out/glsl/a.frag.glsl", "0.125");
    sandbox.write("in/new/deep/b.frag", make_fragment_shader("0.25"));
    watcher.wait_for_text("in/out/glsl/new/deep/b.frag.glsl", "0.25");
    sandbox.write("in/new/deep/sun.light.json", R"({ "type": "ambient", "color": [1, 1, 1], "intensity": 7 })");
    watcher.wait_for_text("in/out/lights/new/deep/sun.json", "7");
    sandbox.run_checked("rm -r in/new");
    watcher.wait_until([&] { return !sandbox.exists("in/out/glsl/new"); });
}

TEST_CASE("watch detects an include that is outside the root, behind a link, missing or shadowed") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", "#version 450\n#include <red.glsl>\n" + make_fragment_shader("RED").substr(13));
    const WatchProcess watcher(sandbox, "in -o out -I first/glsl -I second");
    CHECK_HAS(sandbox.read("log"), "[include-not-found]");
    sandbox.write("elsewhere/real.txt", "#define RED 0.125\n");
    sandbox.run_checked("mkdir second; ln -s ../elsewhere/real.txt second/red.glsl");
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.125");
    sandbox.write("elsewhere/real.txt", "#define RED 0.25\n");
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.25");
    sandbox.write("first/glsl/red.glsl", "#define RED 0.375\n");
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.375");
}

TEST_CASE(
    "watch follows links whose targets are replaced, and survives removal of its working and output directories") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", "#version 450\n#include \"lib/red.glsl\"\n" + make_fragment_shader("RED").substr(13));
    sandbox.write("one/red.glsl", "#define RED 0.125\n");
    sandbox.run_checked("ln -s one current; ln -s ../current in/lib; mkdir here");
    const WatchProcess watcher(sandbox, "../in -o ../out", "here");
    sandbox.run_checked("rmdir here; rm -r one");
    watcher.wait_for_text("log", "[include-not-found]");
    sandbox.write("one/red.glsl", "#define RED 0.25\n");
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.25");
    sandbox.write("two/red.glsl", "#define RED 0.375\n");
    sandbox.run_checked("ln -sfn two current");
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.375");
    sandbox.run_checked("mv out old");
    watcher.wait_for_text("out/glsl/a.frag.glsl", "0.375");
}

TEST_CASE("watch rejects an invalid command line") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_fragment_shader("1"));
    for (const char* arguments : {"absent", "in --no-cache", "in --depfile out.d"})
        CHECK(sandbox.run_lampc(std::string("build --watch -o out ") + arguments).exit_code == 2);
}

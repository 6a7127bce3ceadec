#include <random>

#include "support/sandbox.h"

using test::Sandbox;

namespace {

constexpr std::string_view vertex_shader = "#version 450\nvoid main() { gl_Position = vec4(1); }\n";

std::string make_fragment_shader(std::string_view red) {
    return fmt::format(
        "#version 450\n#include <tone.glsl>\nlayout(location = 0) out vec4 color;\n"
        "void main() {{ color = vec4({}, GREEN, 0, 1); }}\n",
        red);
}

void write_project(const Sandbox& sandbox) {
    sandbox.write("in/lampc.json", R"({ "include_dirs": ["first", "second"] })");
    sandbox.write("in/second/tone.glsl", "#ifndef GREEN\n#define GREEN 0.25\n#endif\n");
    sandbox.write("in/a.vert", vertex_shader);
    sandbox.write("in/a.frag", make_fragment_shader("0.125"));
    sandbox.write("in/m.material.json", R"({ "vertex": "a.vert", "fragment": "a.frag" })");
}

std::string run_verbose_build(const Sandbox& sandbox, const std::string& options = "") {
    return sandbox.run_lampc("build in -o out -v " + options).standard_error;
}

void check_equals_clean_build(const Sandbox& sandbox, const std::string& options = "") {
    sandbox.run_checked("rm -rf clean; lampc build in -o clean --no-cache " + options +
                        " 2>/dev/null; diff -r -x .lampc out clean");
}

}  // namespace

TEST_CASE("a second build does nothing") {
    const Sandbox sandbox;
    write_project(sandbox);
    CHECK(run_verbose_build(sandbox) ==
          "lampc: building 'm': no previous build is recorded\n"
          "lampc: 0 programs up to date; 2 stages compiled and 0 from the cache; 2 cross-compiled and 0 from the "
          "cache\n");
    CHECK(
        run_verbose_build(sandbox) ==
        "lampc: 1 program up to date; 0 stages compiled and 0 from the cache; 0 cross-compiled and 0 from the cache\n");
    CHECK_HAS(run_verbose_build(sandbox, "--no-cache"),
              "building 'm': the cache is disabled\nlampc: 0 programs up to date; 2 stages compiled");
}

TEST_CASE("each kind of change is detected, and -v reports it as the reason") {
    struct Change {
        std::string command;
        std::string options;
        std::string reason;
        std::string statistics;
    };
    const Change changes[] = {
        {"cp -p in/a.frag old; sed s/0.125/0.875/ old > in/a.frag; touch -r old in/a.frag", "", "'in/a.frag' changed",
         "1 stage compiled and 1 from"},
        {"echo '// comment' >> in/second/tone.glsl", "", "'in/second/tone.glsl' changed",
         "0 stages compiled and 2 from the cache; 0 cross"},
        {"mkdir in/first; echo '#define GREEN 0.5' > in/first/tone.glsl", "",
         "'in/first/tone.glsl' is now found instead of 'in/second/tone.glsl'", "1 stage compiled"},
        {"sed -i 's/}/, \"defines\": {\"GREEN\": 1} }/' in/m.material.json", "", "the material changed",
         "1 stage compiled"},
        {"sed -i 's/}/, \"defines\": {\"GREEN\": 1} }/' in/lampc.json", "", "the project file changed",
         "1 stage compiled"},
        {"true", "-DGREEN=1", "the options or the working directory changed", "1 stage compiled"},
        {"true", "-O0", "the options or the working directory changed",
         "0 stages compiled and 2 from the cache; 2 cross"},
        {"true", "-g", "the options or the working directory changed", "2 cross-compiled"},
        {"true", "--embed", "the options or the working directory changed", "0 cross-compiled"},
        {"rm out/msl/m.frag.metal", "", "'out/msl/m.frag.metal' is missing or differs",
         "0 stages compiled and 2 from the cache; 0 cross"},
        {"cp -p out/glsl/m.frag.glsl old; sed s/0.125/0.875/ old > out/glsl/m.frag.glsl; touch -r old "
         "out/glsl/m.frag.glsl",
         "", "'out/glsl/m.frag.glsl' is missing or differs", "0 stages compiled"},
    };
    for (const Change& change : changes) {
        CAPTURE(change.command);
        CAPTURE(change.options);
        const Sandbox sandbox;
        write_project(sandbox);
        run_verbose_build(sandbox);
        sandbox.run_checked(change.command);
        const std::string output = run_verbose_build(sandbox, change.options);
        CHECK_HAS(output, "building 'm': " + change.reason + "\n");
        CHECK_HAS(output, change.statistics);
        check_equals_clean_build(sandbox, change.options);
    }
}

TEST_CASE("a cache hit replays warnings and errors with their current line numbers") {
    const Sandbox sandbox;
    write_project(sandbox);
    sandbox.write("in/m.material.json",
                  R"({ "vertex": "a.vert", "fragment": "a.frag", "samplers": { "wood": { "texture": "wood.png" } } })");
    sandbox.write("in/bad.frag", "#version 450\n#extension GL_NO_such : enable\nvoid main() { undeclared; }\n");
    const test::CommandResult first = sandbox.run_lampc("build in -o out");
    CHECK_HAS(first.standard_error, "in/bad.frag:3:15: error");
    CHECK_HAS(first.standard_error, "in/bad.frag:2:1: warning");
    CHECK_HAS(first.standard_error, "[missing-texture]");
    const test::CommandResult second = sandbox.run_lampc("build in -o out");
    CHECK(second.standard_error == first.standard_error);
    CHECK(second.exit_code == 1);

    sandbox.run_checked("sed -i '1a // one more line' in/bad.frag; touch in/wood.png");
    const std::string output = run_verbose_build(sandbox);
    CHECK_HAS(output, "0 stages compiled");
    CHECK_HAS(output, "in/bad.frag:4:15: error");
    CHECK_HAS(output, "'in/wood.png' is new");
    CHECK_LACKS(output, "[missing-texture]");
}

TEST_CASE("a depfile is the same after a cache hit") {
    const Sandbox sandbox;
    write_project(sandbox);
    run_verbose_build(sandbox, "--depfile cold.d --depfile-target x");
    CHECK_HAS(run_verbose_build(sandbox, "--depfile warm.d --depfile-target x"), "1 program up to date");
    CHECK_HAS(sandbox.read("warm.d"), "tone.glsl");
    CHECK(sandbox.read("warm.d") == sandbox.read("cold.d"));
}

TEST_CASE("checkouts, commands and concurrent processes share a cache") {
    const Sandbox sandbox;
    write_project(sandbox);
    sandbox.run_checked("for n in 1 2 3 4; do cp -r in in$n; lampc build in$n -o out$n --cache shared & done; wait");
    CHECK_HAS(run_verbose_build(sandbox, "--cache shared"),
              "0 stages compiled and 2 from the cache; 0 cross-compiled and 2 from");
    CHECK_HAS(sandbox.run_lampc("check in -v --cache shared").standard_error, "0 stages compiled");
    CHECK(!sandbox.exists("out/.lampc/cache"));
    check_equals_clean_build(sandbox);
    sandbox.run_checked("for n in 1 2 3 4; do diff -r -x .lampc out out$n || exit; done");
}

TEST_CASE("a corrupt cache entry is rebuilt") {
    for (const char* corruption : {"truncate -s -1 $f", ": > $f",
                                   "printf x | dd of=$f bs=1 seek=9 conv=notrunc status=none", "echo invalid > $f"}) {
        CAPTURE(corruption);
        const Sandbox sandbox;
        write_project(sandbox);
        run_verbose_build(sandbox);
        sandbox.run_checked(fmt::format(
            "for f in out/.lampc/cache/*/* out/.lampc/cache/size; do {}; done; rm -r out/glsl", corruption));
        CHECK_HAS(run_verbose_build(sandbox), "2 stages compiled and 0 from the cache; 2 cross-compiled and 0 from");
        CHECK_HAS(run_verbose_build(sandbox), "1 program up to date");
        check_equals_clean_build(sandbox);
    }
}

TEST_CASE("the cache stays within its size limit, and deletes only its own entries") {
    const Sandbox sandbox;
    write_project(sandbox);
    sandbox.write("shared/cache/0/notes.txt", "user data");
    sandbox.write("in/a.frag", make_fragment_shader("R"));
    sandbox.run_checked(
        R"(echo '{ "fragment": "a.frag", "vertex": "a.vert", "variants": { "R": ['$(seq -s, 150)'] } }' > in/m.material.json)");
    run_verbose_build(sandbox, "--cache shared --cache-size 1");
    // 150 variants with 3 entries of one 4 KiB disk block each would use 1.8 MiB.
    const int kibibytes = std::stoi(sandbox.run_checked("du -kc shared/cache/*/* | tail -n 1"));
    CHECK(kibibytes <= 1024);
    CHECK(kibibytes > 256);
    CHECK(sandbox.read("shared/cache/0/notes.txt") == "user data");
    check_equals_clean_build(sandbox);
}

TEST_CASE("an unwritable cache is reported, and the build continues") {
    const Sandbox sandbox;
    write_project(sandbox);
    sandbox.write("file", "");
    const test::CommandResult result = sandbox.run_lampc("build in -o out --cache file");
    CHECK(result.standard_error == "lampc: note: cannot write to the cache 'file': not a directory\n");
    CHECK(result.exit_code == 0);
    check_equals_clean_build(sandbox);
}

TEST_CASE("only distinct variants are compiled, and their diagnostics keep source locations") {
    const Sandbox sandbox;
    write_project(sandbox);
    sandbox.run_checked(
        R"(echo '{ "fragment": "a.frag", "vertex": "a.vert", "variants": { "GREEN": [0, 1], "UNUSED": ['$(seq -s, 40)'] } }' > in/m.material.json)");
    CHECK_HAS(run_verbose_build(sandbox, "--no-cache"), "3 stages compiled and 0 from the cache; 3 cross-compiled");
    sandbox.write(
        "in/a.frag",
        "#version 450\nlayout(location = 0) in vec4 absent;\nlayout(location = 0) out vec4 color;\nvoid main() { "
        "color = absent; }\n");
    CHECK_HAS(run_verbose_build(sandbox), "in/a.frag:2:30: error");
}

TEST_CASE("after random edits, a cached build equals a clean one") {
    const Sandbox sandbox;
    write_project(sandbox);
    std::mt19937 random(6);
    const auto pick_random = [&](std::initializer_list<const char*> choices) {
        return std::string(choices.begin()[random() % choices.size()]);
    };
    for (int step = 0; step < 20; ++step) {
        CAPTURE(step);
        const std::string number = pick_random({"0.25", "0.5", "0.75"});
        const std::string edit = pick_random({
            "mkdir -p in/first; echo \"#define GREEN $n\" > in/first/tone.glsl",
            "rm -rf in/first",
            "sed -i \"s/vec4([0-9.]*,/vec4($n,/\" in/a.frag",
            "cp in/a.frag in/b.frag",
            "rm -f in/b.frag",
            "sed -i '1a // a line' in/a.frag",
            R"(echo '{ "vertex": "a.vert", "fragment": "a.frag", "defines": { "X": '$n' } }' > in/m.material.json)",
            R"(echo '{ "vertex": "a.vert", "fragment": "a.frag", "variants": { "X": [1, '$n'] } }' > in/m.material.json)",
        });
        sandbox.run_checked(fmt::format("n={}; {}", number, edit));
        const std::string options = pick_random({"", "", "-g", "-O0", "--embed"});
        sandbox.run_checked("lampc build in -o out " + options);
        check_equals_clean_build(sandbox, options);
    }
}

TEST_CASE("a version 450 shader produces a version 450 module whether or not it uses that version's built-ins") {
    const Sandbox sandbox;
    // glslang's own output for a vertex stage of version 450 has these four members.
    sandbox.write("a.vert", vertex_shader);
    sandbox.write("b.frag",
                  "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = "
                  "vec4(dFdxFine(gl_FragCoord.x)); }\n");
    sandbox.build("-t spirv");
    const std::string text = sandbox.run_checked("spirv-dis out/spirv/a.vert.spv");
    CHECK_HAS(text, "OpSource GLSL 450");
    CHECK_HAS(text, "OpMemberDecorate %gl_PerVertex 3 BuiltIn CullDistance");
    CHECK_HAS(sandbox.run_checked("spirv-dis out/spirv/b.frag.spv"), "OpDPdxFine");
}

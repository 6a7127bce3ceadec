#include <algorithm>
#include <map>

#include <unistd.h>

#include "support/sandbox.h"

using namespace test;

namespace {

using Files = std::map<std::string, std::string>;

Files read_files(const Sandbox& sandbox, const std::string& directory) {
    Files files;
    for (const auto& entry : fs::recursive_directory_iterator(sandbox.get_directory() / directory)) {
        const std::string name = entry.path().lexically_relative(sandbox.get_directory() / directory).string();
        if (!name.starts_with(".lampc")) files[name] = entry.is_directory() ? "a directory" : read_file(entry.path());
    }
    return files;
}

constexpr std::string_view options = "-t glsl -O0";

std::string make_shader(std::string_view member) {
    return fmt::format("#version 330\nuniform B {{ {} }};\nout vec4 c;\nvoid main() {{ c = vec4(x); }}\n", member);
}

std::string make_light(int intensity) {
    return fmt::format(R"({{"type": "ambient", "color": [1, 1, 1], "intensity": {}}})", intensity);
}

// `previous` is a build from before one source was changed, one added and one removed. `clean` is a build from after.
struct EditedProject {
    EditedProject() {
        sandbox.write("in/a.frag", make_shader("float x;"));
        sandbox.write("in/old/deep/b.light.json", make_light(1));
        build_into("previous");
        sandbox.write("in/a.frag", make_shader("vec4 pad; float x;"));
        sandbox.write("in/new/c.light.json", make_light(2));
        sandbox.run_checked("rm -r in/old");
        build_into("clean");
        sources = read_files(sandbox, "in");
        previous = read_files(sandbox, "previous");
        clean = read_files(sandbox, "clean");
    }

    void build_into(std::string_view directory) const {
        sandbox.run_checked(fmt::format("lampc build in -o {} {}", directory, options));
    }

    CommandResult build_with_fault(std::string_view fault, int call_index) const {
        return sandbox.run(
            fmt::format("rm -rf out && cp -r previous out && env {}={} LD_PRELOAD='{}' '{}' build in -o out {}", fault,
                        call_index, FAULTS_LIBRARY, LAMPC_PROGRAM, options));
    }

    void check_recovery() const {
        CHECK(read_files(sandbox, "in") == sources);
        build_into("out");
        CHECK(read_files(sandbox, "out") == clean);
        CHECK(!sandbox.exists("out/.lampc/tmp"));
    }

    Sandbox sandbox;
    Files sources;
    Files previous;
    Files clean;
};

// File permissions apply to root only after it drops its capabilities.
std::string get_unprivileged_command() {
    return fmt::format("{}'{}'", geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all " : "", LAMPC_PROGRAM);
}

}  // namespace

TEST_CASE("a build killed at any disk write leaves complete files, and the next build equals a clean one") {
    EditedProject project;
    int call_index = 1;
    for (; project.build_with_fault("KILL_AT", call_index).exit_code != 0; ++call_index) {
        CAPTURE(call_index);
        REQUIRE(call_index < 200);
        for (const auto& file : read_files(project.sandbox, "out")) {
            CAPTURE(file.first);
            CHECK(std::ranges::count(project.previous, file) + std::ranges::count(project.clean, file) > 0);
        }
        project.check_recovery();
    }
    // Four outputs are written and renamed, and one is removed.
    CHECK(call_index > 9);
}

TEST_CASE("a disk that fills at any moment leaves no shader that disagrees with its header") {
    EditedProject project;
    int call_index = 1;
    for (;; ++call_index) {
        CAPTURE(call_index);
        REQUIRE(call_index < 200);
        const CommandResult result = project.build_with_fault("FULL_AT", call_index);
        if (result.exit_code == 0) break;
        CHECK(result.exit_code == 2);
        CHECK(result.standard_error.ends_with("': no space left on device [io]\n"));
        CHECK(std::ranges::count(result.standard_error, '\n') == 1);
        for (const auto& [name, bytes] : read_files(project.sandbox, "out")) CHECK(bytes == project.previous.at(name));
        CHECK(project.sandbox.list_files("out").starts_with("glsl/a.frag.glsl include/a.h "));
        project.check_recovery();
    }
    CHECK(call_index > 4);
    CHECK(read_files(project.sandbox, "out") == project.clean);
}

TEST_CASE("--fix leaves a source either unchanged or fully fixed, whenever it is interrupted") {
    const Sandbox sandbox;
    for (const std::string_view fault : {"KILL_AT", "FULL_AT"}) {
        int call_index = 1;
        for (;; ++call_index) {
            REQUIRE(call_index < 20);
            sandbox.write("a.light.json", make_light(-1));
            const CommandResult result = sandbox.run(fmt::format("env {}={} LD_PRELOAD='{}' '{}' check --fix", fault,
                                                                 call_index, FAULTS_LIBRARY, LAMPC_PROGRAM));
            CHECK(sandbox.read("a.light.json") == make_light(result.exit_code == 0 ? 0 : -1));
            if (result.exit_code == 0) break;
        }
        CHECK(call_index > 1);
    }
}

TEST_CASE("a depfile whose modification time cannot be set is an I/O error") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", make_light(1));
    const CommandResult result = sandbox.run(fmt::format(
        "env FAIL_TOUCH=1 LD_PRELOAD='{}' '{}' build -o out --depfile out.d", FAULTS_LIBRARY, LAMPC_PROGRAM));
    CHECK(result.exit_code == 2);
    CHECK(result.standard_error == "lampc: error: cannot write 'out.d': operation not permitted [io]\n");
}

TEST_CASE("a read-only directory is an I/O error that changes nothing") {
    const EditedProject project;
    const Sandbox& sandbox = project.sandbox;
    sandbox.run_checked("cp -r previous out && chmod -R a-w out in");
    const CommandResult result = sandbox.run(fmt::format("{} build in -o out {}", get_unprivileged_command(), options));
    CHECK(result.exit_code == 2);
    CHECK(result.standard_error == "lampc: error: cannot write 'out': permission denied [io]\n");
    CHECK(read_files(sandbox, "out") == project.previous);
    // Read-only sources are not an error.
    sandbox.run_checked(fmt::format("chmod -R u+w out && {} build in -o out {} && chmod -R u+w in",
                                    get_unprivileged_command(), options));
    CHECK(read_files(sandbox, "out") == project.clean);
}

TEST_CASE("an unreadable file is not treated as a generated header") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", make_light(1));
    sandbox.write("user.h", "int user;");
    CHECK(sandbox.run(fmt::format("chmod 200 user.h && {} header -o user.h", get_unprivileged_command()))
              .standard_error ==
          "lampc: error: this would overwrite 'user.h', which is not a header that lampc wrote [usage]\n");
    CHECK(sandbox.run_checked("chmod 600 user.h && cat user.h") == "int user;");
}

TEST_CASE("links to ancestor directories are skipped, and a self-referencing file link is an error") {
    const Sandbox sandbox;
    sandbox.write("in/sub/a.light.json", make_light(1));
    sandbox.write("sibling.light.json", make_light(1));
    sandbox.run_checked("ln -s . in/here && ln -s .. in/sub/up && ln -s .. in/above && lampc build in -o out");
    CHECK(sandbox.list_files("out") == "lights/sub/a.json ");
    const CommandResult result = sandbox.run("ln -s b.light.json in/b.light.json && lampc build in -o out");
    CHECK(result.exit_code == 2);
    CHECK(result.standard_error ==
          "lampc: error: cannot read 'in/b.light.json': too many levels of symbolic links [io]\n");
}

TEST_CASE("concurrent builds with different options into one directory leave one build's outputs") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", make_shader("float pad[N], x;"));
    sandbox.run_checked("lampc build in -o one -D N=1 && lampc build in -o two -D N=2");
    for (int iteration = 0; iteration < 5; ++iteration) {
        sandbox.run_checked("rm -rf out; lampc build in -o out -D N=1 & lampc build in -o out -D N=2 && wait $!");
        const Files files = read_files(sandbox, "out");
        CHECK((files == read_files(sandbox, "one") || files == read_files(sandbox, "two")));
        sandbox.run_checked("lampc build in -o out -D N=1");
        CHECK(read_files(sandbox, "out") == read_files(sandbox, "one"));
    }
}

TEST_CASE("no name or path in an asset causes a write outside the output directory") {
    const Sandbox sandbox;
    sandbox.write("outside/a.frag", make_shader("float x;"));
    sandbox.write("in/m.material.json", R"({"name": "../../m", "fragment": "/../outside/a.frag",
                                        "variants": {"V": ["../../../v", "/v", "..\\..\\w"]}})");
    sandbox.write("in/s.scene.json",
                  fmt::format(R"({{"objects": [{{"id": "../../s", "lights": [{}]}}]}})", make_light(1)));
    sandbox.write("in/...light.json", make_light(1));
    const Files before = read_files(sandbox, ".");
    sandbox.run_checked(fmt::format("lampc build in in/...light.json -o deep/er/out --embed {}", options));
    CHECK(sandbox.exists("deep/er/out/glsl/m.V_.._.._.._v.frag.glsl"));
    sandbox.run_checked("rm -r deep/er/out && rmdir deep/er deep");
    CHECK(read_files(sandbox, ".") == before);
}

TEST_CASE("a single output is written through a link or into a pipe, and replaces neither") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", make_light(1));
    const std::string header = sandbox.run_checked("lampc header a.light.json");
    CHECK(sandbox.run_checked(
              "touch real.h && ln -s real.h link.h && lampc header a.light.json -o link.h && cat real.h") == header);
    CHECK(fs::is_symlink(sandbox.get_directory() / "link.h"));
    CHECK(sandbox.run_checked("lampc header a.light.json -o /proc/self/fd/1 | cat") == header);
}

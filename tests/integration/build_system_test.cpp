#include "support/sandbox.h"

using namespace test;

TEST_CASE("a depfile lists the files read and the directories searched, and is not written on failure") {
    const Sandbox sandbox;
    sandbox.write("in/a.frag", "#version 450\n#include \"../$x #1.glsl\"\nvoid main() {}");
    CHECK(sandbox.run_lampc("build in -o out --depfile out.d").exit_code == 1);
    CHECK(!sandbox.exists("out.d"));
    sandbox.write("$x #1.glsl", "");
    sandbox.run_checked("lampc build in -o out --depfile out.d --depfile-target 'a stamp'");
    CHECK(sandbox.read("out.d") == fmt::format("a\\ stamp: \\\n  {0}/$$x\\ \\#1.glsl \\\n  {0}/in/a.frag \\\n  "
                                               "{0}/in\n{0}/$$x\\ \\#1.glsl:\n{0}/in/a.frag:\n{0}/in:\n",
                                               sandbox.get_directory().string()));
    CHECK(sandbox.run_lampc("build in -o out --depfile in/a.frag").exit_code == 2);
}

TEST_CASE("embedded shaders have the bytes of their files") {
    const Sandbox sandbox;
    sandbox.write("m.material.json", R"({"effect": "ambient", "variants": {"FOG": [0, 1]}})");
    sandbox.build("--embed");
    sandbox.write("dump.c", R"(#include <stdio.h>
#include "m.h"
#include "m.shaders.h"
int main(int count, char** arguments) {
    const lampc_shader* shader = m_shader(arguments[1], "frag", "FOG_1");
    return count != 2 || !shader || fwrite(shader->data, 1, shader->size, stdout) != shader->size;
})");
    sandbox.run_checked(
        "c++ -x c++ -Wall -Wextra -Werror -Iout/include dump.c -o dump && cc -std=c11 -pedantic -Wall -Wextra -Werror "
        "-Iout/include dump.c -o dump");
    CHECK(sandbox.run_checked("./dump spirv") == sandbox.read("out/spirv/m.FOG_1.frag.spv"));
    CHECK(sandbox.run_checked("./dump msl") == sandbox.read("out/msl/m.FOG_1.frag.metal"));
    CHECK(sandbox.run("./dump wgsl").exit_code == 1);
}

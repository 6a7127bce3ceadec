#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;

namespace {

constexpr std::string_view light = R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1})";
const std::string special_name = "::a\"'*?\?\n::error::{0}[x](y),%0A*";

}  // namespace

TEST_CASE("special characters in a header's string literal survive compilation") {
    const Sandbox sandbox;
    const std::string text = special_name + "/ /* \\ é\\";
    const std::string quoted = nlohmann::json(text).dump();
    sandbox.write(special_name + "/s.scene.json",
                  fmt::format(R"({{"objects": [{{"id": {}, "lights": [{}]}}]}})", quoted, light));
    sandbox.run_checked("lampc header . -o s.h");
    const std::string header = sandbox.read("s.h");
    const size_t end = header.find("_ids[");
    const size_t start = header.rfind(' ', end) + 1;
    sandbox.write("main.c",
                  fmt::format("#include <stdio.h>\n#include \"s.h\"\nint main(void) {{ fputs({}_ids[0], stdout); }}",
                              header.substr(start, end - start)));
    CHECK(sandbox.run_checked("cc -std=c11 -Wall -Werror main.c -lm -o main && ./main") == text);
}

TEST_CASE("special characters in a name are escaped in each diagnostic format") {
    const Sandbox sandbox;
    sandbox.write(special_name + ".light.json",
                  fmt::format("{{{}: 1, {}", nlohmann::json(special_name).dump(), light.substr(1)));
    const std::string printed_name = "::a\"'*?\?\xEF\xBF\xBD::error::{0}[x](y),%0A*";
    CHECK(sandbox.check() ==
          fmt::format("./{0}.light.json:1:2: warning: unknown key '{0}' [unknown-key]\n", printed_name));
    CHECK(sandbox.run_lampc("check --diagnostics msvc").standard_error ==
          fmt::format("./{0}.light.json(1,2): warning unknown_key: unknown key '{0}'\n", printed_name));
    CHECK(
        sandbox.run_lampc("check --diagnostics github").standard_error ==
        "::warning title=unknown-key,file=%3A%3Aa\"'*?\?%0A%3A%3Aerror%3A%3A{0}[x](y)%2C%250A*.light.json,line=1,col=2,"
        "endColumn=38::unknown key '::a\"'*?\?\xEF\xBF\xBD::error::{0}[x](y),%250A*'\n");

    // SARIF 2.1.0, 3.11.5 and 3.11.6.
    const auto result =
        nlohmann::json::parse(sandbox.run_checked("lampc check --diagnostics sarif"))["runs"][0]["results"][0];
    CHECK(result["message"]["text"] == "unknown key '::a\"'*?\?\n::error::{{0}}\\[x\\](y),%0A*'");
    CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
          "%3A%3Aa%22%27%2A%3F%3F%0A%3A%3Aerror%3A%3A%7B0%7D%5Bx%5D%28y%29%2C%250A%2A.light.json");
}

TEST_CASE("Make reads each name with special characters in a depfile as that file, and executes none") {
    for (const std::string name :
         {"a=b", "a!=touch ran #", "a::b", "a'b\"c", "$(shell touch ran)", "a (old)", "50%", "é *"}) {
        CAPTURE(name);
        const Sandbox sandbox;
        sandbox.write(fmt::format("in/{0}/{0}.light.json", name), light);
        sandbox.write(
            "Makefile",
            fmt::format("out.d:\n\t@'{}' build in -o out --depfile $@ && echo built\n-include out.d\n", LAMPC_PROGRAM));
        CHECK(sandbox.run_checked("make -s") == "built\n");
        CHECK(sandbox.run_checked("timeout 20 make -s").empty());
        const fs::path source = sandbox.get_directory() / "in" / name / (name + ".light.json");
        sandbox.run_checked("find in out.d -exec touch -d '1 hour ago' {} + && touch -d '1 minute ago' out.d");
        fs::last_write_time(source, fs::file_time_type::clock::now() - std::chrono::seconds(1));
        CHECK(sandbox.run_checked("make -s") == "built\n");
        CHECK(!sandbox.exists("ran"));
    }
}

TEST_CASE("a name that a depfile cannot represent is rejected") {
    const Sandbox sandbox;
    sandbox.write("a\nb.light.json", light);
    const CommandResult result = sandbox.run_lampc("build -o out --depfile out.d");
    CHECK(result.exit_code == 2);
    CHECK(result.standard_error ==
          fmt::format("lampc: error: cannot write 'out.d': a depfile cannot represent the '\\n' in "
                      "'{}/a\xEF\xBF\xBD"
                      "b.light.json' [usage]\n",
                      sandbox.get_directory().string()));
    CHECK(!sandbox.exists("out.d"));
}

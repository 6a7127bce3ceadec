#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

std::string make_spot_light(std::string_view intensity, std::string_view inner, std::string_view outer) {
    return fmt::format(
        "{{\"type\": \"spot\", \"color\": [1, 1, 1], \"range\": 5,\n\"intensity\": {}, \"inner_cone_angle\": {}, "
        "\"outer_cone_angle\": {}}}",
        intensity, inner, outer);
}

// The project has one warning, at columns 14 and 15 of line 2.
struct SandboxWithWarning : Sandbox {
    SandboxWithWarning() { write("é 1,%.light.json", make_spot_light("-2", "10", "20")); }
};

}  // namespace

TEST_CASE("msvc and github formats print one line per diagnostic, with their own escaping") {
    const SandboxWithWarning sandbox;
    CHECK(sandbox.run_lampc("check --diagnostics msvc").standard_error ==
          "é 1,%.light.json(2,14): warning negative_intensity: intensity -2 is negative; using 0\n");
    CHECK(sandbox.run_lampc("check --diagnostics GitHub").standard_error ==
          "::warning title=negative-intensity,file=é 1%2C%25.light.json,line=2,col=14,endColumn=16::intensity -2 is "
          "negative; using 0\n");
}

TEST_CASE("json and sarif are one document on standard output, even without diagnostics") {
    const SandboxWithWarning sandbox;
    CHECK(json::parse(sandbox.run_checked("lampc check --diagnostics json")) ==
          json::parse(R"([{"code": "negative-intensity", "severity": "warning",
        "message": "intensity -2 is negative; using 0", "file": "é 1,%.light.json", "line": 2, "column": 14, "end_column": 16, "notes": []}])"));
    const json result = json::parse(sandbox.run_checked("lampc check --diagnostics sarif"))["runs"][0]["results"][0];
    CHECK(result["level"] == "warning");
    CHECK(result["locations"][0]["physicalLocation"] ==
          json::parse(R"({"artifactLocation": {"uri": "%C3%A9%201%2C%25.light.json"},
        "region": {"startLine": 2, "startColumn": 14, "endColumn": 16}})"));
    sandbox.write("valid/a.light.json", make_spot_light("1", "10", "20"));
    CHECK(sandbox.run_checked("lampc check valid --diagnostics json") == "[]\n");
    CHECK(sandbox.run_lampc("header --diagnostics sarif").exit_code == 2);
}

TEST_CASE("several diagnostics are followed by their count") {
    const SandboxWithWarning sandbox;
    sandbox.write("b.light.json", "[");
    CHECK(sandbox.run_lampc("check").standard_error.ends_with("lampc: 1 error and 1 warning\n"));
}

TEST_CASE("a project turns a warning off, or into an error that writes nothing") {
    const SandboxWithWarning sandbox;
    sandbox.write("lampc.json", R"({"warnings": {"negative-intensity": "error"}})");
    CHECK_HAS(sandbox.run_lampc("build -o out").get_diagnostic_lines(), ":2:14: error: intensity -2");
    CHECK(!sandbox.exists("out/lights"));
    sandbox.write("lampc.json", R"({"warnings": {"negative-intensity": "off"}})");
    sandbox.build("--strict");
    sandbox.write("lampc.json", R"({"warnings": {"shader-error": "off", "cone-ordr": "off"}})");
    CHECK_HAS(sandbox.check(), "'shader-error' is an error code; 'warnings' accepts only warning codes");
    CHECK_HAS(sandbox.check(), "did you mean 'cone-order'?");
}

TEST_CASE("a light without effect, and angles in radians, are warnings") {
    CHECK_HAS(check_file("a.light.json", make_spot_light("0", "10", "20")),
              "intensity is 0, so this light has no effect");
    CHECK_HAS(check_file("a.light.json", make_spot_light("1", "0.5", "0.7854")),
              "looks like radians; angles are in degrees, so this would be 45");
    CHECK(check_file("a.light.json", make_spot_light("1", "0", "2")).empty());
}

TEST_CASE("a scene is checked against the shortest light array of its own project") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", make_spot_light("1", "10", "20"));
    sandbox.write(
        "a.scene.json",
        R"({"objects": [{"lights": ["a.light.json", "a.light.json", {"type": "ambient", "color": [1, 1, 1], "intensity": 1}]}]})");
    sandbox.write("two.material.json", R"({"effect": "lit", "variants": {"MAX_LIGHT_COUNT": [1, 2]}})");
    sandbox.write("other/lampc.json", "{}");
    sandbox.write("other/one.material.json", R"({"effect": "lit", "defines": {"MAX_LIGHT_COUNT": 1}})");
    CHECK(sandbox.check().empty());
    fs::remove(sandbox.get_directory() / "other/lampc.json");
    CHECK(sandbox.check() ==
          "a.scene.json: warning: the scene has 2 lights excluding ambient lights, but the LightBuffer of 'other/one' "
          "has a capacity of 1 "
          "[lights-left-out]\n");
}

TEST_CASE("block-padding, when enabled, suggests a member order that makes a block smaller") {
    const Sandbox sandbox;
    sandbox.write(
        "a.frag",
        "#version 450\nuniform Loose { float a; vec4 b; float c; vec3 d; };\nuniform Tight { vec3 e; float f; "
        "};\nvoid main() {}");
    CHECK(sandbox.check().empty());
    sandbox.write("lampc.json", R"({"warnings": {"block-padding": "on"}})");
    CHECK(sandbox.check() ==
          "a.frag:2:9: warning: 'Loose' is 64 bytes, but would be 48 bytes with the member order b, d, a, c "
          "[block-padding]\n");
}

TEST_CASE("--fix changes only the clamped numbers, and keeps permissions and links") {
    const Sandbox sandbox;
    const auto add_bom_and_comment = [](const std::string& light) {
        return "\xEF\xBB\xBF// é -2\r\n" + light + "\r\n";
    };
    sandbox.write("real/a.txt", add_bom_and_comment(make_spot_light("1.50", "1e3", "200.0")));
    sandbox.write("b.light.json", make_spot_light("1", "-0.125", "20"));
    sandbox.run_checked(
        "chmod 640 real/a.txt && ln -s real/a.txt a.light.json && ln -s real/a.txt again.light.json && ln b.light.json "
        "b.txt");
    CHECK(sandbox.run_lampc("check --fix --strict").exit_code == 0);
    CHECK(sandbox.read("real/a.txt") == add_bom_and_comment(make_spot_light("1.50", "180", "180")));
    CHECK(sandbox.read("b.txt") == make_spot_light("1", "0", "20"));
    CHECK(fs::is_symlink(sandbox.get_directory() / "a.light.json"));
    CHECK(fs::status(sandbox.get_directory() / "real/a.txt").permissions() == static_cast<fs::perms>(0640));
}

TEST_CASE("--fix --diff prints a patch and changes nothing") {
    const Sandbox sandbox;
    const std::string light = "\n\n\n\n" + make_spot_light("1", "30", "20");
    sandbox.write("a b.light.json", light);
    sandbox.run("lampc check --fix --diff > fix.patch");
    CHECK(sandbox.read("a b.light.json") == light);
    sandbox.run_checked("git apply fix.patch");
    CHECK(sandbox.read("a b.light.json") == "\n\n\n\n" + make_spot_light("1", "20", "20"));
}

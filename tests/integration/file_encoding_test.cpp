#include <functional>

#include "support/sandbox.h"
#include "support/strings.h"

// Input files in the encodings and notations that editors and users produce. json_test.cpp covers JSON-specific forms.

using namespace test;

namespace {

std::string make_comment(const fs::path& file, std::string_view text) {
    constexpr std::string_view c_style_extensions[] = {".json", ".vert", ".frag", ".vp", ".fp", ".fx"};
    const bool is_c_style = lampc::contains(c_style_extensions, file.extension().string());
    return fmt::format("{} {}\n", is_c_style ? "//" : "#", text);
}

struct Sample {
    std::string name;
    // The text before and after the number that the tests vary.
    std::string prefix;
    std::string suffix;

    std::string make_text(std::string_view number) const { return fmt::format("{}{}{}", prefix, number, suffix); }
};

const Sample samples[] = {
    {"a.light.json", "{\"type\": \"ambient\", \"color\": [1, 1, 1],\n\"intensity\": ", "}\n"},
    {"a.material.json", "{\"effect\": \"phong\",\n\"constants\": {\"specular_power\": ", "}}\n"},
    {"a.ambient_light",
     "data { struct { fields { key: \"color\" value { list { values [{number: 1}, {number: 1}, {number: 1}] } } }\n"
     "fields { key: \"intensity\" value { number: ",
     " } } } }\n"},
    {"a.frag", "#version 330\nout vec4 color;\nvoid main() { float x = ", "; color = vec4(x); }\n"},
    {"a.fx", "float4 shade() : COLOR0 {\nfloat x = ",
     "; return x; }\ntechnique T { pass P { PixelShader = compile ps_2_0 shade(); } }\n"},
};

}  // namespace

TEST_CASE("every reader produces the same outputs with a byte-order mark, any line ending, comments, and any path") {
    using Transform = std::function<std::string(const fs::path&, const std::string&)>;
    const std::pair<std::string, Transform> transforms[] = {
        {"with spaces",
         [](const fs::path&, const std::string& text) {
             return "\xEF\xBB\xBF" + lampc::replace_all(text, "\n", "\r\n");
         }},
        {"光源",
         [](const fs::path& file, const std::string& text) {
             return make_comment(file, "größe 光") + text + make_comment(file, "caf\xE9");
         }},
        {"Ünï côde",
         [](const fs::path&, const std::string& text) { return text.substr(0, text.find_last_not_of('\n') + 1); }},
    };
    const Sandbox sandbox;
    sandbox.copy("examples", "clean");
    sandbox.run_checked("lampc build clean -o expected -t glsl");
    for (const auto& transform : transforms) {
        CAPTURE(transform.first);
        sandbox.copy("examples", transform.first);
        for (const auto& entry : fs::recursive_directory_iterator(sandbox.get_directory() / transform.first)) {
            if (entry.is_regular_file() && entry.path().extension() != ".png")
                sandbox.write(entry.path().string(), transform.second(entry.path(), read_file(entry.path())));
        }
        sandbox.run_checked(fmt::format(
            "rm -rf out && lampc build '{}' -o out -t glsl && diff -r -x .lampc expected out", transform.first));
    }
}

TEST_CASE("every reader accepts every notation of a number") {
    for (const Sample& sample : samples) {
        CAPTURE(sample.name);
        const Sandbox sandbox;
        sandbox.write("in/" + sample.name, sample.make_text("12"));
        sandbox.run_checked("lampc build in -o expected -t glsl");
        for (const char* number : {"12.0", "1.2e1", "120E-1"}) {
            sandbox.write("in/" + sample.name, sample.make_text(number));
            sandbox.run_checked("lampc build in -o out -t glsl && diff -r -x .lampc expected out");
        }
    }
}

TEST_CASE("a count may be written with a decimal point, and a project file's name in any case") {
    const std::pair<std::string, std::string> projects[] = {
        {"LampC.JSON", R"({"light": {"max_count": 12.0}})"},
        {"Game.Project", "[Light]\nMax_Count = 1.2e1 # twelve\n"},
    };
    for (const auto& project : projects) {
        const Sandbox sandbox;
        sandbox.write(project.first, project.second);
        sandbox.write("a.scene.json", R"({"objects": []})");
        sandbox.write("m.material.json", R"({"effect": "lit", "defines": {"MAX_LIGHT_COUNT": 8.0}})");
        sandbox.build("-t glsl");
        CHECK(sandbox.read("out/scenes/a.bin").size() == 16 + 64 * 12);
        CHECK_HAS(sandbox.read("out/include/m.h"), "#define m_LightBuffer_lights_count 8\n");
    }
}

TEST_CASE("every reader reports the specific cause for a malformed file") {
    for (const Sample& sample : samples) {
        CAPTURE(sample.name);
        const std::string text = sample.make_text("12");
        std::string utf16 = "\xFF\xFE";
        for (const char c : text) utf16.append({c, '\0'});
        const std::pair<std::string, std::string> cases[] = {
            {utf16, "it is UTF-16 or binary; save it as UTF-8"},
            {"```\n" + text + "```\n", "the file contains a Markdown code fence; remove it"},
            {sample.make_text("\n<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n"),
             "the file contains a merge conflict marker; resolve the conflict"},
            {sample.make_text("\xC2\xA0 12"), "this is a no-break space; use an ASCII space"},
            {sample.make_text("12,5"), "decimal comma"},
            {sample.make_text("\"12\""), "remove the quotes"},
            {"", " is empty"},
        };
        for (const auto& entry : cases) CHECK_HAS(check_file(sample.name, entry.first), entry.second);
    }
}

TEST_CASE("common typing errors in GLSL are reported, even where the result would be valid") {
    const auto check_source = [](std::string_view body) {
        return check_file("a.frag", fmt::format("#version 330\nout vec4 c;\nvoid main() {{\n{}\n}}\n", body));
    };
    CHECK(check_source("c.x = 0,5;") ==
          "a.frag:4:8: warning: '0,5' has a decimal comma; write '0.5' [shader-warning]\n");
    CHECK(check_source("c = vec4(0,5, 0,5, 0,5, 1);") ==
          "a.frag:4:26: error: too many arguments in this constructor; use a decimal point, not a decimal "
          "comma [shader-error]\n");
    CHECK(check_source("c = vec4(1, 2, 3, 4,);") ==
          "a.frag:4:20: error: GLSL allows no trailing comma before ')'; remove it [shader-error]\n");
    CHECK(check_source("#extension GL_EXT_debug_printf : enable\nc = vec4(\"1\");") ==
          "a.frag:5:10: error: GLSL has no strings; remove the quotes [shader-error]\n");
    CHECK(check_source("c = vec4(0,5,0,1); for (int i = 0,j = 1; i < 2; ++i, ++j) c.x += 1.0;").empty());
}

TEST_CASE("common typing errors in game.project are reported") {
    const auto check_source = [](std::string_view value) {
        const Sandbox sandbox;
        sandbox.write("game.project", fmt::format("[light]\nmax_count = {}\n", value));
        sandbox.write("a.go", "");
        return sandbox.check();
    };
    CHECK(check_source("\"12\"") ==
          "game.project:2:13: error: max_count must be a number, not a string; remove the quotes [wrong-type]\n");
    // inih treats this line as a continuation of the value.
    CHECK(check_source("1\n\vx") == "game.project:3:2: error: max_count must be a number, not a string [wrong-type]\n");
    CHECK(check_source("12,0") ==
          "game.project:2:13: error: this looks like a decimal comma; use a decimal point [bad-value]\n");
}

TEST_CASE("decimal commas in a list of numbers are reported") {
    CHECK(check_file("a.light.json", R"({"type": "ambient", "color": [0,5, 0,5, 1], "intensity": 1})") ==
          "a.light.json:1:30: error: color must have 3 numbers (red, green, blue), not 5; use a decimal point, not "
          "a decimal comma [wrong-type]\n");
    CHECK(check_file("a.material.json", R"({"effect": "lambert", "constants": {"light_color": [0,5, 0,5, 1]}})") ==
          "a.material.json:1:52: error: 'light_color' is vec3, which requires a list of 3 numbers, not a list of 5; "
          "use a decimal point, not a decimal comma [constant-type]\n");
}

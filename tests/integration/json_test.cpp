#include "support/sandbox.h"

using namespace test;

TEST_CASE("a BOM, CRLF, comments, letter case and number spelling do not change a light's output") {
    const Sandbox sandbox;
    sandbox.write("lampc.json", R"({"warnings": {"dark-light": "off"}})");
    sandbox.write("clean.light.json", R"({"type": "point", "color": [1, 0.5, 0], "intensity": 12, "range": 0})");
    const std::string_view equivalent_files[] = {
        "\xEF\xBB\xBF{\r\n\"type\": \"point\",\r\n\"color\": [1, 0.5, 0],\r\n\"intensity\": 12, \"range\": 0\r\n}\r\n",
        "// caf\xE9\n{\"type\": /* kind */ \"point\", \"color\": [1, 0.5, 0], \"intensity\": 12, \"range\": 0} // end",
        R"({"Type": "POINT", "COLOR": [1.0, 5e-1, 0.0], "Intensity": 1.2E1, "range": -0.0, "$schema": "x"})",
    };
    for (size_t i = 0; i < std::size(equivalent_files); ++i)
        sandbox.write(fmt::format("мои огни/{}.LIGHT.Json", i), equivalent_files[i]);
    sandbox.build();
    for (size_t i = 0; i < std::size(equivalent_files); ++i)
        CHECK(sandbox.read(fmt::format("out/lights/мои огни/{}.json", i)) == sandbox.read("out/lights/clean.json"));
}

TEST_CASE("a syntax error reports its location and cause") {
    const std::pair<std::string, std::string_view> cases[] = {
        {"", "1:1: error: the file is empty"},
        {R"({"a": 1,})", "1:8: error: JSON does not allow a trailing comma before '}'"},
        {"{\"a\": [1, 2, // two\n]}", "1:12: error: JSON does not allow a trailing comma before ']'"},
        {"{\"a\": 1\n \"b\": 2}", "2:2: error: expected ',' or '}' before this token"},
        {R"({"a" 1})", "1:6: error: expected ':' after the key"},
        {R"({a: 1})", R"(1:2: error: a key requires double quotes: "a")"},
        {R"({'a': 1})", "1:2: error: JSON strings require double quotes"},
        {"{“a”: 1}", "1:2: error: this is a curly quote; use an ASCII quote"},
        {R"({"a": 0,5})", "1:9: error: this looks like a decimal comma"},
        {R"({"a": .5})", "1:7: error: '.5' is not a JSON number"},
        {R"({"a": 1.0f})", "1:10: error: a JSON number cannot have a suffix"},
        {R"({"a": NaN})", "1:7: error: 'NaN' is not a finite number"},
        {R"({"a": True})", "1:7: error: write 'true' in lower case"},
        {R"({"a": spot})", "1:7: error: expected a value, found 'spot'"},
        {R"({"a": "dir\lamp"})", R"(1:7: error: '\l' is not a JSON escape)"},
        {"{\"a\": \"caf\xE9\"}", "1:7: error: this string is not UTF-8"},
        {"{\"a\": \"open\n}", "1:7: error: this string is not closed on its line"},
        {R"({"a": [1, {"b": 2})", "1:7: error: this '[' is never closed"},
        {"{} {}", "1:4: error: unexpected text after the top-level value"},
        {"{ /* open", "1:3: error: this comment is never closed"},
        {"```json\n{}\n```", "1:1: error: the file contains a Markdown code fence"},
        {"{\n<<<<<<< HEAD\n", "2:1: error: the file contains a merge conflict marker"},
        {std::string("\xFF\xFE{\0}\0", 6), " error: the file contains null bytes, so it is UTF-16 or binary"},
        {std::string(100000, '['), "1:513: error: values are nested deeper than the limit of 512"},
        {"[]", "1:1: error: a light must be an object, not an array"},
    };
    for (const auto& [text, message] : cases) {
        const std::string diagnostics = check_file("a.light.json", text);
        CHECK_MESSAGE(diagnostics.starts_with(fmt::format("a.light.json:{}", message)), diagnostics);
    }
}

TEST_CASE("a diagnostic locates the parsed value, not identical text in a string or comment") {
    CHECK(check_file("a.light.json", R"({"name": "\"intensity\": -1 é\\", /* "intensity": -1 */
	"type": "ambient", "color": [1, 1, 1], "description": "日本語", "intensity": -1})") ==
          "a.light.json:2:76: warning: intensity -1 is negative; using 0 [negative-intensity]\n");
}

TEST_CASE("the caret is aligned after tabs and multibyte characters, and invalid bytes print as U+FFFD") {
    const Sandbox sandbox;
    sandbox.write("a.light.json", "\t/* é\xFF */ 12");
    CHECK(sandbox.run_lampc("check").standard_error ==
          "a.light.json:1:11: error: a light must be an object, not a number [wrong-type]\n"
          "    1 | \t/* é\xEF\xBF\xBD */ 12\n"
          "      | \t         ^~\n");
}

TEST_CASE("keys that differ only in letter case are duplicates") {
    CHECK_HAS(check_file("a.light.json", R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1, "Intensity": 2})"),
              "1:57: error: duplicate key 'Intensity' [duplicate-key]");
}

TEST_CASE("a file over the size limit is rejected without being read") {
    CHECK_HAS(check_file("a.light.json", std::string((size_t{16} << 20) + 1, ' ')),
              "is larger than the limit of 16 MiB [limit]");
}

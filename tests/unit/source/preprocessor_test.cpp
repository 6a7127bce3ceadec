#include "source/preprocessor/preprocessor.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/file_system.h"
#include "source/source_manager.h"
#include "support/sandbox.h"

using namespace lampc;

namespace {

struct PreprocessorOptions {
    // Additional files, by path relative to /project.
    std::map<std::string, std::string> files;
    Defines defines;
    bool allows_comment_continuation = true;
    bool is_hlsl = false;
};

struct PreprocessorOutput {
    // The tokens separated by spaces, or "<failed>".
    std::string tokens;
    // One "file:line:column: message" line per diagnostic and per note.
    std::string diagnostics;
    // The "file:line:column" of each token, separated by spaces.
    std::string locations;
};

std::string format_location(const ResolvedLocation& location) {
    return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

// Preprocesses `text` as /project/main. Quoted includes are relative, and angled ones are in /project/system.
PreprocessorOutput run_preprocessor(std::string_view text, const PreprocessorOptions& options = {}) {
    MemoryFileSystem file_system;
    file_system.write_file("/project/main", std::string(text));
    for (const auto& [path, content] : options.files) file_system.write_file("/project/" + path, content);
    SourceManager sources(file_system, "/project");
    const IncludeResolver resolver{
        [](const IncludeName& name, const fs::path& including_file) {
            const fs::path directory = name.is_angled ? "/project/system" : including_file.parent_path();
            return std::vector{(directory / name.path).lexically_normal()};
        },
        [](const IncludeName& name) { return name.is_angled ? " in system" : " in this directory"; }};
    const auto find_predefined = [](std::string_view name) {
        return name == "PREDEFINED" ? std::optional<std::string>("7") : std::nullopt;
    };
    Diagnostics diagnostics;
    const std::optional<TokenStream> stream =
        preprocess({.file = *sources.read_file("/project/main").file,
                    .include_resolver = resolver,
                    .defines = options.defines,
                    .find_predefined = find_predefined,
                    .allows_comment_continuation = options.allows_comment_continuation,
                    .is_hlsl = options.is_hlsl},
                   sources, diagnostics);
    CHECK(stream.has_value() != diagnostics.has_errors());

    PreprocessorOutput output{stream ? "" : "<failed>"};
    for (TokenIndex i = 0; stream && i < stream->tokens.size(); ++i) {
        output.tokens += fmt::format("{}{}", i > 0 ? " " : "", stream->tokens[i].text);
        output.locations += (i > 0 ? " " : "") + format_location(stream->resolve_location(i));
    }
    for (const Diagnostic& diagnostic : diagnostics.get_entries()) {
        output.diagnostics += fmt::format("{}: {}\n", format_location(diagnostic.location), diagnostic.message);
        for (const Note& note : diagnostic.notes)
            output.diagnostics += fmt::format("{}: {}\n", format_location(note.location), note.message);
    }
    return output;
}

std::string expand_text(std::string_view text, const PreprocessorOptions& options = {}) {
    const PreprocessorOutput output = run_preprocessor(text, options);
    CHECK(output.diagnostics == "");
    return output.tokens;
}

bool evaluate_if(std::string_view condition) {
    return expand_text(fmt::format("#define ONE 1\n#if {}\nyes\n#endif", condition)) == "yes";
}

}  // namespace

TEST_CASE("the lexer matches the longest token") {
    CHECK(expand_text("a+++b<<=c^^d") == "a ++ + b <<= c ^^ d");
    CHECK(expand_text("1.5e-3f+.5-0xE+1u") == "1.5e-3f + .5 - 0xE + 1u");
    CHECK(expand_text("v.x \"a // b\"") == "v . x \"a // b\"");
}

TEST_CASE("comments separate tokens, and line continuations do not") {
    CHECK(expand_text("a/* x\n y */b // z\nc") == "a b c");
    CHECK(expand_text("ab\\\ncd 1\\\r\n2") == "abcd 12");
    CHECK(expand_text("// x \\\na\nb") == "b");
    CHECK(expand_text("// x \\\na\nb", {.allows_comment_continuation = false}) == "a b");
}

TEST_CASE("macros are rescanned as in example 3 of C11 6.10.3.5") {
    const std::string definitions = R"(#define x 3
#define f(a) f(x * (a))
#undef x
#define x 2
#define g f
#define z z[0]
#define h g(~
#define m(a) a(w)
#define w 0,1
#define t(a) a
#define p() int
#define q(x) x
#define r(x,y) x ## y
)";
    const std::pair<std::string, std::string> cases[] = {
        {"f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);", "f(2 * (y+1)) + f(2 * (f(2 * (z[0])))) % f(2 * (0)) + t(1);"},
        {"g(x+(3,4)-w) | h 5) & m\n(f)^m(m);", "f(2 * (2+(3,4)-0,1)) | f(2 * (~ 5)) & f(2 * (0,1))^m(0,1);"},
        {"p() i[q()] = { q(1), r(2,3), r(4,), r(,5), r(,) };", "int i[] = { 1, 23, 4, 5, };"},
    };
    for (const auto& [input, expected] : cases) CHECK(expand_text(definitions + input) == expand_text(expected));
}

TEST_CASE("empty arguments are pasted as in example 5 of C11 6.10.3.5") {
    CHECK(expand_text("#define t(x,y,z) x ## y ## z\nt(1,2,3) t(,4,5) t(6,,7) t(8,9,) t(10,,) t(,11,) t(,,12) t(,,)") ==
          "123 45 67 89 10 11 12");
}

TEST_CASE("operands of ## are not expanded, but its result is") {
    CHECK(expand_text("#define A 1\n#define AB 2\n#define JOIN(x, y) x##y\nJOIN(A, B) JOIN(A, C)") == "2 AC");
}

TEST_CASE("a macro is function-like only if the parenthesis directly follows its name") {
    CHECK(expand_text("#define F(x) x\n#define G (x) x\nF F(1) G") == "F 1 ( x ) x");
}

TEST_CASE("recursive macros terminate") { CHECK(expand_text("#define A B + A\n#define B A\nA B") == "A + A B + A"); }

TEST_CASE("external and predefined macros expand like ordinary ones") {
    CHECK(expand_text("SIZE PREDEFINED\n#undef SIZE\nSIZE __LINE__", {.defines = {{"SIZE", {"1+2"}}}}) ==
          "1 + 2 7 SIZE 3");
    CHECK(run_preprocessor("#define SIZE 4", {.defines = {{"SIZE", {"3"}}}}).diagnostics ==
          "main:1:9: macro 'SIZE' is already defined with a different value; to define a default, put this under "
          "'#ifndef SIZE'\n");
}

TEST_CASE("conditions follow the precedence and arithmetic of C") {
    for (const std::string_view condition :
         {"1 + 2 * 3 == 7", "10 - 4 - 3 == 3", "1 << 2 + 1 == 8", "(1 | 2 ^ 3 & 1) == 3", "-7 / 2 == -3",
          "-7 % 2 == -1", "-1 < 0", "~0 == -1", "010 + 0x10 + 1u == 25", "(0 ? 1 : 0 ? 2 : 3) == 3", "1 || 0 && 0",
          "UNDEFINED == 0", "defined ONE && defined(PREDEFINED) && !defined TWO"}) {
        CAPTURE(condition);
        CHECK(evaluate_if(condition));
        CHECK(!evaluate_if(fmt::format("!({})", condition)));
    }
}

TEST_CASE("division by zero is allowed in an operand that is not evaluated") {
    CHECK(evaluate_if("1 || 1 / 0"));
    CHECK(!evaluate_if("0 && 1 % 0"));
    CHECK(evaluate_if("1 ? 1 : 1 / 0"));
}

TEST_CASE("only the first true branch is active, and skipped directives are not evaluated") {
    CHECK(expand_text("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif") == "b");
    CHECK(expand_text("#ifdef X\n#if (\n#error\n#else\na\n#endif\n#include \"missing\"\n#else\nb\n#endif") == "b");
}

TEST_CASE("directives for the front end become single tokens") {
    const PreprocessorOutput output = run_preprocessor("#version  450\n # pragma a(b)\n#line 90\nx");
    CHECK(output.tokens == "#version 450 #pragma a(b) x");
    CHECK(output.locations == "main:1:1 main:2:2 main:4:1");
}

TEST_CASE("includes are resolved from the including file") {
    const PreprocessorOutput output = run_preprocessor(
        "#include \"lib/a\"\n#define NAME <c>\n#include NAME\n  d",
        {.files = {{"lib/a", "a\n#include \"b\""}, {"lib/b", "\n b"}, {"b", "wrong"}, {"system/c", "c"}}});
    CHECK(output.tokens == "a b c d");
    CHECK(output.locations == "lib/a:1:1 lib/b:2:2 system/c:1:1 main:4:3");
    CHECK(run_preprocessor("#include <a>").diagnostics == "main:1:10: cannot find 'a' in system\n");
}

TEST_CASE("#pragma once identifies a file by its content") {
    CHECK(expand_text("#include \"a\"\n#include \"a\"\n#include \"copy\"\n#include \"b\"\n#include \"b\"",
                      {.files = {{"a", "#pragma once\na"}, {"copy", "#pragma once\na"}, {"b", "b"}}}) == "a b b");
}

TEST_CASE("an include cycle is an error unless a guard ends it") {
    CHECK(expand_text("#ifndef G\n#define G\n#include \"main\"\na\n#endif") == "a");
    CHECK_HAS(run_preprocessor("#include \"a\"", {.files = {{"a", "#include \"main\""}}}).diagnostics,
              "main:1:10: the includes form a cycle: a -> main -> a;");
}

TEST_CASE("a conditional cannot span files, and its error has the include chain") {
    CHECK(run_preprocessor("#include \"a\"\n#endif", {.files = {{"a", "#if 1"}}}).diagnostics ==
          "a:1:1: this conditional has no #endif\n"
          "main:1:10: included from here\n"
          "main:2:1: #endif has no #if before it in this file\n");
}

TEST_CASE("a macro body is located at the invocation, and an argument at its own position") {
    CHECK(run_preprocessor("#define F(x) -x\n  F(a)").locations == "main:2:3 main:2:5");
    CHECK(run_preprocessor("#define A $\n  A").diagnostics ==
          "main:2:3: a shader cannot contain '$' outside a comment\nmain:1:11: expanded from this macro\n");
}

TEST_CASE("malformed macros are reported") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"#define", "main:1:1: expected the name of a macro"},
        {"#define F(a, a)", "main:1:14: expected distinct, comma-separated macro parameter names"},
        {"#define F ## a", "main:1:9: '##' needs a token on each side"},
        {"#define F(a) a\nF(1", "main:2:1: unterminated argument list for macro 'F'"},
        {"#define F(a) a##+\nF(x)", "main:2:3: '##' produces 'x+', which is not a valid token"},
        {"#if defined(1)\n#endif", "main:1:5: 'defined' requires one macro name"},
    };
    for (const auto& [text, expected] : cases) CHECK_HAS(run_preprocessor(text).diagnostics, expected);
}

TEST_CASE("HLSL tolerates redefinitions and trailing tokens, and searches for <> like quotes") {
    for (const std::string_view text : {"#define A 1\n#define A 2\nA", "#if 1;\n2\n#endif", "#include <a>"}) {
        CHECK(run_preprocessor(text, {.files = {{"a", "2"}}}).tokens == "<failed>");
        CHECK(run_preprocessor(text, {.files = {{"a", "2"}}, .is_hlsl = true}).tokens == "2");
    }
    CHECK(expand_text("#define A 1 + 2\n#define A 1  +  2\nA") == "1 + 2");
}

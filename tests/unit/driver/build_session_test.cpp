#include "driver/build_session.h"

#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include "driver/manifest.h"
#include "support/memory_project.h"

namespace {

using namespace lampc;
using namespace std::string_view_literals;

// Each unit as NAME:SOURCE_COUNT, followed by a space.
std::string format_units(test::MemoryProject& project) {
    SourceManager& sources = project.get_sources();
    Diagnostics diagnostics;
    ThreadPool pool(1);
    std::string text;
    for (const BuildUnit& unit : make_units(discover_inputs(project.options, sources, diagnostics), sources, pool))
        text += unit.name + ':' + std::to_string(unit.sources.size()) + ' ';
    return text + test::format_headlines(diagnostics);
}

TEST_CASE("shaders are grouped by stem, and a compute shader is a separate program") {
    test::MemoryProject project({{"a.vert", ""}, {"a.frag", ""}, {"a.comp", ""}, {"sub/a.frag", ""}, {"a.glsl", ""}});
    CHECK(format_units(project) == "a:2 a.comp:1 sub/a:1 ");
}

TEST_CASE("a shader that a material references and a header that an effect includes are not units") {
    test::MemoryProject project({{"a.comp", ""},
                                 {"m.material.json", R"({"compute": "a.comp"})"},
                                 {"effect.fx", "#include \"common.fx\"\ntechnique T {}"},
                                 {"common.fx", "#include \"nested.fx\""},
                                 {"nested.fx", ""}});
    CHECK(format_units(project) == "effect:1 m:1 ");
}

TEST_CASE("discovery skips hidden, excluded and output directories") {
    test::MemoryProject project({{"lampc.json", R"({"exclude": ["old"]})"},
                                 {"a.frag", ""},
                                 {".git/b.frag", ""},
                                 {"old/c.frag", ""},
                                 {"out/d.frag", ""},
                                 {"out/.lampc/outputs-only", ""}});
    CHECK(format_units(project) == "a:1 ");
}

TEST_CASE("a failed unit does not affect the outputs of another") {
    test::MemoryProject project({{"bad.light.json", "{"}, {"good.comp", "#version 450\nvoid main() {}\n"}});
    const BuildSession session(project.options, OutputMode::Files, project.file_system);
    REQUIRE(session.units.size() == 2);
    CHECK_FALSE(session.has_succeeded(session.units[0]));
    CHECK(session.results[0].outputs.empty());
    CHECK(session.has_succeeded(session.units[1]));
    CHECK_FALSE(session.results[1].outputs.empty());
}

TEST_CASE("a manifest round-trips, and entries outside the output directory are dropped") {
    const Manifest manifest = {{"glsl/a.frag.glsl", {"../a.frag", "a", true, "0123abcd", "4567ef01"}},
                               {"include/a.h", {"../a.frag", "a"}}};
    CHECK(parse_manifest(serialize_manifest(manifest)) == manifest);
    CHECK(parse_manifest("lampc outputs 1\0glsl/../../x\0../a.frag\0a\0-t\0"sv).empty());
}

}  // namespace

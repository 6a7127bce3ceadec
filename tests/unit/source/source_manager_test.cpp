#include "source/source_manager.h"

#include <vector>

#include <doctest/doctest.h>

namespace {

using namespace lampc;

struct SourceManagerFixture {
    MemoryFileSystem file_system;
    SourceManager sources{file_system, "/project"};
};

TEST_CASE_FIXTURE(SourceManagerFixture, "SourceManager reads a file once") {
    file_system.write_file("/project/a.glsl", "first");
    const SourceFile* file = sources.read_file("/project/a.glsl").file;
    REQUIRE(file != nullptr);
    file_system.write_file("/project/a.glsl", "second");
    CHECK(sources.read_file("/project/a.glsl").file == file);
    CHECK(file->get_text() == "first");
}

TEST_CASE_FIXTURE(SourceManagerFixture, "display names are relative only inside the working directory") {
    CHECK(sources.get_display_name("/project/sub/a.glsl") == "sub/a.glsl");
    CHECK(sources.get_display_name("/project") == ".");
    CHECK(sources.get_display_name("/project2/a.glsl") == "/project2/a.glsl");
    CHECK(sources.make_absolute("sub/../other/") == "/project/other");
}

TEST_CASE_FIXTURE(SourceManagerFixture, "an exact match of any candidate precedes a case-insensitive match") {
    file_system.write_file("/project/First/A.glsl", "first");
    file_system.write_file("/project/second/a.glsl", "second");
    const std::vector<fs::path> candidates = {"/project/first/a.glsl", "/project/second/a.glsl"};
    CHECK(sources.find_file(candidates).file->get_text() == "second");
    CHECK(sources.read_file(candidates[0]).file->get_name() == "First/A.glsl");
}

TEST_CASE_FIXTURE(SourceManagerFixture, "an ambiguous case-insensitive match is a missing file") {
    file_system.write_file("/project/Ab", "");
    file_system.write_file("/project/aB", "");
    CHECK(sources.read_file("/project/ab").is_missing());
}

TEST_CASE_FIXTURE(SourceManagerFixture, "dependencies exclude built-in files, and queries include missing files") {
    file_system.write_file("/project/a", "");
    sources.read_file("/project/a");
    sources.read_file("/project/missing");
    CHECK(sources.read_file("<lampc>/lit.frag").file != nullptr);
    CHECK(sources.list_read_paths() == std::vector<fs::path>{"/project/a"});
    CHECK(sources.list_queried_paths().size() == 2);
    CHECK(sources.is_input("/project/a"));
    CHECK_FALSE(sources.is_input("/project/missing"));
}

}  // namespace

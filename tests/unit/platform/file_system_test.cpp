#include "platform/file_system.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <system_error>

#include <doctest/doctest.h>

namespace {

using namespace lampc;

// Sorted names, each followed by `/` for a directory and by a space.
std::string format_listing(const FileSystem& file_system, const fs::path& path) {
    DirectoryListing listing = file_system.list_directory(path);
    std::ranges::sort(listing.entries);
    std::string text;
    for (const auto& [name, is_directory] : listing.entries) text += name + (is_directory ? "/ " : " ");
    return text;
}

std::error_code get_read_error(const FileSystem& file_system, const fs::path& path, uint64_t max_bytes = 100) {
    std::error_code error;
    file_system.read_file(path, max_bytes, error);
    return error;
}

TEST_CASE("MemoryFileSystem returns the error codes of a disk") {
    MemoryFileSystem file_system;
    file_system.write_file("/p/a.txt", "12345");

    std::error_code error = make_error_code(std::errc::io_error);
    CHECK(file_system.read_file("/p/a.txt", 5, error) == "12345");
    CHECK_FALSE(error);
    CHECK(get_read_error(file_system, "/p/a.txt", 4) == std::errc::file_too_large);
    CHECK(get_read_error(file_system, "/p") == std::errc::is_a_directory);
    CHECK(get_read_error(file_system, "/p/a") == std::errc::no_such_file_or_directory);
    CHECK(file_system.list_directory("/p/a.txt").error == std::errc::not_a_directory);
    CHECK(file_system.list_directory("/q").error == std::errc::no_such_file_or_directory);
}

TEST_CASE("MemoryFileSystem derives directories from file paths") {
    MemoryFileSystem file_system;
    // '-' and '.' sort before '/' as bytes.
    for (const char* path : {"/p/a/x", "/p/a/y/z", "/p/a-b", "/p/a.c", "/pq"}) file_system.write_file(path, "text");

    CHECK(format_listing(file_system, "/") == "p/ pq ");
    CHECK(format_listing(file_system, "/p") == "a/ a-b a.c ");
    CHECK(format_listing(file_system, "/p/a") == "x y/ ");
    CHECK(file_system.is_directory("/p/a/y"));
    CHECK_FALSE(file_system.is_directory("/p/a-b"));
    CHECK(file_system.get_status("/p/a-b").size == 4);
    CHECK(file_system.get_status("/p/b").type == fs::file_type::not_found);
}

TEST_CASE("OverlayFileSystem prefers the upper layer and merges listings") {
    MemoryFileSystem upper;
    MemoryFileSystem lower;
    upper.write_file("/p/both", "upper");
    upper.write_file("/p/new", "");
    lower.write_file("/p/both", "lower layer");
    lower.write_file("/p/sub/old", "old");
    const OverlayFileSystem overlay(upper, lower);

    std::error_code error;
    CHECK(overlay.read_file("/p/both", 100, error) == "upper");
    CHECK(overlay.get_status("/p/both").size == 5);
    CHECK(overlay.read_file("/p/sub/old", 100, error) == "old");
    CHECK(format_listing(overlay, "/p") == "both new sub/ ");
    CHECK(format_listing(overlay, "/p/sub") == "old ");
    CHECK_FALSE(overlay.exists("/p/missing"));
}

}  // namespace

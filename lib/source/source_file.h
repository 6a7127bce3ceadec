#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "support/hash.h"

namespace lampc {

namespace fs = std::filesystem;

// A file's text, without its byte-order mark.
class SourceFile {
public:
    SourceFile(fs::path path, std::string name, std::string text);

    const fs::path& get_path() const { return path_; }
    // The name that diagnostics display.
    const std::string& get_name() const { return name_; }
    std::string_view get_text() const { return text_; }
    Digest get_digest() const { return digest_; }

    // Line numbers start at 1.
    uint32_t get_line(uint32_t offset) const;
    uint32_t get_line_start(uint32_t line) const { return line_starts_[line - 1]; }
    uint32_t get_line_end(uint32_t line) const;
    // Column numbers start at 1 and count characters, not bytes.
    uint32_t get_column(uint32_t offset) const;

private:
    uint32_t count_characters_before(uint32_t offset) const;

    fs::path path_;
    std::string name_;
    std::string text_;
    Digest digest_;
    std::vector<uint32_t> line_starts_;
    // The cumulative character count at the end of each block, so that `get_column` is fast on very long lines.
    std::vector<uint32_t> block_character_counts_;
};

struct SourceLocation {
    const SourceFile* file = nullptr;
    uint32_t offset = 0;
    uint32_t length = 0;
};

template <typename T>
struct Located {
    T value{};
    SourceLocation location;
};

struct ReadResult {
    const SourceFile* file = nullptr;
    std::error_code error;

    bool is_missing() const {
        return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory ||
               error == std::errc::is_a_directory;
    }
};

// The interface through which parsers read files. A SourceFile lives as long as its reader.
class FileReader {
public:
    virtual ~FileReader() = default;
    // Reads the first candidate that exists, or otherwise the first that exists with different letter case.
    virtual ReadResult find_file(std::span<const fs::path> candidates) = 0;
    virtual bool exists(const fs::path& path) = 0;

    ReadResult read_file(const fs::path& path) { return find_file({&path, 1}); }
};

}  // namespace lampc

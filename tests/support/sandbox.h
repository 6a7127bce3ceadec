#pragma once

#include <cstddef>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json_fwd.hpp>

namespace test {

namespace fs = std::filesystem;

struct CommandResult {
    int exit_code = 0;
    std::string standard_output;
    std::string standard_error;

    // Returns the first line of each error and warning, without excerpts and notes.
    std::string get_diagnostic_lines() const;
};

// A temporary working directory for commands. The destructor removes it.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    const fs::path& get_directory() const { return directory_; }
    void write(const std::string& path, std::string_view text) const;
    // Copies the contents of a repository directory, such as "tests/cases/bom-crlf".
    void copy(const std::string& from, const std::string& to = ".") const;
    std::string read(const std::string& path) const;
    nlohmann::json read_json(const std::string& path) const;
    std::vector<float> read_floats(const std::string& path) const;
    bool exists(const std::string& path) const { return fs::exists(directory_ / path); }
    // Returns the sorted paths of the files under `path`, each followed by a space. Excludes lampc's state files.
    std::string list_files(const std::string& path) const;

    CommandResult run(const std::string& command) const;
    CommandResult run_lampc(const std::string& arguments) const;
    // Requires exit code 0 and an empty standard error. Returns the standard output.
    std::string run_checked(const std::string& command) const;
    // Runs `lampc build -o out` and requires that it reports no diagnostic.
    void build(const std::string& options = "") const;
    // Runs `lampc check` and returns its diagnostic lines.
    std::string check(const std::string& options = "") const;

private:
    fs::path base_directory_;
    fs::path directory_;
};

std::string read_file(const fs::path& path);
bool has_substring(std::string_view text, std::string_view substring);
// Returns the entry of `list` whose "name" is `name`. Fails the test if there is none.
const nlohmann::json& find_by_name(const nlohmann::json& list, const std::string& name);

void check_floats(const std::vector<float>& buffer, size_t first, const std::vector<double>& expected);

// Runs `lampc check` on one file and returns its diagnostic lines.
std::string check_file(const std::string& name, std::string_view text, const std::string& options = "");

inline constexpr std::string_view all_targets = "-t spirv,glsl,essl,essl100,hlsl,msl";

}  // namespace test

#define CHECK_HAS(text, substring) \
    CHECK(doctest::String(std::string(text).c_str()) == doctest::Contains(std::string(substring).c_str()))
#define CHECK_LACKS(text, substring) \
    CHECK(doctest::String(std::string(text).c_str()) != doctest::Contains(std::string(substring).c_str()))

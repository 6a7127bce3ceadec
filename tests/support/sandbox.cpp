#include "support/sandbox.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

namespace test {

std::string CommandResult::get_diagnostic_lines() const {
    std::istringstream lines(standard_error);
    std::string result;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(' ') && (has_substring(line, ": error: ") || has_substring(line, ": warning: ")))
            result += line + '\n';
    }
    return result;
}

Sandbox::Sandbox()
    : base_directory_(fs::canonical(fs::temp_directory_path()) /
                      fmt::format("lampc-test-{:08x}", std::random_device()())),
      directory_(base_directory_ / "work") {
    fs::create_directories(directory_);
}

Sandbox::~Sandbox() {
    std::error_code ignored_error;
    fs::remove_all(base_directory_, ignored_error);
}

void Sandbox::write(const std::string& path, std::string_view text) const {
    fs::create_directories((directory_ / path).parent_path());
    std::ofstream(directory_ / path, std::ios::binary) << text;
}

void Sandbox::copy(const std::string& from, const std::string& to) const {
    fs::create_directories(directory_ / to);
    fs::copy(fs::path(LAMPC_SOURCE_DIR) / from, directory_ / to, fs::copy_options::recursive);
}

std::string read_file(const fs::path& path) {
    std::ifstream stream(path, std::ios::binary);
    REQUIRE_MESSAGE(stream.is_open(), path.string());
    std::ostringstream text;
    text << stream.rdbuf();
    return text.str();
}

std::string Sandbox::read(const std::string& path) const { return read_file(directory_ / path); }

nlohmann::json Sandbox::read_json(const std::string& path) const { return nlohmann::json::parse(read(path)); }

std::vector<float> Sandbox::read_floats(const std::string& path) const {
    const std::string bytes = read(path);
    std::vector<float> floats(bytes.size() / sizeof(float));
    std::memcpy(floats.data(), bytes.data(), bytes.size());
    return floats;
}

std::string Sandbox::list_files(const std::string& path) const {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(directory_ / path)) {
        const std::string name = entry.path().lexically_relative(directory_ / path).generic_string();
        if (entry.is_regular_file() && !name.starts_with(".lampc")) names.push_back(name);
    }
    std::sort(names.begin(), names.end());
    std::string result;
    for (const std::string& name : names) result += name + ' ';
    return result;
}

CommandResult Sandbox::run(const std::string& command) const {
    const std::string line =
        fmt::format("cd '{0}/work' && lampc() {{ '{2}' \"$@\"; }} && ({1}) >'{0}/out' 2>'{0}/err' </dev/null",
                    base_directory_.string(), command, LAMPC_PROGRAM);
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read_file(base_directory_ / "out"), read_file(base_directory_ / "err")};
}

CommandResult Sandbox::run_lampc(const std::string& arguments) const { return run("lampc " + arguments); }

std::string Sandbox::run_checked(const std::string& command) const {
    const CommandResult result = run(command);
    INFO(command, "\n", result.standard_output);
    REQUIRE(result.standard_error == "");  // NOLINT(readability-container-size-empty): a failure then shows the text
    REQUIRE(result.exit_code == 0);
    return result.standard_output;
}

void Sandbox::build(const std::string& options) const { run_checked("lampc build -o out " + options); }

std::string Sandbox::check(const std::string& options) const {
    const CommandResult result = run_lampc("check " + options);
    INFO(result.standard_error);
    CHECK(result.exit_code == (has_substring(result.get_diagnostic_lines(), ": error: ") ? 1 : 0));
    return result.get_diagnostic_lines();
}

bool has_substring(std::string_view text, std::string_view substring) {
    return text.find(substring) != std::string_view::npos;
}

const nlohmann::json& find_by_name(const nlohmann::json& list, const std::string& name) {
    const auto iterator =
        std::find_if(list.begin(), list.end(), [&](const nlohmann::json& entry) { return entry.at("name") == name; });
    REQUIRE_MESSAGE(iterator != list.end(), name);
    return *iterator;
}

void check_floats(const std::vector<float>& buffer, size_t first, const std::vector<double>& expected) {
    for (size_t i = 0; i < expected.size(); ++i) {
        CAPTURE(first + i);
        CHECK(buffer.at(first + i) == doctest::Approx(expected[i]).epsilon(1e-6));
    }
}

std::string check_file(const std::string& name, std::string_view text, const std::string& options) {
    const Sandbox sandbox;
    sandbox.write(name, text);
    return sandbox.check(options);
}

}  // namespace test

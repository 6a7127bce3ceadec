#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/sandbox.h"
#include "support/strings.h"

using namespace test;

namespace {

using DirectoryGraph = std::map<std::string, std::set<std::string>>;

// Third-party and system headers that only one library may include, by prefix.
const std::map<std::string_view, std::string_view> restricted_headers = {
    {"glslang/", "glslang"}, {"sys/", "platform"},      {"unistd.h", "platform"}, {"fcntl.h", "platform"},
    {"dlfcn.h", "platform"}, {"pthread.h", "platform"}, {"poll.h", "platform"},   {"spawn.h", "platform"},
    {"sched.h", "platform"}, {"windows.h", "platform"}, {"csignal", "platform"},  {"fstream", "platform"},
};

// Returns the operand of each #include in the file, with its opening quote or angle bracket.
std::vector<std::string> list_includes(const fs::path& path) {
    constexpr std::string_view directive = "#include ";
    std::vector<std::string> includes;
    std::istringstream lines(read_file(path));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(directive)) continue;
        includes.push_back(
            line.substr(directive.size(), line.find_first_of("\">", directive.size() + 1) - directive.size()));
    }
    return includes;
}

bool is_reachable(const DirectoryGraph& graph, const std::string& from, const std::string& to,
                  std::set<std::string>& visited) {
    if (!visited.insert(from).second || !graph.contains(from)) return false;
    return std::ranges::any_of(
        graph.at(from), [&](const std::string& next) { return next == to || is_reachable(graph, next, to, visited); });
}

// Returns one line for each violation of the layering rules under `root`, in sorted order.
std::string find_violations(const fs::path& root, const std::vector<std::string_view>& library_order) {
    const auto get_library = [](const fs::path& path) { return path.begin()->string(); };
    const auto find_library = [&](const fs::path& path) { return std::ranges::find(library_order, get_library(path)); };
    std::set<std::string> violations;
    DirectoryGraph graph;
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
        const fs::path file = entry.path().lexically_relative(root);
        if (entry.is_directory() || file == "CMakeLists.txt") continue;
        if (find_library(file) == library_order.end()) {
            violations.insert(fmt::format("{} is not in a library", file.string()));
            continue;
        }
        for (const std::string& include : list_includes(entry.path())) {
            const fs::path header = fs::path(include.substr(1)).lexically_normal();
            bool is_allowed = true;
            if (include.starts_with('"') || fs::exists(root / header)) {
                is_allowed = find_library(header) <= find_library(file);
                if (header.parent_path() != file.parent_path())
                    graph[file.parent_path().string()].insert(header.parent_path().string());
            } else {
                for (const auto& [prefix, library] : restricted_headers)
                    is_allowed &= !header.string().starts_with(prefix) || library == get_library(file);
            }
            if (!is_allowed) violations.insert(fmt::format("{} must not include {}", file.string(), header.string()));
        }
    }
    for (const auto& [directory, dependencies] : graph) {
        std::set<std::string> visited;
        if (is_reachable(graph, directory, directory, visited))
            violations.insert(fmt::format("{} is in an include cycle", directory));
    }
    std::string result;
    for (const std::string& violation : violations) result += violation + '\n';
    return result;
}

}  // namespace

TEST_CASE("lib/ follows the library order of lib/CMakeLists.txt, and has no include cycle between directories") {
    const std::string violations =
        find_violations(fs::path(LAMPC_SOURCE_DIR) / "lib", lampc::split_string(LAMPC_LIBRARIES, ","));
    CHECK_MESSAGE(violations.empty(), violations);
}

TEST_CASE("each kind of layering violation is detected") {
    const Sandbox sandbox;
    const auto check_tree = [&] { return find_violations(sandbox.get_directory(), {"platform", "source", "driver"}); };
    sandbox.write("platform/a.h", "#include <unistd.h>\n");
    sandbox.write("source/a.h", "#include <vector>\n#include \"platform/a.h\"\n");
    sandbox.write("driver/a.h", "#include \"driver/watch/a.h\"\n");
    CHECK(check_tree().empty());

    sandbox.write("loose.h", "");
    sandbox.write("source/b.cpp", "#include <driver/a.h>\n#include \"../driver/b.h\"\n#include <sys/stat.h>\n");
    sandbox.write("platform/b.cpp", "#include \"driver/a.h\"  // A comment.\n");
    sandbox.write("driver/watch/a.h", "#include \"driver/b.h\"\n");
    CHECK(check_tree() ==
          "driver is in an include cycle\n"
          "driver/watch is in an include cycle\n"
          "loose.h is not in a library\n"
          "platform/b.cpp must not include driver/a.h\n"
          "source/b.cpp must not include ../driver/b.h\n"
          "source/b.cpp must not include driver/a.h\n"
          "source/b.cpp must not include sys/stat.h\n");
}

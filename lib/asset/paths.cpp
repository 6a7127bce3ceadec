#include "asset/paths.h"

#include <algorithm>

#include "source/builtin_files.h"
#include "support/limits.h"

namespace lampc {
namespace {

constexpr std::string_view builtin_prefix = "lampc/";
constexpr std::string_view defold_builtins = "/builtins/";

std::string describe_include_search(const IncludeName& name, const Project& project) {
    const bool has_directories = !project.include_dirs.empty();
    if (name.path.starts_with(builtin_prefix)) return "; the built-in include is <lampc/lighting.glsl>";
    if (const std::string_view hint = get_missing_file_hint(name.path, project); !hint.empty())
        return std::string(hint);
    if (is_root_relative(name.path))
        return has_directories ? " under the project root or an include directory" : " under the project root";
    if (!name.is_angled)
        return has_directories ? " in this file's directory or an include directory"
                               : " in this file's directory; -I adds include directories";
    return has_directories ? " in an include directory"
                           : "; <> searches only the directories of -I and include_dirs, and none is set";
}

}  // namespace

bool is_root_relative(std::string_view written_path) {
    return written_path.starts_with('/') || written_path.starts_with('\\');
}

fs::path resolve_path(std::string written_path, const fs::path& file, const fs::path& root) {
    // No operating system can open a path this long, and splitting it into components would use too much memory.
    if (written_path.size() > limits::path_bytes) return file.parent_path() / std::string(limits::path_bytes, '_');
    std::ranges::replace(written_path, '\\', '/');
    const size_t start = std::min(written_path.find_first_not_of('/'), written_path.size());
    return ((start > 0 ? root : file.parent_path()) / written_path.substr(start)).lexically_normal();
}

std::vector<fs::path> list_path_candidates(const std::string& written_path, const fs::path& file,
                                           const Project& project) {
    std::vector<fs::path> candidates;
    const bool is_builtin = written_path.starts_with(defold_builtins);
    if (is_builtin && project.builtins) {
        // `project.builtins` is either the `builtins` directory or its parent.
        candidates = {resolve_path(written_path.substr(defold_builtins.size() - 1), {}, *project.builtins),
                      resolve_path(written_path, {}, *project.builtins)};
    }
    candidates.push_back(resolve_path(written_path, file, project.root));
    if (!is_root_relative(written_path)) return candidates;
    for (const fs::path& directory : project.include_dirs)
        candidates.push_back(resolve_path(written_path, {}, directory));
    if (is_builtin && !project.builtins)
        candidates.push_back(resolve_path(written_path, {}, fs::path(builtin_directory) / "defold"));
    return candidates;
}

std::string_view get_missing_file_hint(std::string_view written_path, const Project& project) {
    if (written_path.starts_with(defold_builtins)) {
        return project.builtins ? " in the --builtins directory"
                                : "; lampc has no equivalent, so pass Defold's built-in files with --builtins DIR";
    }
    return project.has_dependencies && is_root_relative(written_path)
               ? "; if it is in a library dependency, pass that library's directory with -I"
               : "";
}

std::vector<fs::path> collect_include_candidates(const IncludeName& name, const fs::path& including_file,
                                                 const fs::path& main_file, const Project& project) {
    if (is_root_relative(name.path)) return list_path_candidates(name.path, including_file, project);
    std::vector<fs::path> candidates;
    if (!name.is_angled) candidates.push_back(resolve_path(name.path, including_file, project.root));
    if (name.path.starts_with(builtin_prefix)) candidates.push_back(fs::path(builtin_directory) / name.path);
    for (const fs::path& directory : project.include_dirs)
        candidates.push_back(resolve_path("/" + name.path, {}, directory));
    // glslangValidator also searches the directory of the main shader file, and projects depend on that.
    if (!name.is_angled && main_file != including_file)
        candidates.push_back(resolve_path(name.path, main_file, project.root));
    return candidates;
}

IncludeResolver make_include_resolver(const Project& project, const fs::path& main_file) {
    return {[&project, main_file](const IncludeName& name, const fs::path& including_file) {
                return collect_include_candidates(name, including_file, main_file, project);
            },
            [&project](const IncludeName& name) { return describe_include_search(name, project); }};
}

}  // namespace lampc

#include "platform/system.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include <dlfcn.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lampc::os {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void set_environment_variable(const char* name, const char* value) { setenv(name, value, 1); }

void* load_library_function(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_NOW);
    return handle != nullptr ? dlsym(handle, name) : nullptr;
}

CommandResult run_command(const std::string& command, const std::vector<std::filesystem::path>& paths,
                          const std::filesystem::path& log) {
    const auto quote_path = [](const std::filesystem::path& path) {
        std::string text = "'";
        for (const char c : path.string()) text += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
        return text + '\'';
    };
    std::string line = "exec >" + quote_path(log) + " 2>&1 </dev/null; " + command;
    for (const std::filesystem::path& path : paths) line += ' ' + quote_path(path);
    // Unlike system(), popen() is thread-safe.
    std::FILE* shell = popen(line.c_str(), "r");
    if (shell == nullptr) return CommandResult::NotFound;
    const int status = pclose(shell);
    // The shell's exit statuses for a command that is not executable or not found.
    if (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127) return CommandResult::NotFound;
    return status == 0 ? CommandResult::Succeeded : CommandResult::Failed;
}

unsigned get_core_count() {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace lampc::os

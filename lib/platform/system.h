#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

// Process-level calls that standard C++ lacks.
namespace lampc::os {

bool is_terminal(std::FILE* stream);
// No other thread may access the environment during the call.
void set_environment_variable(const char* name, const char* value);

// Returns null if the library or the function is missing. The library is never unloaded.
void* load_library_function(const char* library, const char* name);

enum class CommandResult : uint8_t { Succeeded, Failed, NotFound };
// Runs a shell command with `paths` appended as quoted arguments. Output goes to the file `log`, because a server that
// the command leaves running, as Wine does, would hold a pipe open.
CommandResult run_command(const std::string& command, const std::vector<std::filesystem::path>& paths,
                          const std::filesystem::path& log);

// Respects the CPU affinity of the process.
unsigned get_core_count();

}  // namespace lampc::os

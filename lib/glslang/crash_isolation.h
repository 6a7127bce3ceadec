#pragma once

#include <string>
#include <vector>

#include "glslang/request.h"

// glslang crashes on some malformed shaders, usually after it has logged a useful error. Requests normally run
// in-process, and a crash restarts the process. A restarted process is in isolated mode: each request runs in a worker
// subprocess. Workers are reused until they crash, so the total time is linear in the number of crashes.
namespace lampc::glslang_api {

// Call at the start of main with argv; otherwise a crash terminates the process. Returns `arguments` without the
// internal option that selects isolated mode. In a worker, serves requests and never returns. A program that cannot be
// restarted passes `always_isolate`.
std::vector<std::string> initialize_crash_isolation(std::vector<std::string> arguments, bool always_isolate = false);
bool is_isolated_mode();

// Thread-safe.
Response execute_request(const Request& request);

}  // namespace lampc::glslang_api

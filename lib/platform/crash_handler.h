#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/hash.h"

// A process cannot safely continue after a crash. It recovers by restarting its command with a list of the steps that
// crashed, which it then skips. Commands print only after compiling, so a restart prints nothing twice.
namespace lampc::os {

// While an instance is the innermost one on its thread, an invalid memory access, stack overflow or failed assertion
// there calls `handler`. Execution never resumes: if `handler` returns, the process terminates as it would have without
// one. `handler` runs in a signal handler, so it must not allocate or lock.
class CrashHandlerScope {
public:
    explicit CrashHandlerScope(std::function<void()> handler);
    CrashHandlerScope(const CrashHandlerScope&) = delete;
    CrashHandlerScope& operator=(const CrashHandlerScope&) = delete;
    ~CrashHandlerScope();

private:
    std::function<void()> handler_;
    const std::function<void()>* outer_handler_;
};

// Call at the start of main with argv. Returns true in a restarted process, and removes the list from `arguments`.
bool enable_restart(std::vector<std::string>& arguments);
// For a crash handler: restarts the command with `step` added to the list. Returns only on failure, or if
// `enable_restart` was not called.
void restart_after_crash(const Digest& step = {});
bool has_crashed(const Digest& step);

}  // namespace lampc::os

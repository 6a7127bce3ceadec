#include "platform/crash_handler.h"

#include <atomic>
#include <csignal>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "platform/subprocess.h"

namespace lampc::os {
namespace {

thread_local const std::function<void()>* current_handler = nullptr;
struct sigaction previous_actions[NSIG];

// The first argument of a restarted process is this option, followed by the digest of each step that crashed.
constexpr std::string_view restart_option = "--internal-restart";
constexpr std::string_view step_format = ":{:016x}{:016x}";
std::string crashed_steps;
// Its option ends with a placeholder for one more step.
std::optional<SelfCommand> restart_command;

std::string format_step(const Digest& step) { return fmt::format(step_format, step.high, step.low); }

void handle_signal(int signal) {
    if (const auto* handler = std::exchange(current_handler, nullptr)) (*handler)();
    sigaction(signal, &previous_actions[signal], nullptr);
    raise(signal);
}

bool install_signal_handlers() {
    struct sigaction action {};
    action.sa_handler = handle_signal;
    // Without SA_NODEFER, the signal would stay blocked in a program that the handler executes.
    action.sa_flags = SA_NODEFER | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
        sigaction(signal, &action, &previous_actions[signal]);
    return true;
}

// The stack on which a thread handles signals, which is usable after a stack overflow.
class SignalStack {
public:
    SignalStack() {
        stack_t stack{};
        stack.ss_sp = memory_.get();
        stack.ss_size = size;
        sigaltstack(&stack, &previous_);
    }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;
    ~SignalStack() { sigaltstack(&previous_, nullptr); }

private:
    static constexpr size_t size = size_t{128} << 10;
    std::unique_ptr<char[]> memory_{new char[size]};
    stack_t previous_{};
};

}  // namespace

CrashHandlerScope::CrashHandlerScope(std::function<void()> handler)
    : handler_(std::move(handler)), outer_handler_(std::exchange(current_handler, &handler_)) {
    [[maybe_unused]] static const bool is_installed = install_signal_handlers();
    thread_local const SignalStack signal_stack;
}

CrashHandlerScope::~CrashHandlerScope() { current_handler = outer_handler_; }

bool enable_restart(std::vector<std::string>& arguments) {
    const bool is_restarted = arguments.size() > 1 && arguments[1].starts_with(restart_option);
    if (is_restarted) {
        set_process_name(arguments[0]);
        crashed_steps = arguments[1].substr(restart_option.size());
        arguments.erase(arguments.begin() + 1);
    }
    std::vector<std::string> command = arguments;
    command.insert(command.begin() + 1, std::string(restart_option) + crashed_steps + format_step({}));
    restart_command.emplace(std::move(command));
    return is_restarted;
}

void restart_after_crash(const Digest& step) {
    if (!restart_command) return;
    // A second thread that crashes waits here until the restart stops it.
    static std::atomic<bool> is_restarting = false;
    while (is_restarting.exchange(true)) {
    }
    char* placeholder = restart_command->get_argument(1) + restart_option.size() + crashed_steps.size();
    fmt::format_to(placeholder, step_format, step.high, step.low);
    restart_command->replace_process();
    is_restarting = false;
}

bool has_crashed(const Digest& step) {
    return !crashed_steps.empty() && crashed_steps.find(format_step(step)) != std::string::npos;
}

}  // namespace lampc::os

#include "glslang/crash_isolation.h"

#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "platform/crash_handler.h"
#include "platform/subprocess.h"
#include "platform/thread_pool.h"
#include "support/serialization.h"

namespace lampc::glslang_api {

LAMPC_FIELDS(Request, operation, stage, text, spirv_version)
LAMPC_FIELDS(Response, succeeded, crashed, shader_log, link_log, spirv_log, spirv)

namespace {

constexpr const char* worker_option = "--internal-glslang-worker";

// A worker replies with a serialized Response. Its crash handler cannot allocate, so it sends three messages instead:
// an empty one, the shader log and the link log.
void serve_requests() {
    const auto channel = os::MessageChannel::get_parent_channel();
    const CrashCallback report_crash = [&](std::string_view shader_log, std::string_view link_log) {
        for (const std::string_view message : {std::string_view(), shader_log, link_log}) channel.send_message(message);
        std::_Exit(EXIT_FAILURE);
    };
    while (const std::optional<std::string> request = channel.receive_message())
        channel.send_message(serialize(execute_in_process(deserialize<Request>(*request), report_crash)));
}

class WorkerPool {
public:
    explicit WorkerPool(const std::string& program_name) : command_({program_name, worker_option}) {}

    Response execute(const Request& request) {
        std::unique_ptr<os::Subprocess> worker;
        std::optional<std::string> reply;
        // No reply means that something other than the request killed the worker, so a new worker retries it.
        for (bool is_new = false; !reply;) {
            if (is_new) throw std::runtime_error("a glslang worker process was terminated");
            worker = pop_idle_worker();
            is_new = worker == nullptr;
            if (is_new) worker = std::make_unique<os::Subprocess>(command_);
            worker->send_message(serialize(request));
            reply = worker->receive_message();
        }
        if (reply->empty()) {
            return {.crashed = true,
                    .shader_log = worker->receive_message().value_or(""),
                    .link_log = worker->receive_message().value_or("")};
        }
        auto response = deserialize<Response>(*reply);
        const std::lock_guard lock(mutex_);
        idle_workers_.push_back(std::move(worker));
        return response;
    }

private:
    std::unique_ptr<os::Subprocess> pop_idle_worker() {
        const std::lock_guard lock(mutex_);
        if (idle_workers_.empty()) return nullptr;
        std::unique_ptr<os::Subprocess> worker = std::move(idle_workers_.back());
        idle_workers_.pop_back();
        return worker;
    }

    os::SelfCommand command_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<os::Subprocess>> idle_workers_;
};

// Set in isolated mode.
std::optional<WorkerPool> worker_pool;

}  // namespace

std::vector<std::string> initialize_crash_isolation(std::vector<std::string> arguments, bool always_isolate) {
    if (arguments.empty()) arguments.emplace_back();
    if (arguments.size() > 1 && arguments[1] == worker_option) {
        os::set_process_name(arguments[0]);
        // The stack size of the initial thread is unknown.
        { const Thread thread(serve_requests); }
        std::_Exit(EXIT_SUCCESS);
    }
    if (always_isolate || os::enable_restart(arguments)) worker_pool.emplace(arguments[0]);
    return arguments;
}

bool is_isolated_mode() { return worker_pool.has_value(); }

Response execute_request(const Request& request) {
    if (worker_pool) return worker_pool->execute(request);
    return execute_in_process(request, [](auto... /*logs*/) { os::restart_after_crash(); });
}

}  // namespace lampc::glslang_api

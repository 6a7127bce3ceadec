#include "platform/subprocess.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace lampc::os {
namespace {

// Calls `transfer`, which is send or recv, until `size` bytes are transferred. Returns false if the peer has closed.
bool transfer_all(auto transfer, int descriptor, auto* bytes, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const ssize_t count = transfer(descriptor, bytes + offset, size - offset, MSG_NOSIGNAL);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        offset += count;
    }
    return true;
}

}  // namespace

SelfCommand::SelfCommand(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {
    for (std::string& argument : arguments_) argv_.push_back(argument.data());
    argv_.push_back(nullptr);
    // Unlike the program name, this link stays valid if the executable is replaced while it runs.
    constexpr const char* self_link = "/proc/self/exe";
    executable_ = access(self_link, X_OK) == 0 ? self_link : argv_.front();
}

void SelfCommand::replace_process() const { execvp(executable_, argv_.data()); }

void MessageChannel::send_message(std::string_view message) const {
    const size_t size = message.size();
    if (transfer_all(send, descriptor_, reinterpret_cast<const char*>(&size), sizeof size))
        transfer_all(send, descriptor_, message.data(), size);
}

std::optional<std::string> MessageChannel::receive_message() const {
    size_t size = 0;
    if (!transfer_all(recv, descriptor_, reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
    std::string message(size, '\0');
    if (!transfer_all(recv, descriptor_, message.data(), size)) return std::nullopt;
    return message;
}

Subprocess::Subprocess(const SelfCommand& command) : MessageChannel(-1) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        throw std::system_error(errno, std::generic_category());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int error = posix_spawnp(&process_id_, command.executable_, &actions, nullptr, command.argv_.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    descriptor_ = sockets[0];
    if (error == 0) return;
    close(descriptor_);
    throw std::system_error(error, std::generic_category());
}

Subprocess::~Subprocess() {
    close(descriptor_);
    waitpid(process_id_, nullptr, 0);
}

void set_process_name([[maybe_unused]] const std::string& path) {
#ifdef __linux__
    prctl(PR_SET_NAME, path.substr(path.rfind('/') + 1).c_str());
#endif
}

}  // namespace lampc::os

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lampc::os {

// A command line that runs the executable of this process again.
class SelfCommand {
public:
    // `arguments` starts with the program name, as argv does.
    explicit SelfCommand(std::vector<std::string> arguments);
    SelfCommand(const SelfCommand&) = delete;
    SelfCommand& operator=(const SelfCommand&) = delete;

    // For changing characters in place, which is safe in a crash handler.
    char* get_argument(size_t index) { return argv_[index]; }
    // Stops every thread and runs the command in place of this process, with the same standard streams and with its
    // exit status going to the same parent. Returns only on failure. Safe in a crash handler.
    void replace_process() const;

private:
    friend class Subprocess;

    std::vector<std::string> arguments_;
    std::vector<char*> argv_;
    const char* executable_;
};

// One end of a two-way connection between processes that preserves message boundaries.
class MessageChannel {
public:
    // The connection of a process that was started as a Subprocess to its parent.
    static MessageChannel get_parent_channel() { return MessageChannel(0); }

    // Does nothing if the other end is closed. Safe in a crash handler.
    void send_message(std::string_view message) const;
    // Blocks. Returns nullopt if the other end is closed.
    std::optional<std::string> receive_message() const;

protected:
    explicit MessageChannel(int descriptor) : descriptor_(descriptor) {}

    int descriptor_;
};

// A child process and the channel to it. Its standard output and standard error are discarded.
class Subprocess : public MessageChannel {
public:
    // Throws std::system_error if the process cannot be started.
    explicit Subprocess(const SelfCommand& command);
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    // Closes the channel and waits for the process to exit.
    ~Subprocess();

private:
    int process_id_ = 0;
};

// Sets the name in process listings to the last component of `path`. A SelfCommand would otherwise be listed as "exe".
void set_process_name(const std::string& path);

}  // namespace lampc::os

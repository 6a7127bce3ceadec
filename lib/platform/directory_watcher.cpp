#include "platform/directory_watcher.h"

#include <cerrno>

#include <poll.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

namespace lampc::os {

#ifdef __linux__

constexpr uint32_t save_events = IN_CLOSE_WRITE | IN_MOVED_TO;

DirectoryWatcher::DirectoryWatcher() : descriptor_(inotify_init1(IN_CLOEXEC)), is_complete_(descriptor_ >= 0) {}

bool DirectoryWatcher::add(const std::filesystem::path& directory) {
    const int watch =
        inotify_add_watch(descriptor_, directory.c_str(),
                          save_events | IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_ONLYDIR);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) is_complete_ = false;
    return watch >= 0 && directories_[watch].insert(directory).second;
}

std::vector<DirectoryWatcher::Change> DirectoryWatcher::read_changes() {
    alignas(inotify_event) char buffer[1 << 16];
    const ssize_t size = read(descriptor_, buffer, sizeof buffer);
    std::vector<Change> changes;
    for (ssize_t offset = 0; offset < size;) {
        const auto& event = *reinterpret_cast<const inotify_event*>(buffer + offset);
        offset += static_cast<ssize_t>(sizeof event + event.len);
        if ((event.mask & IN_Q_OVERFLOW) != 0) changes.emplace_back();
        if ((event.mask & IN_IGNORED) != 0) directories_.erase(event.wd);
        if (event.len == 0) continue;
        for (const std::filesystem::path& directory : directories_[event.wd])
            changes.push_back({directory / static_cast<const char*>(event.name), (event.mask & save_events) != 0});
    }
    return changes;
}

#else

DirectoryWatcher::DirectoryWatcher() = default;
bool DirectoryWatcher::add(const std::filesystem::path& /*directory*/) { return false; }
std::vector<DirectoryWatcher::Change> DirectoryWatcher::read_changes() { return {}; }

#endif

DirectoryWatcher::~DirectoryWatcher() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::vector<DirectoryWatcher::Change> DirectoryWatcher::wait(std::optional<std::chrono::milliseconds> timeout) {
    constexpr int polling_milliseconds = 200;
    pollfd request{descriptor_, POLLIN};
    const int milliseconds = timeout ? static_cast<int>(timeout->count()) : is_complete_ ? -1 : polling_milliseconds;
    if (poll(&request, 1, milliseconds) > 0) return read_changes();
    return timeout ? std::vector<Change>() : std::vector<Change>(1);
}

}  // namespace lampc::os

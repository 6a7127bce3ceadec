#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace lampc::os {

// Reports changes to directory entries. Without system support, it periodically reports an unknown change.
class DirectoryWatcher {
public:
    struct Change {
        // Empty for an unknown change, such as after an event queue overflow.
        std::filesystem::path path;
        // The file is complete. Otherwise it is being written or was removed, possibly as part of a save.
        bool is_saved = false;
    };

    DirectoryWatcher();
    DirectoryWatcher(const DirectoryWatcher&) = delete;
    DirectoryWatcher& operator=(const DirectoryWatcher&) = delete;
    ~DirectoryWatcher();

    // Returns true if `directory` exists and was not already watched.
    bool add(const std::filesystem::path& directory);
    // Returns the changes in order, or none on timeout.
    std::vector<Change> wait(std::optional<std::chrono::milliseconds> timeout);

private:
    std::vector<Change> read_changes();

    int descriptor_ = -1;
    bool is_complete_ = false;
    // By watch descriptor. Symbolic links can give one directory several paths.
    std::map<int, std::set<std::filesystem::path>> directories_;
};

}  // namespace lampc::os

#pragma once

#include <filesystem>
#include <system_error>
#include <vector>

#include "compiler/compiler.h"
#include "compiler/outputs.h"
#include "driver/build_result.h"
#include "driver/build_unit.h"
#include "driver/input_discovery.h"
#include "driver/options.h"
#include "platform/file_system.h"
#include "platform/thread_pool.h"
#include "source/diagnostic.h"

namespace lampc {

// One invocation: the constructor discovers the inputs and builds each unit in memory. `options` must outlive it.
class BuildSession {
public:
    BuildSession(const Options& options, OutputMode mode, const FileSystem& file_system = get_disk());

    // Returns true if the unit's outputs may be written or printed.
    bool has_succeeded(const BuildUnit& unit) const;
    bool has_all_succeeded() const;
    // The diagnostics of the session and of every unit, sorted and deduplicated.
    Diagnostics collect_diagnostics() const;
    void report_write_error(const fs::path& path, std::error_code error) {
        report_io_failure("write", files.get_display_name(path), error, diagnostics);
    }

    const Options& options;
    ThreadPool pool;
    Compiler compiler;
    SourceManager& files;
    DiscoveredInputs discovered;
    std::vector<BuildUnit> units;
    // Parallel to `units`.
    std::vector<BuildResult> results;
    // About the command line, a project file or the output directory.
    Diagnostics diagnostics;

private:
    void build_units(OutputMode mode);
    void report_conflicts();
    void report_light_overflows();
};

}  // namespace lampc

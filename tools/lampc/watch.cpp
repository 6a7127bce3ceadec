#include "driver/watch.h"

#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "commands.h"
#include "driver/output_files.h"
#include "platform/system.h"
#include "support/strings.h"

namespace lampc::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Set after the first build. It survives a restart after a crash, which must not treat a rebuild as the first build.
constexpr const char* watching_variable = "LAMPC_INTERNAL_WATCHING";

std::string format_status_line(const Diagnostics& diagnostics, const Options& options, size_t changed_count,
                               Clock::duration duration) {
    return fmt::format(
        "lampc: {}; {} changed in {} ms; watching\n", get_exit_status(diagnostics, options) == 0 ? "built" : "failed",
        format_count(changed_count, "file"), std::chrono::ceil<std::chrono::milliseconds>(duration).count());
}

}  // namespace

void run_watch(const Options& options) {
    InputWatcher watcher;
    std::optional<std::string> last_messages;
    std::vector<fs::path> saved_paths;
    FastRebuildStatistics fast_rebuild;
    for (Clock::time_point start = Clock::now();;) {
        BuildSession session(options, OutputMode::Files);
        const size_t changed_count = fast_rebuild.changed_file_count + update_output_directory(session);
        session.compiler.get_stage_compiler().compile_statistics.reclassify_hits(fast_rebuild.compile_count);
        session.compiler.get_stage_compiler().emit_statistics.reclassify_hits(fast_rebuild.emit_count);
        const Diagnostics diagnostics = session.collect_diagnostics();
        if (!last_messages) {
            if (std::getenv(watching_variable) == nullptr && get_exit_status(diagnostics, options) == 2)
                report_and_exit(session);
            warm_up_glslang(session);
            os::set_environment_variable(watching_variable, "1");
        }
        // Print nothing if the build changed nothing, as when a directory was only touched.
        const std::string messages = format_as_json(diagnostics);
        if (messages != std::exchange(last_messages, messages) || changed_count > 0 || !saved_paths.empty()) {
            print_build_summary(session);
            print_diagnostics(diagnostics, options);
            fmt::print(stderr, "{}", format_status_line(diagnostics, options, changed_count, Clock::now() - start));
        }
        saved_paths = watcher.wait_for_changes(session);
        start = Clock::now();
        fast_rebuild = rebuild_dependents(session, saved_paths);
    }
}

}  // namespace lampc::cli

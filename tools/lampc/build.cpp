#include "commands.h"
#include "driver/output_files.h"

namespace lampc::cli {

void run_build(const Options& options, const Depfile& depfile) {
    BuildSession session(options, OutputMode::Files);
    update_output_directory(session);
    if (!depfile.path.empty() && session.has_all_succeeded())
        write_depfile(session, depfile.path, depfile.target.empty() ? depfile.path : depfile.target);
    report_and_exit(session);
}

}  // namespace lampc::cli

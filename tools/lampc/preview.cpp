#include "commands.h"

namespace lampc::cli {

void run_preview(const Options& options, const PreviewOptions& preview) {
    report_and_exit(write_preview(options, preview), options);
}

}  // namespace lampc::cli

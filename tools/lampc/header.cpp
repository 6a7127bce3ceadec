#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/c_syntax.h"
#include "commands.h"
#include "driver/output_files.h"

namespace lampc::cli {

void run_header(const Options& options, const fs::path& destination) {
    BuildSession session(options, OutputMode::Headers);
    // One header covers all inputs, so it is written only if all of them succeed.
    if (session.has_all_succeeded()) {
        const std::string text = fmt::to_string(fmt::join(collect_output_texts(session), "\n"));
        if (destination.empty()) {
            print_text(text, session.diagnostics);
        } else {
            write_single_output(session, destination, text, {"a header that lampc wrote", generated_header_marker});
        }
    }
    report_and_exit(session);
}

}  // namespace lampc::cli

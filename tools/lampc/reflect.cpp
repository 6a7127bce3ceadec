#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/reflection.h"
#include "commands.h"

namespace lampc::cli {

void run_reflect(const Options& options, bool as_json) {
    BuildSession session(options, as_json ? OutputMode::Reflection : OutputMode::Tables);
    const std::vector<std::string> texts = collect_output_texts(session);
    const bool as_list = as_json && (texts.size() > 1 || session.units.size() > 1);
    print_text(as_list ? fmt::format("[\n{}]\n", fmt::join(texts, ",\n")) : fmt::to_string(fmt::join(texts, "\n")),
               session.diagnostics);
    report_and_exit(session);
}

void run_reflect_against(const Options& options, const fs::path& baseline) {
    BuildSession session(options, OutputMode::Reflection);
    const ReadResult result = session.files.read_file(session.files.make_absolute(baseline));
    if (result.file == nullptr) {
        report_io_failure("read", baseline.string(), result.error, session.diagnostics);
    } else if (session.has_all_succeeded()) {
        compare_reflections(*result.file, collect_output_texts(session), session.diagnostics);
    }
    report_and_exit(session);
}

}  // namespace lampc::cli

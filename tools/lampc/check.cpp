#include <fmt/format.h>

#include "commands.h"
#include "driver/fix.h"
#include "source/text_format.h"
#include "support/strings.h"

namespace lampc::cli {

void run_check(const Options& options, FixMode fix_mode) {
    BuildSession session(options, OutputMode::DiagnosticsOnly);
    print_build_summary(session);
    Diagnostics diagnostics = session.collect_diagnostics();
    const std::vector<FixedFile> fixed_files =
        fix_mode == FixMode::None ? std::vector<FixedFile>() : plan_fixes(diagnostics, session.files);
    for (const FixedFile& file : fixed_files) {
        if (fix_mode == FixMode::Diff) print_text(format_unified_diff(file, session.files), diagnostics);
    }
    if (fix_mode != FixMode::Write || fixed_files.empty()) report_and_exit(diagnostics, options);

    Diagnostics remaining;
    for (const FixedFile& file : fixed_files) {
        const size_t error_count = remaining.get_error_count();
        write_fixed_file(file, session.files, remaining);
        if (remaining.get_error_count() == error_count)
            fmt::print(stderr, "{}: fixed {}\n", format_line_prefix(session.files.get_display_name(file.path)),
                       format_count(file.fix_count, "value"));
    }
    remaining.append(BuildSession(options, OutputMode::DiagnosticsOnly).collect_diagnostics());
    report_and_exit(remaining, options);
}

}  // namespace lampc::cli

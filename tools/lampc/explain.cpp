#include <fmt/format.h>

#include "commands.h"
#include "source/code.h"
#include "support/strings.h"

namespace lampc::cli {

void run_explain(const std::string& name) {
    Diagnostics diagnostics;
    if (name.empty()) {
        for (const CodeInfo& code : all_codes)
            print_text(fmt::format("{:<22}{}\n", code.name, get_name(code.severity)), diagnostics);
    } else if (const std::optional<Code> code = find_code(name)) {
        print_text(get_explanation(*code), diagnostics);
    } else {
        diagnostics.add(Code::Usage, {}, explain_unknown_code(name));
    }
    report_and_exit(diagnostics, {});
}

}  // namespace lampc::cli

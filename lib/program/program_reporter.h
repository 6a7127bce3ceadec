#pragma once

#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "asset/stage.h"
#include "program/linked_program.h"
#include "program/type_layout.h"
#include "source/code.h"
#include "source/diagnostic.h"

namespace lampc {

// Formats diagnostics and reports them at the sites of one program.
struct ProgramReporter {
    const LinkedProgram& program;
    Diagnostics& diagnostics;

    template <typename... Values>
    Diagnostic& report(Code code, Site site, fmt::format_string<Values...> format, Values&&... values) const {
        return program.add_diagnostic(code, site, fmt::format(format, std::forward<Values>(values)...), diagnostics);
    }

    // Reports "`message` in the STAGE stage", with a note at `other`, the conflicting declaration in that stage.
    void report_mismatch(Code code, Site site, Site other, std::string_view message) const {
        report(code, site, "{} in the {} stage", message, get_info(other.stage).display_name)
            .add_note(program.resolve_site(other), "declared here");
    }
};

}  // namespace lampc

#include <cstdlib>

#include <fmt/format.h>

#include "commands.h"
#include "platform/system.h"
#include "source/text_format.h"
#include "support/strings.h"

namespace lampc::cli {
namespace {

bool has_environment_variable(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

std::string format_text_report(const Diagnostics& diagnostics, bool strict) {
    const bool uses_color =
        !has_environment_variable("NO_COLOR") && (has_terminal() || has_environment_variable("CLICOLOR_FORCE"));
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.get_entries()) text += format_as_text(diagnostic, uses_color);
    if (strict && diagnostics.get_warning_count() > 0)
        text += "lampc: note: with --strict, an asset that has a warning fails and writes nothing\n";
    std::vector<std::string> counts;
    if (diagnostics.get_error_count() > 0) counts.push_back(format_count(diagnostics.get_error_count(), "error"));
    if (diagnostics.get_warning_count() > 0) counts.push_back(format_count(diagnostics.get_warning_count(), "warning"));
    if (diagnostics.get_entries().size() > 1) text += fmt::format("lampc: {}\n", format_list(counts, "and"));
    return text;
}

std::string format_report(const Diagnostics& diagnostics, const Options& options) {
    const DiagnosticFormat format = options.diagnostic_format;
    if (format == DiagnosticFormat::Text) return format_text_report(diagnostics, options.strict);
    if (is_document_format(format))
        return format == DiagnosticFormat::Json ? format_as_json(diagnostics) : format_as_sarif(diagnostics);
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.get_entries())
        text += format == DiagnosticFormat::Msvc ? format_for_msvc(diagnostic) : format_for_github(diagnostic);
    return text;
}

}  // namespace

bool has_terminal() {
    const char* terminal = std::getenv("TERM");
    return os::is_terminal(stderr) && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

int get_exit_status(const Diagnostics& diagnostics, const Options& options) {
    if (diagnostics.has_code(Code::Io) || diagnostics.has_code(Code::Usage)) return 2;
    return diagnostics.has_errors() || (options.strict && diagnostics.get_warning_count() > 0) ? 1 : 0;
}

void print_diagnostics(const Diagnostics& diagnostics, const Options& options) {
    const std::string text = format_report(diagnostics, options);
    if (is_document_format(options.diagnostic_format)) {
        Diagnostics failure;
        print_text(text, failure);
        if (failure.has_errors()) report_and_exit(failure, {});
    } else {
        std::fwrite(text.data(), 1, text.size(), stderr);
    }
}

void report_and_exit(const Diagnostics& diagnostics, const Options& options) {
    print_diagnostics(diagnostics, options);
    // Freeing every module and table would only delay the caller.
    std::_Exit(get_exit_status(diagnostics, options));
}

void report_and_exit(const BuildSession& session) {
    print_build_summary(session);
    report_and_exit(session.collect_diagnostics(), session.options);
}

void exit_with_error(Code code, std::string message) {
    Diagnostics diagnostics;
    diagnostics.add(code, {}, std::move(message));
    report_and_exit(diagnostics, {});
}

void exit_out_of_memory() {
    std::fputs("lampc: error: out of memory [io]\n", stderr);
    std::_Exit(2);
}

std::vector<std::string> collect_output_texts(const BuildSession& session) {
    std::vector<std::string> texts;
    for (size_t i = 0; i < session.units.size(); ++i) {
        for (const Output& output : session.results[i].outputs) {
            if (session.has_succeeded(session.units[i])) texts.push_back(output.content->get_bytes());
        }
    }
    return texts;
}

void print_text(std::string_view text, Diagnostics& diagnostics) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        diagnostics.add(Code::Io, {}, "cannot write to standard output");
    }
}

}  // namespace lampc::cli

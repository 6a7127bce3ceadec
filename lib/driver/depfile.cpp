#include <fmt/format.h>

#include "driver/output_files.h"
#include "platform/disk.h"
#include "support/strings.h"

namespace lampc {
namespace {

constexpr std::string_view unsupported_characters = "\n\r\t;|\\";

std::string escape_path(std::string_view path) {
    std::string text;
    for (const char c : path) {
        if (c == ' ' || c == '#' || c == ':') text += '\\';
        if (c == '$') text += '$';
        text += c;
    }
    return text;
}

// At the start of a line or prerequisite list, Make parses `a=b` as an assignment and `a!=b` as a command. No escape
// for `=` also works in Ninja.
bool is_parsed_as_assignment(std::string_view name) { return contains(name, '='); }

std::string format_rules(const std::string& target, const std::vector<std::string>& inputs) {
    std::string rule = escape_path(target) + ':';
    if (!inputs.empty() && is_parsed_as_assignment(inputs.front())) rule += " /";
    // An empty rule per input keeps Make from failing when that input is deleted.
    std::string empty_rules;
    for (const std::string& input : inputs) {
        rule += " \\\n  " + escape_path(input);
        if (!is_parsed_as_assignment(input)) empty_rules += escape_path(input) + ":\n";
    }
    return rule + '\n' + empty_rules;
}

}  // namespace

void write_depfile(BuildSession& session, const fs::path& depfile, const std::string& target) {
    const fs::path path = session.files.make_absolute(depfile);
    const auto report_error = [&](std::string_view reason) {
        session.diagnostics.add(Code::Usage, {},
                                fmt::format("cannot write '{}': {}", session.files.get_display_name(path), reason));
    };
    if (session.files.is_input(path)) return report_error("it is an input");

    std::vector<std::string> inputs;
    for (const fs::path& file : session.files.list_read_paths()) inputs.push_back(file.generic_string());
    for (const fs::path& directory : session.discovered.directories) {
        // Make parses `a(b)` as an archive member.
        inputs.push_back(directory.generic_string() + (directory.native().ends_with(')') ? "/" : ""));
    }
    for (const std::string& name : inputs) {
        if (const size_t position = name.find_first_of(unsupported_characters); position != std::string::npos)
            return report_error(fmt::format("a depfile cannot represent the {:?} in '{}'", name[position], name));
    }
    std::error_code error = os::write_file(path, format_rules(target, inputs));
    // The rename updated the directory's modification time, and that directory may be a prerequisite.
    if (!error && get_disk().get_status(path).type == fs::file_type::regular) error = os::touch_file(path);
    if (error) session.report_write_error(path, error);
}

}  // namespace lampc

#include "source/text_format.h"

#include <fmt/color.h>

#include "support/strings.h"

namespace lampc {
namespace {

std::string apply_style(fmt::text_style style, const std::string& text, bool color) {
    return color ? fmt::format(style, "{}", text) : text;
}

std::string format_entry(const ResolvedLocation& location, std::string_view label, fmt::terminal_color label_color,
                         std::string_view message, bool color) {
    const fmt::text_style accent = fmt::emphasis::bold | fmt::fg(label_color);
    std::string prefix = format_line_prefix(location.file);
    if (location.line != 0) prefix += fmt::format(":{}:{}", location.line, location.column);
    std::string headline = fmt::format("{} {} {}\n", apply_style(fmt::emphasis::bold, prefix + ":", color),
                                       apply_style(accent, fmt::format("{}:", label), color), to_printable(message));
    if (location.line == 0) return headline;

    const std::string_view line = location.excerpt;
    // Tabs are copied so that the caret is aligned at any tab width.
    std::string indent;
    for (const char c : to_printable(line.substr(0, location.mark_offset))) {
        if (!is_continuation_byte(c)) indent += c == '\t' ? '\t' : ' ';
    }
    const std::string number = fmt::format("{:>5}", location.line);
    return fmt::format("{}{} | {}\n{:{}} | {}{}\n", headline, number, to_printable(line), "", number.size(), indent,
                       apply_style(accent, "^" + std::string(location.get_mark_width() - 1, '~'), color));
}

}  // namespace

std::string format_line_prefix(std::string_view file) {
    if (file.empty()) return "lampc";
    return (trim_whitespace(file).starts_with("::") ? "./" : "") + to_printable(file);
}

std::string format_as_text(const Diagnostic& diagnostic, bool color) {
    using enum fmt::terminal_color;
    std::string text = format_entry(
        diagnostic.location, get_name(diagnostic.severity), diagnostic.severity == Severity::Error ? red : magenta,
        fmt::format("{} [{}]", diagnostic.message, get_code_info(diagnostic.code).name), color);
    for (const Note& note : diagnostic.notes) text += format_entry(note.location, "note", cyan, note.message, color);
    return text;
}

}  // namespace lampc

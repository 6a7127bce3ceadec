#include "source/tool_formats.h"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "source/text_format.h"
#include "support/strings.h"

namespace lampc {
namespace {

using Document = nlohmann::ordered_json;

std::string format_document(const Document& document) {
    return document.dump(2, ' ', false, Document::error_handler_t::replace) + '\n';
}

uint32_t get_end_column(const ResolvedLocation& location) { return location.column + location.get_mark_width(); }

std::string format_msvc_location(const ResolvedLocation& location) {
    const std::string file = format_line_prefix(location.file);
    return location.line == 0 ? file : fmt::format("{}({},{})", file, location.line, location.column);
}

template <typename Predicate>
std::string percent_encode(std::string_view text, Predicate is_special) {
    std::string encoded;
    for (const char c : text)
        encoded += is_special(c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
    return encoded;
}

Document make_json_entry(const ResolvedLocation& location, const std::string& message) {
    Document entry = {{"message", message}};
    if (!location.file.empty()) entry["file"] = location.file;
    if (location.line != 0)
        entry.update({{"line", location.line}, {"column", location.column}, {"end_column", get_end_column(location)}});
    return entry;
}

Document make_sarif_location(const ResolvedLocation& location) {
    Document result = Document::object();
    if (location.file.empty()) return result;
    const std::string uri = percent_encode(
        location.file, [](char c) { return !is_identifier_character(c) && !contains(std::string_view("/.-~"), c); });
    Document& physical = result["physicalLocation"];
    physical["artifactLocation"]["uri"] = uri.starts_with('/') ? "file://" + uri : uri;
    if (location.line != 0)
        physical["region"] = {
            {"startLine", location.line}, {"startColumn", location.column}, {"endColumn", get_end_column(location)}};
    return result;
}

// In SARIF, `{0}` is a placeholder and `[text](target)` is a link.
std::string escape_sarif_text(const std::string& message) {
    std::string text = replace_all(replace_all(message, "{", "{{"), "}", "}}");
    if (text.find("](") == std::string::npos) return text;
    return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "[", "\\["), "]", "\\]");
}

Document make_sarif_result(const Diagnostic& diagnostic) {
    Document result = {{"ruleId", get_code_info(diagnostic.code).name}, {"level", get_name(diagnostic.severity)}};
    result["message"]["text"] = escape_sarif_text(diagnostic.message);
    if (!diagnostic.location.file.empty()) result["locations"].push_back(make_sarif_location(diagnostic.location));
    for (const Note& note : diagnostic.notes) {
        Document related = make_sarif_location(note.location);
        related["id"] = result["relatedLocations"].size();
        related["message"]["text"] = escape_sarif_text(note.message);
        result["relatedLocations"].push_back(std::move(related));
    }
    return result;
}

}  // namespace

std::string format_for_msvc(const Diagnostic& diagnostic) {
    // MSBuild accepts only letters, digits and `_` in a code.
    std::string text = fmt::format(
        "{}: {} {}: {}\n", format_msvc_location(diagnostic.location), get_name(diagnostic.severity),
        replace_all(std::string(get_code_info(diagnostic.code).name), "-", "_"), to_printable(diagnostic.message));
    for (const Note& note : diagnostic.notes)
        text += fmt::format("{}: note: {}\n", format_msvc_location(note.location), to_printable(note.message));
    return text;
}

std::string format_for_github(const Diagnostic& diagnostic) {
    const auto is_message_delimiter = [](char c) { return c == '%' || c == '\r' || c == '\n'; };
    const auto is_property_delimiter = [&](char c) { return is_message_delimiter(c) || c == ':' || c == ','; };
    const ResolvedLocation& location = diagnostic.location;
    std::string properties =
        location.file.empty() ? "" : fmt::format(",file={}", percent_encode(location.file, is_property_delimiter));
    if (location.line != 0)
        properties +=
            fmt::format(",line={},col={},endColumn={}", location.line, location.column, get_end_column(location));
    std::string message = to_printable(diagnostic.message);
    for (const Note& note : diagnostic.notes)
        message += fmt::format("\n{}: note: {}", format_msvc_location(note.location), to_printable(note.message));
    return fmt::format("::{} title={}{}::{}\n", get_name(diagnostic.severity), get_code_info(diagnostic.code).name,
                       properties, percent_encode(message, is_message_delimiter));
}

std::string format_as_json(const Diagnostics& diagnostics) {
    Document list = Document::array();
    for (const Diagnostic& diagnostic : diagnostics.get_entries()) {
        Document entry = {{"code", get_code_info(diagnostic.code).name}, {"severity", get_name(diagnostic.severity)}};
        entry.update(make_json_entry(diagnostic.location, diagnostic.message));
        entry["notes"] = Document::array();
        for (const Note& note : diagnostic.notes)
            entry["notes"].push_back(make_json_entry(note.location, note.message));
        list.push_back(std::move(entry));
    }
    return format_document(list);
}

std::string format_as_sarif(const Diagnostics& diagnostics) {
    Document run;
    run["tool"]["driver"] = {{"name", "lampc"}, {"version", LAMPC_VERSION}, {"rules", Document::array()}};
    run["columnKind"] = "unicodeCodePoints";
    run["results"] = Document::array();
    std::set<Code> listed_codes;
    for (const Diagnostic& diagnostic : diagnostics.get_entries()) {
        run["results"].push_back(make_sarif_result(diagnostic));
        if (listed_codes.insert(diagnostic.code).second)
            run["tool"]["driver"]["rules"].push_back({{"id", get_code_info(diagnostic.code).name}});
    }
    return format_document({{"version", "2.1.0"}, {"runs", Document::array({std::move(run)})}});
}

}  // namespace lampc

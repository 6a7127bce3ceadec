#include <cmath>

#include <fmt/format.h>
#include <ini.h>

#include "asset/defold/readers.h"
#include "asset/json/json_reader.h"
#include "source/syntax_hints.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc::defold {
namespace {

// Passes lines to inih one at a time, so that the location of each value is known.
struct IniReader {
    const SourceFile& file;
    Project& project;
    Diagnostics& diagnostics;
    std::vector<std::string_view> lines = split_string(file.get_text(), "\r\n");
    size_t next_line_index = 0;

    static char* read_line(char* buffer, int size, void* self) {
        auto& reader = *static_cast<IniReader*>(self);
        if (reader.next_line_index == reader.lines.size()) return nullptr;
        // Trimmed because inih parses an indented line as a continuation of the previous value.
        buffer[trim_whitespace(reader.lines[reader.next_line_index++]).copy(buffer, size - 1)] = '\0';
        return buffer;
    }

    static int handle_entry(void* self, const char* section, const char* name, const char* value) {
        auto& reader = *static_cast<IniReader*>(self);
        const std::string key = to_lower_case(fmt::format("{}.{}", section, name));
        if (key == "light.max_count" && *value != '\0') reader.parse_max_count(value);
        if (key.starts_with("project.dependencies") && *value != '\0') reader.project.has_dependencies = true;
        return 1;
    }

    SourceLocation get_location(std::string_view substring) const {
        return {&file, static_cast<uint32_t>(substring.data() - file.get_text().data()),
                static_cast<uint32_t>(substring.size())};
    }

    void parse_max_count(std::string_view value) {
        const std::string_view line = lines[next_line_index - 1];
        const size_t start = line.rfind(value);
        value = trim_whitespace(value.substr(0, value.find('#')));
        Json number{.kind = Json::Kind::String,
                    .location = get_location(line.substr(start, value.size())),
                    .string = replace_all(std::string(value), "\"", "")};
        if (is_comma_between_digits(value, value.find(','))) {
            diagnostics.add(Code::BadValue, number.location, std::string(decimal_comma_message));
            return;
        }
        char* end = nullptr;
        number.number = std::strtod(number.string.c_str(), &end);
        if (!value.empty() && end == number.string.data() + value.size() && !std::isnan(number.number))
            number.kind = Json::Kind::Number;
        project.max_light_count = JsonField(&number, "max_count", diagnostics)
                                      .read_integer(0, limits::max_light_count)
                                      .value_or(project.max_light_count);
    }
};

}  // namespace

void read_game_project(const SourceFile& file, FileReader& files, Project& project, Diagnostics& diagnostics) {
    project.discovers_ambiguous_extensions = true;
    project.allows_renamed_light_members = true;
    project.exclude_base = file.get_path().parent_path();
    project.exclude = {"/build", "/builtins"};
    if (const SourceFile* ignore_file = files.read_file(project.exclude_base / ".defignore").file;
        ignore_file != nullptr && check_encoding(*ignore_file, diagnostics)) {
        for (const std::string_view line : split_string(ignore_file->get_text(), "\r\n")) {
            if (!trim_whitespace(line).empty()) project.exclude.push_back(fmt::format("/{}", trim_whitespace(line)));
        }
    }
    if (!check_encoding(file, diagnostics)) return;
    IniReader reader{file, project, diagnostics};
    // Other syntax errors are ignored, but a merge conflict can make max_count ambiguous.
    if (const auto line = std::ranges::find_if(reader.lines, starts_with_conflict_marker); line != reader.lines.end()) {
        diagnostics.add(Code::DefoldSyntax, reader.get_location(*line), *explain_pasted_text(*line));
    }
    ini_parse_stream(IniReader::read_line, &reader, IniReader::handle_entry, &reader);
}

}  // namespace lampc::defold

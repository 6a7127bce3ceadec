#include "driver/fix.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "platform/disk.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Each line includes its terminator.
std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    return lines;
}

std::string format_diff_line(char sign, std::string_view line) {
    return fmt::format("{}{}{}", sign, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

}  // namespace

std::vector<FixedFile> plan_fixes(Diagnostics& diagnostics, const SourceManager& files) {
    // Keyed by resolved path, because symbolic links can give one file several names.
    std::map<fs::path, std::map<uint32_t, Located<std::string>>> fixes;
    std::error_code error;
    for (const Diagnostic& diagnostic : diagnostics.get_entries()) {
        if (const auto& fix = diagnostic.fix)
            fixes[get_disk().resolve_links(fix->location.file->get_path())].emplace(fix->location.offset, *fix);
    }
    std::vector<FixedFile> fixed_files;
    for (const auto& [path, file_fixes] : fixes) {
        FixedFile file{path, os::read_file(path, UINT64_MAX, error), "", file_fixes.size()};
        const std::string_view text = file_fixes.begin()->second.location.file->get_text();
        if (!file.old_text.ends_with(text)) {
            diagnostics.add(Code::Io, {},
                            fmt::format("'{}' changed while it was being checked, so it was not fixed",
                                        files.get_display_name(path)));
            continue;
        }
        const size_t bom_size = file.old_text.size() - text.size();
        size_t copied_size = 0;
        for (const auto& [offset, fix] : file_fixes) {
            file.new_text.append(file.old_text, copied_size, bom_size + offset - copied_size).append(fix.value);
            copied_size = bom_size + offset + fix.location.length;
        }
        file.new_text.append(file.old_text, copied_size);
        fixed_files.push_back(std::move(file));
    }
    return fixed_files;
}

void write_fixed_file(const FixedFile& file, const SourceManager& files, Diagnostics& diagnostics) {
    if (const std::error_code error = os::rewrite_file(file.path, file.new_text))
        report_io_failure("write", files.get_display_name(file.path), error, diagnostics);
}

std::string format_unified_diff(const FixedFile& file, const SourceManager& files) {
    constexpr size_t context_line_count = 3;
    const std::vector<std::string_view> old_lines = split_lines(file.old_text);
    const std::vector<std::string_view> new_lines = split_lines(file.new_text);
    std::vector<bool> is_in_hunk(old_lines.size() + 1);
    for (size_t i = 0; i < old_lines.size(); ++i) {
        for (size_t line = i - std::min(i, context_line_count);
             old_lines[i] != new_lines[i] && line < std::min(i + context_line_count + 1, old_lines.size()); ++line)
            is_in_hunk[line] = true;
    }
    // The tab terminates a file name that contains spaces.
    std::string diff = fmt::format("--- a/{0}\t\n+++ b/{0}\t\n", files.get_display_name(file.path));
    for (size_t i = 0; i < old_lines.size(); ++i) {
        const size_t first = i;
        std::string hunk;
        for (; is_in_hunk[i]; ++i)
            hunk += old_lines[i] == new_lines[i]
                        ? format_diff_line(' ', old_lines[i])
                        : format_diff_line('-', old_lines[i]) + format_diff_line('+', new_lines[i]);
        if (i > first) diff += fmt::format("@@ -{0},{1} +{0},{1} @@\n{2}", first + 1, i - first, hunk);
    }
    return diff;
}

}  // namespace lampc

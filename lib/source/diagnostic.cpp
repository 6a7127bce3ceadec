#include "source/diagnostic.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

// The names and values that a message quotes may be as long as the file.
std::string truncate_message(std::string message) {
    constexpr size_t affix_length = 1000;
    if (message.size() <= 2 * affix_length) return message;
    return fmt::format("{} ... {}", message.substr(0, affix_length), message.substr(message.size() - affix_length));
}

}  // namespace

ResolvedLocation::ResolvedLocation(const SourceLocation& location) {
    if (location.file == nullptr) return;
    const std::string_view text = location.file->get_text();
    file = location.file->get_name();
    line = location.file->get_line(location.offset);
    column = location.file->get_column(location.offset);

    constexpr uint32_t max_excerpt_length = 200;
    uint32_t start = location.file->get_line_start(line);
    uint32_t end = location.file->get_line_end(line);
    const uint32_t mark = std::min(location.offset, end);
    if (end - start > max_excerpt_length) {
        start = mark - std::min(mark - start, max_excerpt_length / 4);
        while (start < mark && is_continuation_byte(text[start])) ++start;
        end = std::min(end, start + max_excerpt_length / 2);
    }
    excerpt = text.substr(start, end - start);
    mark_offset = mark - start;
    mark_length = std::min(location.length, end - mark);
}

ResolvedLocation ResolvedLocation::from_file(std::string name) {
    ResolvedLocation location;
    location.file = std::move(name);
    return location;
}

uint32_t ResolvedLocation::get_mark_width() const {
    return std::max(count_characters(std::string_view(excerpt).substr(mark_offset, mark_length)), 1U);
}

Diagnostic& Diagnostic::add_note(ResolvedLocation location, std::string text) {
    notes.push_back({std::move(location), std::move(text)});
    return *this;
}

Diagnostic& Diagnostics::add(Code code, ResolvedLocation location, std::string message) {
    if (get_code_info(code).severity == Severity::Warning || ++error_count_ <= limits::errors)
        return entries_.emplace_back(Diagnostic{code, std::move(location), truncate_message(std::move(message))});
    if (discarded_.empty()) {
        entries_.push_back(
            {Code::Limit, std::move(location),
             fmt::format("the number of errors exceeds the limit of {}; further errors are omitted", limits::errors)});
    }
    discarded_ = {{code}};
    return discarded_.front();
}

size_t Diagnostics::get_warning_count() const {
    return std::ranges::count(entries_, Severity::Warning, &Diagnostic::severity);
}

void Diagnostics::append(Diagnostics other) {
    error_count_ += other.error_count_;
    std::ranges::move(other.entries_, std::back_inserter(entries_));
}

bool Diagnostics::has_code(Code code) const {
    return std::ranges::find(entries_, code, &Diagnostic::code) != entries_.end();
}

void Diagnostics::apply_warning_levels(const WarningLevels& levels) {
    const auto get_level = [&](const Diagnostic& diagnostic) {
        const auto entry = levels.find(diagnostic.code);
        return entry != levels.end() ? entry->second : WarningLevel::On;
    };
    std::erase_if(entries_, [&](const Diagnostic& diagnostic) { return get_level(diagnostic) == WarningLevel::Off; });
    for (Diagnostic& diagnostic : entries_) {
        if (get_level(diagnostic) == WarningLevel::Error) diagnostic.severity = Severity::Error;
    }
    error_count_ = std::ranges::count(entries_, Severity::Error, &Diagnostic::severity);
}

void Diagnostics::sort_and_deduplicate() {
    const auto get_sort_key = [](const Diagnostic& d) {
        return std::tie(d.location.file, d.location.line, d.location.column, d.code, d.message);
    };
    std::stable_sort(entries_.begin(), entries_.end(),
                     [&](const auto& a, const auto& b) { return get_sort_key(a) < get_sort_key(b); });
    entries_.erase(std::unique(entries_.begin(), entries_.end(),
                               [&](const auto& a, const auto& b) { return get_sort_key(a) == get_sort_key(b); }),
                   entries_.end());
    error_count_ = std::ranges::count(entries_, Severity::Error, &Diagnostic::severity);
}

void report_unreadable(const ReadResult& result, std::string_view name, ResolvedLocation location,
                       Diagnostics& diagnostics, std::string_view missing_file_hint) {
    const auto report_error = [&](Code code, std::string message) {
        diagnostics.add(code, location, std::move(message));
    };
    if (result.error == std::errc::is_a_directory) {
        report_error(Code::FileNotFound, fmt::format("'{}' is a directory, not a file", name));
    } else if (result.is_missing()) {
        if (to_printable(name) != name) missing_file_hint = "; in a string, write '/' and not '\\'";
        report_error(Code::FileNotFound, fmt::format("cannot find '{}'{}", name, missing_file_hint));
    } else if (result.error == std::errc::filename_too_long) {
        report_error(Code::Limit, fmt::format("'{}' exceeds the maximum path length", name));
    } else if (result.error == std::errc::file_too_large) {
        report_error(Code::Limit,
                     fmt::format("'{}' is larger than the limit of {} MiB", name, limits::file_bytes >> 20));
    } else {
        report_io_failure("read", name, result.error, diagnostics, std::move(location));
    }
}

void report_io_failure(std::string_view verb, std::string_view name, std::error_code error, Diagnostics& diagnostics,
                       ResolvedLocation location) {
    diagnostics.add(Code::Io, std::move(location),
                    fmt::format("cannot {} '{}': {}", verb, name, to_lower_case(error.message())));
}

bool check_encoding(const SourceFile& file, Diagnostics& diagnostics) {
    // Some editors and embedding tools append a null terminator.
    const std::string_view text = file.get_text().substr(0, file.get_text().find_last_not_of('\0') + 1);
    if (text.find('\0') == std::string_view::npos) return true;
    diagnostics.add(Code::Encoding, ResolvedLocation::from_file(file.get_name()),
                    "the file contains null bytes, so it is UTF-16 or binary; save it as UTF-8");
    return false;
}

}  // namespace lampc

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "source/code.h"
#include "source/source_file.h"

namespace lampc {

// A location that outlives its SourceFile. It is a whole file if `line` is 0, and the whole run if `file` is empty.
struct ResolvedLocation {
    ResolvedLocation() = default;
    ResolvedLocation(const SourceLocation& location);  // NOLINT(google-explicit-constructor): converts implicitly
    static ResolvedLocation from_file(std::string name);
    // In characters, and at least 1.
    uint32_t get_mark_width() const;

    std::string file;
    uint32_t line = 0;
    uint32_t column = 0;
    // The source line, or a part of a very long one, and the byte range in it to underline.
    std::string excerpt;
    uint32_t mark_offset = 0;
    uint32_t mark_length = 0;
};

struct Note {
    ResolvedLocation location;
    std::string message;
};

struct Diagnostic {
    Code code;
    ResolvedLocation location;
    std::string message;
    std::vector<Note> notes;
    Severity severity = get_code_info(code).severity;
    // Replacement text that fixes the problem. Its location is valid as long as the SourceFile is.
    std::optional<Located<std::string>> fix;
    Diagnostic& add_note(ResolvedLocation location, std::string text);
};

// A project's setting for one warning code. The default is `On`.
enum class WarningLevel : uint8_t { Off, On, Error };
using WarningLevels = std::map<Code, WarningLevel>;

class Diagnostics {
public:
    // Errors beyond `limits::errors` are counted but discarded.
    Diagnostic& add(Code code, ResolvedLocation location, std::string message);
    void append(Diagnostics other);

    size_t get_error_count() const { return error_count_; }
    size_t get_warning_count() const;
    bool has_errors() const { return error_count_ > 0; }
    bool has_code(Code code) const;
    const std::vector<Diagnostic>& get_entries() const { return entries_; }

    void apply_warning_levels(const WarningLevels& levels);
    // Sorts by location, and keeps the first of the diagnostics with equal location, code and message.
    void sort_and_deduplicate();

private:
    std::vector<Diagnostic> entries_;
    size_t error_count_ = 0;
    // The diagnostic that `add` returns for a discarded error. It has at most one element.
    std::vector<Diagnostic> discarded_;
};

// Reports the error in `result` at the location that refers to the file.
void report_unreadable(const ReadResult& result, std::string_view name, ResolvedLocation location,
                       Diagnostics& diagnostics, std::string_view missing_file_hint = {});
// "cannot read 'name': permission denied"
void report_io_failure(std::string_view verb, std::string_view name, std::error_code error, Diagnostics& diagnostics,
                       ResolvedLocation location = {});
// Reports an error and returns false if `file` is UTF-16 or binary.
bool check_encoding(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace lampc

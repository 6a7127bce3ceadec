#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

struct JsonMember;

// A JSON value with its source location.
struct Json {
    enum class Kind : uint8_t { Null, Bool, Number, String, Array, Object };

    Kind kind = Kind::Null;
    SourceLocation location;
    // For Kind::Bool, 0 or 1.
    double number = 0;
    std::string string;
    std::vector<Json> items;
    std::vector<JsonMember> members;

    bool is(Kind other) const { return kind == other; }
    std::string_view get_spelling() const { return location.file->get_text().substr(location.offset, location.length); }
};

struct JsonMember {
    Located<std::string> key;
    Json value;
};

// Accepts comments. A duplicate key is reported and dropped, so a value can be returned together with errors.
std::optional<Json> parse_json(const SourceFile& file, Diagnostics& diagnostics);
void report_duplicate_key(const JsonMember& member, SourceLocation first, Diagnostics& diagnostics);

}  // namespace lampc

#pragma once

#include <cstdint>

#include "asset/json/json.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

// The parser's state at a syntax error.
struct JsonParserState {
    const SourceFile& file;
    uint32_t last_token_end;
    // The innermost unclosed array or object, or null.
    const Json* open_container;
    bool is_root_complete;
};

// Reports the syntax error at `state`, with its most likely cause.
void report_json_syntax(const JsonParserState& state, Diagnostics& diagnostics);

}  // namespace lampc

#pragma once

#include <string>
#include <string_view>

#include "source/diagnostic.h"

namespace lampc {

// `file:line:col: warning: message [code]`, the source line and a caret, then the same for each note.
std::string format_as_text(const Diagnostic& diagnostic, bool color);
// Escapes a file name for the start of a line, where CI systems interpret `::` as a workflow command.
std::string format_line_prefix(std::string_view file);

}  // namespace lampc

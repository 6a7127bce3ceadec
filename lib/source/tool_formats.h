#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/diagnostic.h"

// Machine-readable diagnostic formats.
namespace lampc {

enum class DiagnosticFormat : uint8_t { Text, Msvc, Github, Json, Sarif };
inline constexpr std::string_view diagnostic_format_names[] = {"text", "msvc", "github", "json", "sarif"};

// Whether `format` is one document for the whole run, written to standard output.
constexpr bool is_document_format(DiagnosticFormat format) { return format >= DiagnosticFormat::Json; }

// `file(line,col): warning code: message`, which Visual Studio and MSBuild read.
std::string format_for_msvc(const Diagnostic& diagnostic);
// A workflow command, which GitHub Actions shows on the line.
std::string format_for_github(const Diagnostic& diagnostic);
std::string format_as_json(const Diagnostics& diagnostics);
std::string format_as_sarif(const Diagnostics& diagnostics);

}  // namespace lampc

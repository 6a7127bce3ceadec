#pragma once

#include <optional>
#include <span>
#include <vector>

#include "program/stage_interface.h"
#include "source/preprocessor/token.h"

// Checks on the preprocessed tokens, which run before glslang.
namespace lampc {

// Checks the nesting depth, which determines the recursion depth of glslang and the SPIR-V libraries.
std::optional<StageDiagnostic> check_nesting(std::span<const Token> tokens);
// Checks the counts for which glslang's run time is superlinear, and the sizes of structs and arrays, which glslang
// expands element by element.
std::optional<StageDiagnostic> check_complexity_limits(std::span<const Token> tokens);
// Reports string literals and decimal commas, for which glslang's messages are missing or unhelpful.
std::vector<StageDiagnostic> collect_syntax_hints(std::span<const Token> tokens);

// Returns true if `bracket` opens an argument list or an initializer list.
bool is_list_opener(const Token& bracket, const Token& previous, bool is_in_list);

}  // namespace lampc

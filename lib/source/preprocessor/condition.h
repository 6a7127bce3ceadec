#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "source/diagnostic.h"
#include "source/preprocessor/token.h"

namespace lampc {

// Evaluates a macro-expanded `#if` condition. Reports an error and returns false if it is malformed.
bool evaluate_condition(std::span<const Token> tokens, const Token& directive, bool allows_trailing_tokens,
                        const TokenStream& stream, Diagnostics& diagnostics);

// Returns nullopt unless `tokens` is a valid integer expression.
std::optional<int64_t> evaluate_integer(std::span<const Token> tokens);

}  // namespace lampc

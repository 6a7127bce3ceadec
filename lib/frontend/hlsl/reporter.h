#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "frontend/hlsl/resource_budget.h"

namespace lampc::fx {

// Shared by all phases of one translation: the effect's tokens, the diagnostics and the resource budgets.
class Reporter {
public:
    Reporter(const TokenStream& stream, Diagnostics& diagnostics);

    std::string_view get_text(TokenIndex token) const { return stream_.tokens[token].text; }
    ResolvedLocation locate(TokenIndex token) const { return stream_.resolve_location(token); }
    template <typename... Args>
    Diagnostic& report(Code code, TokenIndex token, fmt::format_string<const Args&...> format, const Args&... args) {
        return stream_.report(code, token, fmt::format(format, args...), diagnostics_);
    }
    template <typename... Args>
    Diagnostic& report_error(TokenIndex token, fmt::format_string<const Args&...> format, const Args&... args) {
        return report(Code::ShaderError, token, format, args...);
    }
    size_t get_error_count() const { return diagnostics_.get_error_count(); }

    std::optional<std::string> explain_decimal_comma(TokenIndex comma) const;

    ResourceBudget depth;
    // Limits work that is not bounded by the source length. One step is roughly one operation on constants.
    ResourceBudget steps;
    // Limits the total size of the GLSL of all stages.
    ResourceBudget code_bytes;

private:
    const TokenStream& stream_;
    Diagnostics& diagnostics_;
};

}  // namespace lampc::fx

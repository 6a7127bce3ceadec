#include "frontend/hlsl/reporter.h"

#include "source/preprocessor/token.h"
#include "support/limits.h"

namespace lampc::fx {

void enforce_limit(size_t count, size_t limit, TokenIndex token, std::string_view subject, std::string_view unit) {
    if (count > limit)
        throw LimitExceededError{token, fmt::format("{} exceeds the limit of {} {}", subject, limit, unit)};
}

Reporter::Reporter(const TokenStream& stream, Diagnostics& diagnostics)
    : depth(limits::effect_nesting,
            fmt::format("this is nested deeper than the limit of {} levels", limits::effect_nesting)),
      steps(limits::effect_steps,
            fmt::format("evaluating the effect exceeds the limit of {} steps here", limits::effect_steps)),
      code_bytes(limits::effect_code_bytes, fmt::format("the code generated for the effect exceeds the limit of {} MiB",
                                                        limits::effect_code_bytes >> 20)),
      stream_(stream),
      diagnostics_(diagnostics) {}

std::optional<std::string> Reporter::describe_decimal_comma(TokenIndex comma) const {
    return lampc::describe_decimal_comma(stream_.tokens, comma);
}

}  // namespace lampc::fx

#include "program/lint/lints.h"

namespace lampc {
namespace {

struct Lint {
    Code code;
    void (*check)(const LintContext&, Diagnostics&);
};

constexpr Lint lints[] = {
    {Code::BlockPadding, check_block_padding},
    {Code::WebglLoop, check_webgl_loops},
};

}  // namespace

void lint_program(const LintContext& context, Diagnostics& diagnostics) {
    const WarningLevels& levels = context.project.warnings;
    for (const Lint& lint : lints) {
        const auto level = levels.find(lint.code);
        if (level == levels.end() || level->second != WarningLevel::Off) lint.check(context, diagnostics);
    }
}

}  // namespace lampc

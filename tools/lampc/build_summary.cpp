#include <fmt/format.h>

#include "commands.h"
#include "support/strings.h"

namespace lampc::cli {

void print_build_summary(const BuildSession& session) {
    const StageCompiler& stage_compiler = session.compiler.get_stage_compiler();
    const Options& options = session.options;
    const auto print_line = [](const std::string& text) { fmt::print(stderr, "lampc: {}\n", to_printable(text)); };
    // For a cache inside the output directory, the failure is already reported for that directory.
    if (const std::error_code failure = stage_compiler.cache.get_write_error();
        failure && options.cache.directory != get_state_directory(options.output_directory)) {
        print_line(fmt::format("note: cannot write to the cache '{}': {}",
                               session.files.get_display_name(options.cache.directory),
                               to_lower_case(failure.message())));
    }
    const auto has_target = [&](Language language) {
        return std::ranges::any_of(session.units, [&](const BuildUnit& unit) {
            const std::vector<Target>& targets = unit.settings->project.targets;
            return std::ranges::find(targets, language, &Target::language) != targets.end();
        });
    };
    const CompilerCommands& compilers = options.compilers;
    if ((!compilers.fxc.empty() || !compilers.dxc.empty()) && !has_target(Language::Hlsl))
        print_line("note: hlsl is not among the targets, so neither FXC nor DXC was run");
    if (!compilers.metal.empty() && !has_target(Language::Msl))
        print_line("note: msl is not among the targets, so the Metal compiler was not run");
    if (!options.verbose) return;

    size_t up_to_date_count = 0;
    for (size_t i = 0; i < session.units.size(); ++i) {
        const BuildResult& result = session.results[i];
        up_to_date_count += result.is_up_to_date ? 1 : 0;
        if (!result.rebuild_reason.empty())
            print_line(fmt::format("building '{}': {}", session.units[i].name, result.rebuild_reason));
    }
    print_line(fmt::format("{} up to date; {} compiled and {} from the cache; {} cross-compiled and {} from the cache",
                           format_count(up_to_date_count, "program"),
                           format_count(stage_compiler.compile_statistics.computed_count, "stage"),
                           stage_compiler.compile_statistics.hit_count.load(),
                           stage_compiler.emit_statistics.computed_count.load(),
                           stage_compiler.emit_statistics.hit_count.load()));
}

}  // namespace lampc::cli

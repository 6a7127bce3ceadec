#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "asset/target.h"
#include "compiler/compiler.h"
#include "compiler/outputs.h"
#include "driver/build_unit.h"
#include "driver/input_discovery.h"
#include "platform/thread_pool.h"
#include "source/diagnostic.h"
#include "source/source_manager.h"
#include "source/text_format.h"
#include "support/paths.h"
#include "support/strings.h"

namespace test {

// The first line of each diagnostic, as lampc prints it.
inline std::string format_headlines(const lampc::Diagnostics& diagnostics) {
    std::string result;
    for (const lampc::Diagnostic& diagnostic : diagnostics.get_entries()) {
        const std::string text = lampc::format_as_text(diagnostic, false);
        result += text.substr(0, text.find('\n') + 1);
    }
    return result;
}

// Fails the test if there is no output with that path.
inline std::string get_output(const lampc::CompiledMaterial& result, const std::string& path) {
    for (const lampc::Output& output : result.outputs) {
        if (output.path == path) return output.content.value().get_bytes();
    }
    FAIL("no output ", path, "\n", format_headlines(result.diagnostics));
    return {};
}

// A project in the directory /project of an in-memory file system, which is also the working directory.
class MemoryProject {
public:
    MemoryProject(std::initializer_list<std::pair<std::string, std::string>> files = {}) {
        options.working_directory = "/project";
        options.paths = {"."};
        options.retains_program = true;
        for (const auto& [path, text] : files) write_file(path, text);
    }

    void write_file(const std::string& path, std::string text) {
        file_system.write_file(lampc::make_absolute(path, options.working_directory), std::move(text));
    }

    // Does not see changes to files that it has read. `compile` replaces it.
    lampc::SourceManager& get_sources() { return compiler_ ? compiler_->get_sources() : reset_compiler(); }

    // Compiles the only program of the project for a comma-separated list of targets; empty for the project's. The
    // result is valid until the next call.
    lampc::CompiledMaterial compile(std::string_view targets = "spirv",
                                    lampc::OutputMode mode = lampc::OutputMode::Files) {
        options.targets.clear();
        for (const std::string_view name : lampc::split_string(targets, ","))
            options.targets.push_back(lampc::parse_target(name).value());
        lampc::SourceManager& sources = reset_compiler();
        lampc::Diagnostics project_diagnostics;
        units_ = lampc::make_units(lampc::discover_inputs(options, sources, project_diagnostics), sources, pool_);
        std::erase_if(units_, [](const lampc::BuildUnit& unit) { return !unit.is_program(); });
        REQUIRE_MESSAGE(units_.size() == 1, format_headlines(project_diagnostics));
        lampc::CompiledMaterial result = compiler_->compile(units_.front(), mode);
        result.diagnostics.apply_warning_levels(units_.front().settings->project.warnings);
        result.diagnostics.append(std::move(project_diagnostics));
        result.diagnostics.sort_and_deduplicate();
        return result;
    }

    lampc::MemoryFileSystem file_system;
    lampc::Options options;

private:
    lampc::SourceManager& reset_compiler() {
        compiler_ = std::make_unique<lampc::Compiler>(file_system, pool_, options);
        return compiler_->get_sources();
    }

    lampc::ThreadPool pool_{1};
    std::unique_ptr<lampc::Compiler> compiler_;
    std::vector<lampc::BuildUnit> units_;
};

}  // namespace test

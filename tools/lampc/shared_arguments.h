#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "asset/project.h"
#include "asset/target.h"
#include "codegen/header_language.h"
#include "commands.h"
#include "driver/input_discovery.h"
#include "source/code.h"
#include "source/macro_name.h"
#include "source/tool_formats.h"
#include "support/limits.h"
#include "support/paths.h"
#include "support/strings.h"

// Header-only, because each translation unit that includes CLI11 is slow to compile.
namespace lampc::cli {

template <typename Enum>
Enum parse_choice(const std::string& option, const std::string& argument, std::span<const std::string_view> names) {
    const auto position = std::ranges::find(names, to_lower_case(argument));
    if (position == names.end())
        exit_with_error(Code::Usage, option + " must be " + format_list({names.begin(), names.end()}, "or"));
    return static_cast<Enum>(position - names.begin());
}

inline std::string check_not_empty(const std::string& directory) {
    return directory.empty() ? "the directory name is empty" : "";
}

// The options that all commands share, before validation.
class SharedArguments {
public:
    void add_common_options(CLI::App& command) {
        command.add_option("paths", paths_, "Input files or directories (default: .)")->type_name("PATH");
        add_repeatable_option(command, "-t,--targets", targets_,
                              "spirv, glsl, essl, hlsl, msl, wgsl; a numeric suffix selects a version, as in glsl410 "
                              "(default: the project's, or "
                              "spirv,glsl,hlsl,msl)")
            ->delimiter(',')
            ->type_name("A,B");
        add_repeatable_option(command, "-D", defines_, "Define a macro")->type_name("NAME[=VALUE]");
        add_repeatable_option(command, "-I", include_dirs_, "Add an include directory")->type_name("DIR");
        constexpr unsigned max_thread_count = 1024;
        command.add_option("-j", options_.thread_count, "Number of threads (default: all cores)")
            ->check(CLI::Range(1U, max_thread_count).description(""))
            ->type_name("N");
        command.add_flag("-g", options_.emit.debug, "Add source text and line numbers to the SPIR-V");
        command.add_option("-O", optimization_level_, "-O0 disables the optimizer")
            ->check(CLI::Range(0, 1).description(""))
            ->type_name("0|1");
        command.add_option("--root", root_, "The directory that output paths are relative to")
            ->check(CLI::ExistingDirectory.description(""))
            ->type_name("DIR");
        command.add_option("--max-count", max_count_, "Maximum number of lights in a scene or a LightBuffer")
            ->type_name("N");
        command.add_option("--builtins", builtins_, "Use Defold's builtins directory instead of lampc's equivalents")
            ->check(CLI::ExistingDirectory.description(""))
            ->type_name("DIR");
        command
            .add_option("--fx-profile", fx_profile_, "The MonoGame macros to predefine in .fx files: opengl or dx11")
            ->type_name("NAME");
        command.add_flag("--strict", options_.strict, "Treat warnings as errors");
        command
            .add_option("--diagnostics", format_,
                        "text, msvc or github on standard error; json or sarif on standard output")
            ->type_name("FORMAT");
        command.add_option("--cache", cache_, "Cache directory, which several builds can share")
            ->check(check_not_empty)
            ->type_name("DIR");
        command.add_option("--cache-size", cache_mebibytes_, "Maximum cache size in MiB (default: 1024)")
            ->check(CLI::Range(1U, 1U << 30).description(""))
            ->type_name("MIB");
        command.add_flag("--no-cache", no_cache_, "Neither read nor write a cache");
        command.add_flag("-v,--verbose", options_.verbose, "Print what is rebuilt and why");
    }

    void add_output_options(CLI::App& command) {
        command.add_flag("--embed", options_.embed,
                         "Also generate headers that contain the shaders, scenes and lights");
        command.add_option("--fxc", options_.compilers.fxc, "Also compile HLSL with this FXC command, to .dxbc")
            ->type_name("COMMAND");
        command.add_option("--dxc", options_.compilers.dxc, "Also compile HLSL with this DXC command, to .dxil")
            ->type_name("COMMAND");
        command
            .add_option("--metal", options_.compilers.metal,
                        "Also compile MSL with this command, such as 'xcrun metal', to .air")
            ->type_name("COMMAND");
    }

    void add_language_option(CLI::App& command) {
        command
            .add_option("--lang", language_,
                        format_list({std::begin(header_language_names), std::end(header_language_names)}, "or") +
                            " (default: from the extension of -o, otherwise c)")
            ->type_name("LANGUAGE");
    }

    // `uses_stdout` is true if the command prints its own result to standard output.
    Options make_options(bool uses_stdout = false) {
        options_.diagnostic_format = parse_choice<DiagnosticFormat>("--diagnostics", format_, diagnostic_format_names);

        if (uses_stdout && is_document_format(options_.diagnostic_format))
            exit_with_error(Code::Usage, "--diagnostics " + format_ +
                                             " needs standard output, which this command prints to; use 'lampc check'");
        if (has_terminal()) options_.show_progress = draw_progress;
        options_.working_directory = fs::current_path();
        options_.paths.assign(paths_.begin(), paths_.end());
        if (paths_.empty()) options_.paths.emplace_back(".");
        options_.include_dirs.assign(include_dirs_.begin(), include_dirs_.end());
        options_.emit.optimize = optimization_level_ != 0;
        if (!root_.empty()) options_.root = root_;
        if (fx_profile_) options_.fx_profile = parse_choice<FxProfile>("--fx-profile", *fx_profile_, fx_profile_names);
        if (!builtins_.empty()) options_.builtins = builtins_;
        if (max_count_) options_.max_light_count = parse_unsigned(*max_count_).value_or(UINT32_MAX);
        if (options_.max_light_count > limits::max_light_count)
            exit_with_error(Code::Usage, "--max-count must be an integer from 0 to 65535");
        for (const std::string& name : targets_) {
            const std::optional<Target> target = parse_target(trim_whitespace(name));
            if (!target) exit_with_error(Code::Usage, describe_invalid_target(name));
            if (!contains(options_.targets, *target)) options_.targets.push_back(*target);
        }
        for (const std::string& define : defines_) {
            const size_t equals = define.find('=');
            if (const auto error = validate_macro_name(define.substr(0, equals)))
                exit_with_error(Code::Usage, "-D: " + *error);
            options_.defines[define.substr(0, equals)].value =
                equals == std::string::npos ? "1" : define.substr(equals + 1);
        }
        options_.cache.max_bytes = uint64_t{cache_mebibytes_} << 20;
        if (!no_cache_ && !cache_.empty()) options_.cache.directory = fs::absolute(cache_);
        return options_;
    }

    Options make_header_options(const fs::path& destination) {
        Options options = make_options(destination.empty());
        const auto* extension =
            std::ranges::find(header_language_extensions, to_lower_case(destination.extension().string()));
        if (extension != std::end(header_language_extensions))
            options.header_language = static_cast<HeaderLanguage>(extension - std::begin(header_language_extensions));
        if (language_)
            options.header_language = parse_choice<HeaderLanguage>("--lang", *language_, header_language_names);
        return options;
    }

    Options make_build_options(const fs::path& output_directory) {
        Options options = make_options();
        options.output_directory = make_absolute(output_directory, options.working_directory);
        if (!no_cache_ && cache_.empty()) options.cache.directory = get_state_directory(options.output_directory);
        return options;
    }

private:
    static CLI::Option* add_repeatable_option(CLI::App& command, std::string names, std::vector<std::string>& values,
                                              std::string help) {
        return command.add_option(std::move(names), values, std::move(help))->allow_extra_args(false);
    }

    std::vector<std::string> paths_;
    std::vector<std::string> targets_;
    std::vector<std::string> defines_;
    std::vector<std::string> include_dirs_;
    std::string root_;
    std::optional<std::string> language_;
    std::string format_ = "text";
    std::string builtins_;
    std::string cache_;
    std::optional<std::string> fx_profile_;
    unsigned cache_mebibytes_ = CacheOptions().max_bytes >> 20;
    bool no_cache_ = false;
    std::optional<std::string> max_count_;
    int optimization_level_ = 1;
    Options options_;
};

}  // namespace lampc::cli

#include <cstdio>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "glslang/crash_isolation.h"
#include "platform/thread_pool.h"
#include "shared_arguments.h"

namespace lampc::cli {
namespace {

std::string check_png_extension(const std::string& name) {
    constexpr std::string_view other_extensions[] = {".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".webp"};
    return contains(other_extensions, to_lower_case(fs::path(name).extension().string())) ? "a preview is always a PNG"
                                                                                          : "";
}

int run_command_line(const std::vector<std::string>& arguments) {
    CLI::App app("Checks lights and materials, and compiles their shaders for every graphics API.", "lampc");
    app.set_version_flag("--version", "lampc " LAMPC_VERSION);
    app.require_subcommand(0, 1);
    SharedArguments shared;
    std::string output;

    const auto add_command = [&](const char* name, const char* help, const std::function<void()>& action) {
        CLI::App* subcommand = app.add_subcommand(name, help)->callback(action);
        shared.add_common_options(*subcommand);
        return subcommand;
    };

    Depfile depfile;
    bool watch = false;
    CLI::App* build_command = add_command("build", "Validate, compile, reflect, and write headers", [&] {
        if (watch) run_watch(shared.make_build_options(output));
        run_build(shared.make_build_options(output), depfile);
    });
    build_command->add_option("-o,--output", output, "The output directory")
        ->required()
        ->check(check_not_empty)
        ->type_name("DIR");
    shared.add_output_options(*build_command);
    CLI::Option* depfile_option =
        build_command->add_option("--depfile", depfile.path, "Write a Make rule that lists every input file")
            ->type_name("FILE");
    build_command->add_option("--depfile-target", depfile.target, "The rule's target (default: the depfile)")
        ->needs(depfile_option)
        ->type_name("NAME");

    build_command->add_flag("--watch", watch, "Rebuild whenever an input changes")
        ->excludes(depfile_option)
        ->excludes("--no-cache");

    bool fix = false;
    bool diff = false;
    CLI::App* check_command = add_command("check", "Report the diagnostics of build without writing outputs", [&] {
        run_check(shared.make_options(diff), diff ? FixMode::Diff : fix ? FixMode::Write : FixMode::None);
    });
    shared.add_output_options(*check_command);
    check_command->add_flag("--diff", diff, "Print the changes of --fix without applying them")
        ->needs(check_command->add_flag("--fix", fix, "Write clamped values back to the input files"));

    bool as_json = false;
    std::optional<std::string> baseline;
    CLI::App* reflect_command = add_command("reflect", "Print buffer layouts", [&] {
        if (baseline) run_reflect_against(shared.make_options(), *baseline);
        run_reflect(shared.make_options(true), as_json);
    });
    reflect_command->add_flag("--json", as_json, "Print the reflection JSON")
        ->excludes(
            reflect_command
                ->add_option("--against", baseline, "Fail if a layout or a slot differs from this reflection JSON")
                ->type_name("FILE"));

    CLI::App* header_command = add_command("header", "Print a header for programs, lights and scenes", [&] {
        if (output == "-") output.clear();
        run_header(shared.make_header_options(output), output);
    });
    header_command->add_option("-o,--output", output, "Write the header to a file")->type_name("FILE");
    shared.add_language_option(*header_command);

    PreviewOptions preview_options;
    CLI::App* preview_command = add_command("preview", "Render a material, light or scene to a PNG",
                                            [&] { run_preview(shared.make_options(), preview_options); });
    preview_command->add_option("-o,--output", preview_options.destination, "The output image")
        ->required()
        ->check(check_png_extension)
        ->type_name("FILE.png");
    preview_command->add_option("--scene", preview_options.scene, "The scene or light that illuminates the material")
        ->type_name("FILE");
    preview_command->add_option("--pass", preview_options.pass, "The pass of a .fx effect (default: the first)")
        ->type_name("TECHNIQUE[.PASS]");
    preview_command->add_option("--size", preview_options.size, "Width and height in pixels (default: 512)")
        ->check(CLI::Range(1, 4096).description(""))
        ->type_name("N");

    std::string code;
    app.add_subcommand("explain", "Explain a diagnostic code, or list all codes")
        ->callback([&] { run_explain(code); })
        ->add_option("code", code, "A diagnostic code, such as cone-order")
        ->type_name("CODE");
    std::string directory = ".";
    app.add_subcommand("init", "Create a starter project")
        ->callback([&] { run_init(directory); })
        ->add_option("directory", directory, "The project directory (default: .)")
        ->type_name("DIR");

    try {
        // CLI11 expects the arguments in reverse order, without the program name.
        app.parse(std::vector(arguments.rbegin(), arguments.rend() - 1));
    } catch (const CLI::Success& success) {
        return app.exit(success);
    } catch (const CLI::ParseError& error) {
        std::vector<std::string_view> names;
        for (const CLI::App* subcommand : app.get_subcommands({})) names.emplace_back(subcommand->get_name());
        if (arguments.size() > 1 && !arguments[1].starts_with('-') && !contains(names, arguments[1])) {
            const std::string hint = format_suggestion(arguments[1], names);
            exit_with_error(Code::Usage,
                            "unknown command '" + arguments[1] + "'" + (hint.empty() ? "; see --help" : hint));
        }
        std::string message = error.what();
        message[0] = to_lower_case(message)[0];
        exit_with_error(Code::Usage, message + "; see --help");
    }
    std::fputs(app.help().c_str(), stderr);
    return 2;
}

int run_and_report(const std::function<int()>& action) {
    try {
        return action();
    } catch (const std::system_error& error) {
        exit_with_error(Code::Io, "a system call failed: " + to_lower_case(error.code().message()));
    } catch (const std::exception& error) {
        exit_with_error(Code::Io, std::string("internal error; please report it with the input: ") + error.what());
    }
}

}  // namespace
}  // namespace lampc::cli

int main(int argc, char** argv) {
    using namespace lampc::cli;
    initialize_allocator();

    return run_and_report([&] {
        const std::vector<std::string> arguments = lampc::glslang_api::initialize_crash_isolation({argv, argv + argc});
        // The process that crashed may have left a progress bar on the line.
        if (lampc::glslang_api::is_isolated_mode() && has_terminal()) std::fputs("\r\x1b[K", stderr);
        int status = 0;
        {
            // The initial thread's stack size depends on the caller's resource limits.
            const lampc::Thread main_thread(
                [&] { status = run_and_report([&] { return run_command_line(arguments); }); });
        }
        return status;
    });
}

#include "compiler/bytecode.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "platform/disk.h"
#include "platform/system.h"
#include "support/strings.h"

namespace lampc {
namespace {

struct Invocation {
    std::string_view compiler;
    std::string_view extension;
    // Without the output path and the input path, which are appended in that order.
    std::string command;
};

std::vector<Invocation> list_invocations(const CompilerCommands& commands, Stage stage, const TargetVersion& target) {
    constexpr uint32_t first_dxc_model = 60;
    const uint32_t version = target.version;
    const auto format_direct3d_command = [&](const std::string& command, uint32_t model) {
        const std::string_view profile = stage == Stage::Vertex ? "vs" : stage == Stage::Fragment ? "ps" : "cs";
        return fmt::format("{} -nologo -T {}_{}_{} -E main{} -Fo", command, profile, model / 10, model % 10,
                           model >= 62 ? " -enable-16bit-types" : "");
    };
    std::vector<Invocation> invocations;
    if (target.target.language == Language::Hlsl) {
        // Without DXC, FXC also runs for shader model 6, so that it reports the unsupported model.
        if (!commands.fxc.empty() && (version < first_dxc_model || commands.dxc.empty()))
            invocations.push_back({"FXC", "dxbc", format_direct3d_command(commands.fxc, version)});
        if (!commands.dxc.empty())
            invocations.push_back(
                {"DXC", "dxil", format_direct3d_command(commands.dxc, std::max(version, first_dxc_model))});
    }
    if (target.target.language == Language::Msl && !commands.metal.empty()) {
        invocations.push_back({"the Metal compiler", "air",
                               fmt::format("{} -std={}metal{}.{} -c -o", commands.metal, version < 30 ? "macos-" : "",
                                           version / 10, version % 10)});
    }
    return invocations;
}

}  // namespace

std::vector<Bytecode> compile_bytecode(const CompilerCommands& commands, std::string_view shader, Stage stage,
                                       const TargetVersion& target, const ResolvedLocation& source,
                                       Diagnostics& diagnostics) {
    std::vector<Bytecode> results;
    for (const Invocation& invocation : list_invocations(commands, stage, target)) {
        // Fixed file names, so that no user-supplied text reaches the shell.
        const os::TemporaryDirectory directory;
        const fs::path input =
            directory.get_path() / fmt::format("shader.{}", get_info(target.target.language).extension);
        const fs::path output = directory.get_path() / fmt::format("shader.{}", invocation.extension);
        if (const std::error_code error = os::write_new_file(input, shader)) throw std::system_error(error);
        const os::CommandResult result =
            os::run_command(invocation.command, {output, input}, directory.get_path() / "log");
        std::error_code read_error;
        std::string bytes = os::read_file(output, UINT64_MAX, read_error);
        if (result == os::CommandResult::Succeeded && !read_error) {
            results.push_back({invocation.extension, std::move(bytes)});
            continue;
        }
        Diagnostic& diagnostic =
            result == os::CommandResult::NotFound
                ? diagnostics.add(Code::Io, {}, fmt::format("cannot run the command for {}", invocation.compiler))
                : diagnostics.add(
                      Code::Bytecode, source,
                      fmt::format("{} {} the {} output of this shader", invocation.compiler,
                                  result == os::CommandResult::Succeeded ? "produced no bytecode for" : "rejected",
                                  target.target.get_name()));
        constexpr size_t max_log_line_count = 12;
        const std::string log = os::read_file(directory.get_path() / "log", UINT64_MAX, read_error);
        for (const std::string_view line : split_string(log, "\r\n")) {
            if (diagnostic.notes.size() < max_log_line_count) diagnostic.add_note({}, std::string(line));
        }
    }
    return results;
}

}  // namespace lampc

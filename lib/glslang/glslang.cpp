#include "glslang/glslang.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <fmt/format.h>
#include <glslang/Public/ShaderLang.h>

#include "glslang/crash_isolation.h"
#include "support/strings.h"

namespace lampc::glslang_api {
namespace {

bool consume_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

// Parses `ERROR: 0:12: 'subject' : text`, or `ERROR: Linking vertex stage: text`. Any other line is a continuation.
void parse_log(std::string_view log, std::vector<Message>& messages) {
    bool accepts_continuation = false;
    for (std::string_view line : split_string(log, "\n")) {
        Message message{.is_error = consume_prefix(line, "ERROR: ") || consume_prefix(line, "INTERNAL ERROR: ")};
        if (!message.is_error && !consume_prefix(line, "WARNING: ")) {
            if (accepts_continuation) messages.back().text += fmt::format(" {}", trim_whitespace(line));
            continue;
        }
        accepts_continuation = line.find("No code generated") == std::string_view::npos;
        if (!accepts_continuation) continue;
        if (consume_prefix(line, "0:")) message.line = parse_unsigned(line.substr(0, line.find(':'))).value_or(0);
        if (message.line != 0 || line.starts_with("Linking ")) line.remove_prefix(line.find(':') + 1);
        line = trim_whitespace(line);
        if (const size_t end = line.find("' :"); line.starts_with('\'') && end != std::string_view::npos) {
            message.subject = line.substr(1, end - 1);
            line.remove_prefix(end + 3);
        }
        message.text = trim_whitespace(line);
        messages.push_back(std::move(message));
    }
}

Result parse_response(Response response) {
    Result result{.succeeded = response.succeeded, .spirv = std::move(response.spirv)};
    parse_log(response.shader_log, result.messages);
    parse_log(response.link_log, result.messages);
    // Most crashes occur during error recovery, and then the logged error is the useful diagnostic.
    if (response.crashed && std::ranges::none_of(result.messages, &Message::is_error))
        result.messages.push_back({.text = "glslang crashed on this shader without reporting a location"});
    for (const std::string_view line : split_string(response.spirv_log, "\n")) {
        if (!line.starts_with("Missing functionality") && !line.starts_with("error")) continue;
        result.succeeded = false;
        result.messages.push_back(
            {.text = fmt::format("SPIR-V cannot express {}", trim_whitespace(line.substr(line.find(':') + 1)))});
    }
    return result;
}

}  // namespace

Result compile_for_vulkan(std::string_view text, Stage stage, uint32_t spirv_version) {
    return parse_response(execute_request({Operation::CompileForVulkan, stage, std::string(text), spirv_version}));
}

Result validate_for_gl(std::string_view text, Stage stage, bool is_webgl1) {
    const Operation operation = is_webgl1 ? Operation::ValidateForWebGl1 : Operation::ValidateForGl;
    return parse_response(execute_request({operation, stage, std::string(text)}));
}

bool is_predefined(std::string_view version_line, std::string_view macro) {
    const std::string probe = fmt::format("{}\n#ifndef {}\n#error\n#endif\n", version_line, macro);
    return execute_request({Operation::ParseForVulkan, Stage::Fragment, probe}).succeeded;
}

std::string get_version() {
    const glslang::Version version = glslang::GetVersion();
    return fmt::format("{}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

}  // namespace lampc::glslang_api

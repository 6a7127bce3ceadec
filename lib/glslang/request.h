#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "asset/stage.h"
#include "ir/function.h"
#include "ir/module.h"

// One call into glslang as plain values, so that it can run in another process.
namespace lampc::glslang_api {

enum class Operation : uint8_t { CompileForVulkan, ParseForVulkan, ValidateForGl, ValidateForWebGl1 };

struct Request {
    Operation operation{};
    Stage stage{};
    std::string text;
    // 10 * major + minor.
    uint32_t spirv_version = 10;
};

struct Response {
    bool succeeded = false;
    bool crashed = false;
    std::string shader_log;
    std::string link_log;
    std::string spirv_log;
    spirv::Words spirv;
};

// Receives what glslang logged before it crashed. Runs under the restrictions of os::CrashHandlerScope.
using CrashCallback = std::function<void(std::string_view shader_log, std::string_view link_log)>;

Response execute_in_process(const Request& request, const CrashCallback& on_crash);

}  // namespace lampc::glslang_api

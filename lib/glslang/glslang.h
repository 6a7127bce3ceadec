#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "asset/stage.h"
#include "ir/function.h"
#include "ir/module.h"

// The interface to glslang. Every function is thread-safe. See crash_isolation.h for how a crash becomes an error.
namespace lampc::glslang_api {

struct Message {
    bool is_error = true;
    // 0 if the message has no location.
    uint32_t line = 0;
    // The token or operator that the message quotes, if any.
    std::string subject;
    std::string text;
};

struct Result {
    bool succeeded = false;
    std::vector<Message> messages;
    spirv::Words spirv;
};

// The module has an OpLine at each line change, and only the bindings and locations that are explicit in `text`.
Result compile_for_vulkan(std::string_view text, Stage stage, uint32_t spirv_version);

// Validates `text` as an OpenGL driver would. `is_webgl1` adds WebGL 1's restrictions on loops and indexing.
Result validate_for_gl(std::string_view text, Stage stage, bool is_webgl1);

// Returns true if glslang predefines `macro`, as it does for each extension that is available in the version.
bool is_predefined(std::string_view version_line, std::string_view macro);

// Does not initialize glslang.
std::string get_version();

}  // namespace lampc::glslang_api

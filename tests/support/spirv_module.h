#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <doctest/doctest.h>
#include <spirv-tools/libspirv.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv.hpp>

#include "asset/stage.h"
#include "glslang/glslang.h"
#include "ir/function.h"
#include "ir/module.h"
#include "ir/passes/optimizer.h"
#include "ir/validator.h"

// Builds SPIR-V modules for in-process tests.
namespace lampc::test {

// Assembles a compute shader whose entry point consists of `blocks`. Numeric ids keep their values.
inline spirv::Module assemble_module(const std::string& blocks, const std::string& other_functions = "") {
    const std::string text = R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 8 1 1
        %void = OpTypeVoid
        %bool = OpTypeBool
        %int = OpTypeInt 32 1
        %ivec2 = OpTypeVector %int 2
        %true = OpConstantTrue %bool
        %zero = OpConstant %int 0
        %one = OpConstant %int 1
        %two = OpConstant %int 2
        %array = OpTypeArray %ivec2 %two
        %int_pointer = OpTypePointer Function %int
        %ivec2_pointer = OpTypePointer Function %ivec2
        %array_pointer = OpTypePointer Function %array
        %main_type = OpTypeFunction %void
        %int_function_type = OpTypeFunction %int %int
        %main = OpFunction %void None %main_type
    )" + blocks + "\nOpFunctionEnd\n" +
                             other_functions;
    spirv::Words words;
    REQUIRE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_0)
                .Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS));
    return spirv::Module(words);
}

// glslang's unmodified output for `#version 450` followed by `source`. The first line of `source` is line 1.
inline spirv::Module compile_module(const std::string& source, Stage stage = Stage::Compute) {
    const glslang_api::Result result = glslang_api::compile_for_vulkan("#version 450\n#line 1\n" + source, stage, 10);
    INFO((result.messages.empty() ? std::string() : result.messages[0].text));
    REQUIRE(result.succeeded);
    return spirv::Module(result.spirv);
}

inline spirv::Module optimize_with_lines(const spirv::Module& module) {
    return spirv::Module(optimize_module(module, spirv::OptimizationLevel::Full, spirv::LineInfo::Keep));
}

// Empty for a valid module.
inline std::string get_validation_error(const spirv::Module& module) {
    return spirv::find_universal_validation_error(module.assemble()).value_or("");
}

inline size_t count_instructions(const spirv::Module& module, spv::Op op) {
    return std::ranges::count(module.get_instructions(), op, &spirv::Instruction::op);
}

}  // namespace lampc::test

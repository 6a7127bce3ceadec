#pragma once

#include <cstdint>
#include <string_view>

#include <spirv_cross.hpp>
#include <spirv_glsl.hpp>

#include "backend/common/backend.h"
#include "backend/common/stage_plan.h"
#include "source/preprocessor/token.h"

// Code shared by the back ends that print with SPIRV-Cross.
namespace lampc {

// Escapes reserved identifiers, and sets each block's instance name from the stage plan.
void rename_reserved_identifiers(spirv_cross::CompilerGLSL& compiler, const PrintContext& context);

// Compiles the module. Rethrows a SPIRV-Cross exception as a BackendError.
Shader run_spirv_cross(spirv_cross::CompilerGLSL& compiler, const PrintContext& context);

// Returns the token index in the last `#line` directive of `text`, or `no_index`.
TokenIndex find_last_line_token(std::string_view text);

// A unique descriptor set and binding, which identify a resource when its slots are passed to SPIRV-Cross.
struct DescriptorKey {
    uint32_t set;
    uint32_t binding;
};
DescriptorKey assign_descriptor_key(spirv_cross::Compiler& compiler, const ResourcePlan& resource);

}  // namespace lampc

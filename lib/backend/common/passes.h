#pragma once

#include <cstdint>
#include <span>

#include <GLSL.std.450.h>
#include <spirv.hpp>

#include "asset/project.h"
#include "ir/builder.h"
#include "ir/function.h"
#include "ir/module.h"
#include "ir/opcodes.h"

namespace lampc {

// Converts gl_Position from the `source` convention to `target`. A coordinate that `source` leaves unset is unchanged.
void adjust_clip_space(spirv::CopyOnWriteModule& module, ClipSpace source, ClipSpace target);

// Expands the operations in `core` and `extended` into operations that every target supports. Expansions that use a
// constant require 32-bit operands.
void apply_polyfills(spirv::CopyOnWriteModule& module, std::span<const spv::Op> core,
                     std::span<const GLSLstd450> extended);

// Evaluates each 16-bit float operation in `extended` with 32-bit floats.
void promote_float16_operations(spirv::CopyOnWriteModule& module, std::span<const GLSLstd450> extended);

// Converts each 64-bit shift count to 32 bits.
void narrow_shift_counts(spirv::CopyOnWriteModule& module);

// A target's restriction on dynamic indices.
enum class IndexRule : uint8_t {
    // Indices must consist of constants and loop counters. WebGL exempts uniforms in a vertex stage, but browsers do
    // not apply that to members of a uniform struct, and every block is emitted as such a struct.
    WebGl1,
    // FXC cannot store to a vector component or a matrix column through a dynamic index.
    Direct3D,
};

// Replaces each index that `rule` forbids with a chain of selects over all elements.
void lower_dynamic_indices(spirv::CopyOnWriteModule& module, IndexRule rule);

// Declares the capability of each scalar type. A pass needs this after it imports a block or a varying from another
// stage, which may use types that this stage does not.
inline void add_scalar_capabilities(spirv::Module& module) {
    for (const spirv::Instruction& type : module.get_globals()) {
        const bool is_float = type.op == spv::OpTypeFloat;
        const uint32_t width = get_bit_width(type);
        if (width == 8) module.add_capability(spv::CapabilityInt8);
        if (width == 16) module.add_capability(is_float ? spv::CapabilityFloat16 : spv::CapabilityInt16);
        if (width == 64) module.add_capability(is_float ? spv::CapabilityFloat64 : spv::CapabilityInt64);
    }
}

}  // namespace lampc

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <GLSL.std.450.h>
#include <spirv.hpp>

#include "ir/function.h"
#include "ir/module.h"

// Properties of SPIR-V instructions that several passes use.
namespace lampc::spirv {

constexpr bool is_atomic(spv::Op op) {
    return (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT;
}

// Each selection, switch and loop in the source has one merge instruction.
constexpr bool is_merge(spv::Op op) { return op == spv::OpSelectionMerge || op == spv::OpLoopMerge; }

constexpr bool is_depth_comparison(spv::Op op) {
    return op == spv::OpImageSampleDrefImplicitLod || op == spv::OpImageSampleDrefExplicitLod ||
           op == spv::OpImageSampleProjDrefImplicitLod || op == spv::OpImageSampleProjDrefExplicitLod ||
           op == spv::OpImageDrefGather;
}

// The operand index of the optional image operands mask, for an instruction that reads or writes texels.
constexpr std::optional<size_t> find_image_mask_index(spv::Op op) {
    if (op < spv::OpImageSampleImplicitLod || op > spv::OpImageWrite) return std::nullopt;
    return is_depth_comparison(op) || op == spv::OpImageGather || op == spv::OpImageWrite ? 3 : 2;
}

// Whether `instruction` is `modf` or `frexp`, which store a second result through the pointer in operand 3.
inline bool has_output_pointer(const Instruction& instruction) {
    return instruction.op == spv::OpExtInst && instruction.operands.size() == 4 &&
           (instruction[1] == GLSLstd450Modf || instruction[1] == GLSLstd450Frexp);
}

// Whether `type` is a GLSL image, as opposed to a texture or a subpass input.
inline bool is_storage_image(const Instruction& type) {
    return type.op == spv::OpTypeImage && type[5] == 2 && type[1] != spv::DimSubpassData;
}

// Blocks, textures, samplers and images, but not push constants.
constexpr bool is_resource_storage(uint32_t storage) {
    return storage == spv::StorageClassUniform || storage == spv::StorageClassUniformConstant ||
           storage == spv::StorageClassStorageBuffer;
}

// The operands that a result is computed from. Those of an image or a subgroup operation may include a literal.
inline std::span<const Id> get_input_operands(const Instruction& instruction) {
    const std::span<const Id> operands = instruction.operands;
    switch (instruction.op) {
        case spv::OpLoad:
        case spv::OpArrayLength:
        case spv::OpCompositeExtract: return operands.first(1);
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle: return operands.first(2);
        case spv::OpExtInst: return operands.subspan(2);
        default: return operands;
    }
}

// Strips arrays, matrices and vectors from `type`.
inline const Instruction& get_scalar_type(const Module& module, Id type) {
    const Instruction& definition = module[module.strip_array_types(type)];
    return definition.op == spv::OpTypeVector || definition.op == spv::OpTypeMatrix
               ? get_scalar_type(module, definition[0])
               : definition;
}

// Returns 0 unless `scalar` is an integer or a floating-point type.
inline uint32_t get_bit_width(const Instruction& scalar) {
    return scalar.op == spv::OpTypeInt || scalar.op == spv::OpTypeFloat ? scalar[0] : 0;
}

}  // namespace lampc::spirv

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/module.h"

// The size of a module with nested types expanded and calls inlined. Either can double with each line of source, so
// every count saturates at UINT32_MAX.
namespace lampc::spirv {

struct TypeSize {
    uint64_t scalar_count = 1;
    // The nesting depth of structs and arrays.
    uint32_t depth = 0;
};

// Indexed by type id. An array whose length is not a constant counts as one element.
std::vector<TypeSize> measure_types(const Module& module);

struct CodeSize {
    uint64_t instruction_count = 0;
    // Selections, switches and loops.
    uint64_t branch_count = 0;
    // The nesting depth of those constructs.
    uint32_t depth = 0;
};

// The size of the entry point with every call inlined.
CodeSize measure_inlined_code(const Module& module);

// Whether glslang overflowed the 16-bit word count of an instruction. Such `words` cannot be parsed as a Module.
bool has_overlong_instruction(std::span<const uint32_t> words);

}  // namespace lampc::spirv

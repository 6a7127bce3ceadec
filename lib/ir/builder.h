#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <GLSL.std.450.h>
#include <spirv.hpp>

#include "ir/function.h"
#include "ir/module.h"

namespace lampc::spirv {

// Emits instructions into basic blocks, and tracks the type of every value.
class Builder {
public:
    explicit Builder(Module& module) : module(module), types_(module.collect_value_types()) {}

    // Calls `replace` for each instruction of each function. What it emits is inserted before the instruction, which is
    // removed if it returns true. The original functions, and analyses of them, stay valid until `rewrite` returns.
    void rewrite(const std::function<bool(const Instruction&)>& replace);
    // The position in the original code during `rewrite`. The block index is 0 in a signature.
    const Function& get_function() const { return *function_; }
    size_t get_block_index() const { return block_index_; }
    uint32_t get_line() const { return line_; }

    // Outside `rewrite`: appends the following instructions to `block`, with the given `line`.
    void set_insertion_block(BasicBlock& block, uint32_t line = no_line);

    Id emit(spv::Op op, Id type, Words operands);
    void emit(spv::Op op, Words operands);
    Id emit_glsl(GLSLstd450 operation, Id type, Words operands);
    Id emit_extract(Id composite, uint32_t index);
    // Returns a pointer to an element of the pointee. `index` is the id of a value.
    Id emit_access_chain(Id pointer, Id index);
    Id emit_load(Id pointer) { return emit(spv::OpLoad, module.get_pointee_type(get_type(pointer)), {pointer}); }
    // Defines `id`, the result of a replaced instruction, as `value`.
    void set_result_id(Id value, Id id);

    Id get_type(Id value) const { return module.find_global(value) != nullptr ? module[value].type : types_[value]; }
    uint32_t get_component_count(Id type) const { return module[type].op == spv::OpTypeVector ? module[type][1] : 1; }
    // The scalar or vector type with components of type `scalar` and the component count of the type `shape`.
    Id get_type_with_shape(Id shape, Id scalar);
    Id get_float_type() { return module.intern_global(spv::OpTypeFloat, 0, {32}); }
    Id get_bool_type() { return module.intern_global(spv::OpTypeBool, 0, {}); }
    // A constant of the 32-bit scalar or vector type `type`, with `value` in every component.
    Id splat_float(Id type, float value);
    Id splat_int(Id type, uint32_t value);

    Module& module;

private:
    Id splat_constant(Id type, Id scalar);

    std::vector<Id> types_;
    std::vector<Instruction>* output_ = nullptr;
    const Function* function_ = nullptr;
    size_t block_index_ = 0;
    uint32_t line_ = no_line;
};

// Returns GLSLstd450Bad if `instruction` is not from the GLSL.std.450 instruction set.
GLSLstd450 get_glsl_operation(const Module& module, const Instruction& instruction);

}  // namespace lampc::spirv

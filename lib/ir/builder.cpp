#include "ir/builder.h"

#include <utility>

namespace lampc::spirv {

void Builder::rewrite(const std::function<bool(const Instruction&)>& replace) {
    const auto rewrite_list = [&](const std::vector<Instruction>& input, std::vector<Instruction>& output) {
        output_ = &output;
        output.reserve(input.size());
        for (const Instruction& instruction : input) {
            line_ = instruction.line;
            if (!replace(instruction)) output.push_back(instruction);
        }
    };
    std::vector<Function> functions;
    for (const Function& function : module.functions) {
        function_ = &function;
        block_index_ = 0;
        Function& result = functions.emplace_back();
        rewrite_list(function.signature, result.signature);
        for (; block_index_ < function.blocks.size(); ++block_index_) {
            const BasicBlock& block = function.blocks[block_index_];
            rewrite_list(block.instructions, result.blocks.emplace_back(BasicBlock{block.label}).instructions);
        }
    }
    module.functions = std::move(functions);
}

void Builder::set_insertion_block(BasicBlock& block, uint32_t line) {
    output_ = &block.instructions;
    line_ = line;
}

Id Builder::emit(spv::Op op, Id type, Words operands) {
    const Id id = module.allocate_id();
    output_->push_back({op, type, id, std::move(operands), line_});
    types_.resize(module.get_id_bound());
    types_[id] = type;
    return id;
}

void Builder::emit(spv::Op op, Words operands) { output_->push_back({op, 0, 0, std::move(operands), line_}); }

Id Builder::emit_glsl(GLSLstd450 operation, Id type, Words operands) {
    operands.insert(operands.begin(), {module.import_glsl_instruction_set(), operation});
    return emit(spv::OpExtInst, type, std::move(operands));
}

void Builder::set_result_id(Id value, Id id) {
    if (output_->empty() || output_->back().id != value) emit(spv::OpCopyObject, get_type(value), {value});
    output_->back().id = id;
}

Id Builder::get_type_with_shape(Id shape, Id scalar) {
    return get_component_count(shape) == 1
               ? scalar
               : module.intern_global(spv::OpTypeVector, 0, {scalar, get_component_count(shape)});
}

Id Builder::splat_float(Id type, float value) { return splat_constant(type, module.intern_float_constant(value)); }

Id Builder::splat_int(Id type, uint32_t value) {
    return splat_constant(
        type, module.intern_global(spv::OpConstant, get_component_count(type) == 1 ? type : module[type][0], {value}));
}

Id Builder::splat_constant(Id type, Id scalar) {
    return get_component_count(type) == 1
               ? scalar
               : module.intern_global(spv::OpConstantComposite, type, Words(get_component_count(type), scalar));
}

Id Builder::emit_extract(Id composite, uint32_t index) {
    return emit(spv::OpCompositeExtract, get_element_type(module, get_type(composite), index), {composite, index});
}

Id Builder::emit_access_chain(Id pointer, Id index) {
    const uint32_t storage = module[get_type(pointer)][0];
    const Id element_type = get_element_type(module, module.get_pointee_type(get_type(pointer)),
                                             module.get_constant_int(index).value_or(0));
    return emit(spv::OpAccessChain, module.intern_global(spv::OpTypePointer, 0, {storage, element_type}),
                {pointer, index});
}

GLSLstd450 get_glsl_operation(const Module& module, const Instruction& instruction) {
    const bool is_glsl =
        instruction.op == spv::OpExtInst && module.get_instruction_set_name(instruction[0]) == glsl_set_name;
    return is_glsl ? static_cast<GLSLstd450>(instruction[1]) : GLSLstd450Bad;
}

}  // namespace lampc::spirv

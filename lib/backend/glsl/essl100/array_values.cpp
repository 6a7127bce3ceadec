#include <algorithm>
#include <map>
#include <set>

#include "backend/common/backend.h"
#include "backend/glsl/essl100/passes.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Words;

class ArrayValueSplitter {
public:
    explicit ArrayValueSplitter(spirv::Module& module) : module_(module), builder_(module) {
        for (const Instruction& type : module.get_globals()) {
            if (type.op == spv::OpTypeArray ||
                (type.op == spv::OpTypeStruct &&
                 std::ranges::any_of(type.operands, [&](Id member) { return contains_array(member); })))
                types_with_arrays_.insert(type.id);
        }
    }

    void run() {
        builder_.rewrite([this](const Instruction& instruction) { return rewrite_instruction(instruction); });
    }

private:
    bool contains_array(Id type) const { return types_with_arrays_.contains(type); }

    uint32_t get_element_count(Id type) const {
        const Instruction& definition = module_[type];
        if (definition.op == spv::OpTypeStruct) return static_cast<uint32_t>(definition.operands.size());
        constexpr uint32_t max_elements = 4096;
        const Instruction& length = module_[definition[1]];
        if (length.op != spv::OpConstant || length[0] > max_elements)
            throw BackendError("a copy of an array whose length is not a constant or exceeds 4096",
                               builder_.get_line());
        return length[0];
    }

    Id get_element(Id value, uint32_t index) {
        if (const auto split = split_values_.find(value); split != split_values_.end()) return split->second[index];
        const Instruction* constant = module_.find_global(value);
        if (constant != nullptr && constant->op == spv::OpConstantComposite) return (*constant)[index];
        return builder_.emit_extract(value, index);
    }

    // Returns an id that has no instruction and represents `elements`.
    Id create_split_value(Words elements) {
        const Id id = module_.allocate_id();
        split_values_[id] = std::move(elements);
        return id;
    }

    Id emit_load(Id pointer, Id type) {
        if (!contains_array(type)) return builder_.emit_load(pointer);
        Words elements;
        for (uint32_t i = 0; i < get_element_count(type); ++i)
            elements.push_back(emit_load(emit_element_pointer(pointer, i), get_element_type(module_, type, i)));
        return create_split_value(std::move(elements));
    }

    void emit_store(Id pointer, Id type, Id value) {
        if (!contains_array(type)) return builder_.emit(spv::OpStore, {pointer, value});
        for (uint32_t i = 0; i < get_element_count(type); ++i) {
            const Id element = get_element(value, i);
            emit_store(emit_element_pointer(pointer, i), get_element_type(module_, type, i), element);
        }
    }

    Id emit_select(Id condition, Id type, Id true_value, Id false_value) {
        const spv::Op kind = module_[type].op;
        if (kind != spv::OpTypeArray && kind != spv::OpTypeStruct)
            return builder_.emit(spv::OpSelect, type, {condition, true_value, false_value});
        Words elements;
        for (uint32_t i = 0; i < get_element_count(type); ++i) {
            const Id true_element = get_element(true_value, i);
            elements.push_back(
                emit_select(condition, get_element_type(module_, type, i), true_element, get_element(false_value, i)));
        }
        return contains_array(type) ? create_split_value(std::move(elements))
                                    : builder_.emit(spv::OpCompositeConstruct, type, std::move(elements));
    }

    Id emit_element_pointer(Id pointer, uint32_t index) {
        constexpr size_t max_copied_elements = 65536;
        if (++copied_element_count_ > max_copied_elements)
            throw BackendError("array copies of more than 65536 elements in total", builder_.get_line());
        return builder_.emit_access_chain(pointer, module_.intern_int_constant(static_cast<int32_t>(index)));
    }

    void replace_result(const Instruction& instruction, Id value) {
        if (!contains_array(instruction.type)) return builder_.set_result_id(value, instruction.id);
        Words elements;
        for (uint32_t i = 0; i < get_element_count(instruction.type); ++i) elements.push_back(get_element(value, i));
        split_values_[instruction.id] = std::move(elements);
    }

    bool rewrite_instruction(const Instruction& instruction) {
        if (instruction.op == spv::OpStore) {
            const Id type = module_.get_pointee_type(builder_.get_type(instruction[0]));
            if (contains_array(type)) emit_store(instruction[0], type, instruction[1]);
            return contains_array(type);
        }
        if (instruction.op == spv::OpCompositeExtract && contains_array(builder_.get_type(instruction[0]))) {
            Id value = instruction[0];
            for (size_t i = 1; i < instruction.operands.size(); ++i) value = get_element(value, instruction[i]);
            replace_result(instruction, value);
            return true;
        }
        if (instruction.op == spv::OpSelect &&
            (contains_array(instruction.type) || module_[instruction.type].op == spv::OpTypeStruct)) {
            replace_result(instruction, emit_select(instruction[0], instruction.type, instruction[1], instruction[2]));
            return true;
        }
        if (instruction.type == 0 || !contains_array(instruction.type)) return false;
        switch (instruction.op) {
            case spv::OpLoad: replace_result(instruction, emit_load(instruction[0], instruction.type)); break;
            case spv::OpCopyObject: replace_result(instruction, instruction[0]); break;
            case spv::OpCompositeConstruct: split_values_[instruction.id] = instruction.operands; break;
            default: throw BackendError("this operation on an array value", builder_.get_line());
        }
        return true;
    }

    spirv::Module& module_;
    spirv::Builder builder_;
    std::set<Id> types_with_arrays_;
    std::map<Id, Words> split_values_;
    size_t copied_element_count_ = 0;
};

}  // namespace

void split_array_values(spirv::Module& module) {
    ArrayValueSplitter(module).run();
    module.remove_dangling_annotations();
}

}  // namespace lampc

#include <set>

#include "backend/hlsl/passes.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;

class ArrayCopySplitter {
public:
    explicit ArrayCopySplitter(spirv::Module& module) : module_(module), builder_(module) {}

    void run(const std::set<Id>& pointers) {
        builder_.rewrite([&](const Instruction& access) {
            if ((access.op != spv::OpLoad && access.op != spv::OpStore) || !pointers.contains(access[0])) return false;
            if (access.op == spv::OpLoad) {
                builder_.set_result_id(emit_load(access[0]), access.id);
            } else {
                emit_store(access[0], access[1]);
            }
            return true;
        });
    }

private:
    // Returns an empty list if the pointee is not an array.
    spirv::Words emit_element_pointers(Id pointer) {
        const Instruction& type = module_[module_.get_pointee_type(builder_.get_type(pointer))];
        if (type.op != spv::OpTypeArray) return {};
        constexpr size_t max_elements = 16384;
        const Instruction& length = module_[type[1]];
        element_count_ += length[0];
        if (length.op != spv::OpConstant || element_count_ > max_elements)
            throw BackendError("copies of storage block arrays with a non-constant length or over 16384 elements",
                               builder_.get_line());
        spirv::Words pointers(length[0]);
        for (uint32_t i = 0; i < pointers.size(); ++i)
            pointers[i] = builder_.emit_access_chain(pointer, module_.intern_int_constant(static_cast<int32_t>(i)));
        return pointers;
    }

    Id emit_load(Id pointer) {
        spirv::Words elements = emit_element_pointers(pointer);
        if (elements.empty()) return builder_.emit_load(pointer);
        for (Id& element : elements) element = emit_load(element);
        return builder_.emit(spv::OpCompositeConstruct, module_.get_pointee_type(builder_.get_type(pointer)),
                             std::move(elements));
    }

    void emit_store(Id pointer, Id value) {
        const spirv::Words elements = emit_element_pointers(pointer);
        if (elements.empty()) builder_.emit(spv::OpStore, {pointer, value});
        for (uint32_t i = 0; i < elements.size(); ++i) emit_store(elements[i], builder_.emit_extract(value, i));
    }

    spirv::Module& module_;
    spirv::Builder builder_;
    size_t element_count_ = 0;
};

}  // namespace

void split_storage_arrays(spirv::CopyOnWriteModule& module, const StagePlan& plan) {
    std::set<Id> storage_pointers;
    for (const ResourcePlan& resource : plan.resources) {
        if (resource.kind == ResourceKind::StorageBlock) storage_pointers.insert(resource.variable);
    }
    std::set<Id> array_pointers;
    for (const Instruction& chain : module->get_instructions()) {
        if (!is_access_chain(chain) || !storage_pointers.contains(chain[0])) continue;
        storage_pointers.insert(chain.id);
        if ((*module)[module->get_pointee_type(chain.type)].op == spv::OpTypeArray) array_pointers.insert(chain.id);
    }
    if (!array_pointers.empty()) ArrayCopySplitter(module.get_mutable()).run(array_pointers);
}

}  // namespace lampc

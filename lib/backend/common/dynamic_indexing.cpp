#include <algorithm>

#include "backend/common/backend.h"
#include "backend/common/passes.h"
#include "ir/analysis/control_flow.h"
#include "ir/analysis/def_use.h"

namespace lampc {
namespace {

using spirv::AccessPath;
using spirv::Id;
using spirv::Instruction;
using spirv::Words;

bool is_register_storage(uint32_t storage) {
    return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
           storage == spv::StorageClassOutput;
}

class IndexRewriter {
public:
    IndexRewriter(spirv::Module& module, IndexRule rule)
        : module_(module), builder_(module), def_use_(module), rule_(rule) {}

    void run() {
        builder_.rewrite([this](const Instruction& instruction) {
            if (instruction.op == spv::OpFunction && rule_ == IndexRule::WebGl1)
                constructs_.emplace(graph_.emplace(builder_.get_function()));
            return rewrite_instruction(instruction);
        });
    }

private:
    // After make_loops_counted, the first instruction of each continue target loads the loop's counter.
    bool is_loop_counter(Id variable) const {
        const spirv::Construct* construct =
            constructs_ ? constructs_->find_innermost(builder_.get_block_index()) : nullptr;
        for (; construct != nullptr; construct = construct->parent) {
            if (construct->kind != spirv::Construct::Kind::Loop) continue;
            const Instruction& load = graph_->get_block(construct->continue_target).instructions[0];
            if (load.op == spv::OpLoad && load[0] == variable) return true;
        }
        return false;
    }

    bool is_constant_index(Id id, int depth = 0) const {
        constexpr int max_depth = 8;
        const Instruction* definition = def_use_.find_local_definition(id);
        if (definition == nullptr) return module_[id].op != spv::OpUndef;
        if (definition->op == spv::OpLoad) return is_loop_counter((*definition)[0]);
        const bool is_arithmetic = definition->op == spv::OpIAdd || definition->op == spv::OpISub ||
                                   definition->op == spv::OpIMul || definition->op == spv::OpSDiv ||
                                   definition->op == spv::OpSNegate || definition->op == spv::OpCopyObject;
        return is_arithmetic && depth < max_depth && std::ranges::all_of(definition->operands, [&](Id operand) {
                   return is_constant_index(operand, depth + 1);
               });
    }

    // A copy has a single use, so SPIRV-Cross prints it inline instead of through a temporary.
    Id clone_index(Id id) {
        const Instruction* definition = def_use_.find_local_definition(id);
        if (definition == nullptr) return id;
        if (definition->op == spv::OpCopyObject) return clone_index((*definition)[0]);
        Words operands = definition->operands;
        for (Id& operand : operands) {
            if (definition->op != spv::OpLoad) operand = clone_index(operand);
        }
        return builder_.emit(definition->op, definition->type, std::move(operands));
    }

    // Returns the position of the first unsupported index in `path`, and the length of the composite that it indexes.
    std::optional<std::pair<size_t, uint32_t>> find_dynamic_index(const AccessPath& path) const {
        Id type = module_.get_pointee_type(builder_.get_type(path.root));
        for (size_t i = 0; i < path.indices.size(); ++i) {
            const bool is_array = module_[type].op == spv::OpTypeArray;
            if (!is_constant_index(path.indices[i]) && (rule_ != IndexRule::Direct3D || !is_array)) {
                const uint32_t length = module_[type][1];
                return std::pair(i, is_array ? module_.get_constant_int(length).value_or(UINT32_MAX) : length);
            }
            type = get_element_type(module_, type, module_.get_constant_int(path.indices[i]).value_or(0));
        }
        return std::nullopt;
    }

    Id emit_pointer(const AccessPath& path) {
        Id pointer = path.root;
        for (const Id index : path.indices)
            pointer = builder_.emit_access_chain(pointer, is_constant_index(index) ? clone_index(index) : index);
        return pointer;
    }

    Id emit_index_test(Id index, uint32_t value) {
        constexpr size_t max_comparisons = 8192;
        if (++comparison_count_ > max_comparisons)
            throw BackendError(
                "dynamic indices that need more than 8192 comparisons; index with constants and loop counters",
                builder_.get_line());
        return builder_.emit(spv::OpIEqual, builder_.get_bool_type(),
                             {index, module_.intern_global(spv::OpConstant, builder_.get_type(index), {value})});
    }

    AccessPath replace_index(AccessPath path, size_t position, uint32_t index) {
        path.indices[position] = module_.intern_int_constant(static_cast<int32_t>(index));
        return path;
    }

    AccessPath append_member(AccessPath path, uint32_t member) {
        path.indices.push_back(module_.intern_int_constant(static_cast<int32_t>(member)));
        return path;
    }

    Id emit_load(const AccessPath& path, Id type) {
        const auto dynamic_index = find_dynamic_index(path);
        if (!dynamic_index) return builder_.emit_load(emit_pointer(path));
        if (module_[type].op == spv::OpTypeStruct) {
            Words members = module_[type].operands;
            for (uint32_t i = 0; i < members.size(); ++i) members[i] = emit_load(append_member(path, i), members[i]);
            return builder_.emit(spv::OpCompositeConstruct, type, std::move(members));
        }
        const auto [position, count] = *dynamic_index;
        Id value = emit_load(replace_index(path, position, 0), type);
        for (uint32_t i = 1; i < count; ++i) {
            const Id is_selected = emit_index_test(path.indices[position], i);
            const Id element = emit_load(replace_index(path, position, i), type);
            value = builder_.emit(spv::OpSelect, type, {is_selected, element, value});
        }
        return value;
    }

    // A `condition` of 0 makes the store unconditional.
    void emit_store(const AccessPath& path, Id value, Id condition) {
        const Id type = builder_.get_type(value);
        if (const auto dynamic_index = find_dynamic_index(path)) {
            const auto [position, count] = *dynamic_index;
            for (uint32_t i = 0; i < count; ++i) {
                Id is_selected = emit_index_test(path.indices[position], i);
                if (condition != 0)
                    is_selected = builder_.emit(spv::OpLogicalAnd, builder_.get_bool_type(), {condition, is_selected});
                emit_store(replace_index(path, position, i), value, is_selected);
            }
        } else if (condition != 0 && module_[type].op == spv::OpTypeStruct) {
            for (uint32_t i = 0; i < module_[type].operands.size(); ++i) {
                const Id member = builder_.emit_extract(value, i);
                emit_store(append_member(path, i), member, condition);
            }
        } else {
            if (condition != 0)
                value = builder_.emit(spv::OpSelect, type, {condition, value, builder_.emit_load(emit_pointer(path))});
            builder_.emit(spv::OpStore, {emit_pointer(path), value});
        }
    }

    Id emit_component_select(const Instruction& extraction) {
        const Id vector = extraction[0];
        if (is_constant_index(extraction[1]))
            return builder_.emit(extraction.op, extraction.type, {vector, clone_index(extraction[1])});
        Id value = builder_.emit_extract(vector, 0);
        for (uint32_t i = 1; i < builder_.get_component_count(builder_.get_type(vector)); ++i) {
            value = builder_.emit(spv::OpSelect, extraction.type,
                                  {emit_index_test(extraction[1], i), builder_.emit_extract(vector, i), value});
        }
        return value;
    }

    bool rewrite_instruction(const Instruction& instruction) {
        if (rule_ == IndexRule::Direct3D) {
            const bool is_unsupported = instruction.op == spv::OpStore &&
                                        is_register_storage(module_[builder_.get_type(instruction[0])][0]) &&
                                        find_dynamic_index(def_use_.get_access_path(instruction[0]));
            if (is_unsupported) emit_store(def_use_.get_access_path(instruction[0]), instruction[1], 0);
            return is_unsupported;
        }
        if (instruction.op == spv::OpVectorExtractDynamic) {
            builder_.set_result_id(emit_component_select(instruction), instruction.id);
            return true;
        }
        if (instruction.op != spv::OpLoad && instruction.op != spv::OpStore) return false;
        const AccessPath path = def_use_.get_access_path(instruction[0]);
        if (std::ranges::all_of(path.indices,
                                [&](Id index) { return def_use_.find_local_definition(index) == nullptr; }))
            return false;
        if (instruction.op == spv::OpStore) {
            emit_store(path, instruction[1], 0);
        } else {
            builder_.set_result_id(emit_load(path, instruction.type), instruction.id);
        }
        return true;
    }

    spirv::Module& module_;
    spirv::Builder builder_;
    spirv::DefUse def_use_;
    IndexRule rule_;
    // Of the current function, and only for IndexRule::WebGl1.
    std::optional<spirv::ControlFlowGraph> graph_;
    std::optional<spirv::ConstructTree> constructs_;
    size_t comparison_count_ = 0;
};

}  // namespace

void lower_dynamic_indices(spirv::CopyOnWriteModule& module, IndexRule rule) {
    const auto may_be_unsupported = [&](const Instruction& instruction) {
        if (!is_access_chain(instruction))
            return instruction.op == spv::OpVectorExtractDynamic && rule != IndexRule::Direct3D;
        return (rule != IndexRule::Direct3D || is_register_storage((*module)[instruction.type][0])) &&
               std::any_of(instruction.operands.begin() + 1, instruction.operands.end(),
                           [&](Id index) { return module->find_global(index) == nullptr; });
    };
    if (std::ranges::any_of(module->get_instructions(), may_be_unsupported))
        IndexRewriter(module.get_mutable(), rule).run();
}

}  // namespace lampc

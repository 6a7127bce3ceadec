#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "ir/function.h"
#include "ir/module.h"

namespace lampc::spirv {

// A variable or a parameter, and the indices of all access chains from it to a pointer.
struct AccessPath {
    Id root;
    Words indices;
};

// Maps each id to its definition and its users. It is valid until the module's functions change; globals may be added.
// A label has no definition here: see ControlFlowGraph.
class DefUse {
public:
    explicit DefUse(const Module& module);

    const Module& module;

    // Returns null unless `id` is defined in a function or is a function.
    const Instruction* find_local_definition(Id id) const { return id < locals_.size() ? locals_[id] : nullptr; }
    const Instruction* find_definition(Id id) const {
        const Instruction* local = find_local_definition(id);
        return local != nullptr ? local : module.find_global(id);
    }
    const Instruction& operator[](Id id) const { return *find_definition(id); }
    const Function& get_function(Id id) const { return *functions_.at(id); }

    // The instructions in functions that have `id` as an operand, once each and in layout order. The first call builds
    // the index, so it is not thread-safe.
    std::span<const Instruction* const> get_users(Id id) const;

    // The variable or the parameter that `pointer` points into.
    Id get_root(Id pointer) const;
    AccessPath get_access_path(Id pointer) const;

private:
    std::vector<const Instruction*> locals_;
    std::unordered_map<Id, const Function*> functions_;
    mutable std::vector<std::vector<const Instruction*>> users_;
};

// Whether operand `index` of an instruction in a function is an id, as opposed to a literal.
bool is_id_operand(const Instruction& instruction, size_t index);

}  // namespace lampc::spirv

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "backend/wgsl/module_index.h"
#include "backend/wgsl/structurizer.h"

namespace lampc::wgsl {

// How a value, a local variable or a parameter is used in the statement tree, which determines how it is emitted.
struct Usage {
    // A use of an access chain counts as a use of its base and of its indices.
    uint32_t read_count = 0;
    uint32_t write_count = 0;
    // A use is in a different instruction sequence than the definition or the first store.
    bool is_used_later = false;
    // A use is outside the scope of the definition, or precedes the first store to the whole variable.
    bool escapes = false;
    // The outermost loop that contains the last use but not the definition, or null.
    const Statement* only_in_loop = nullptr;

    // The variable is assigned once, so it can be a `let`.
    bool is_alias() const { return write_count == 1 && !escapes; }
};

// The statement trees, usages and side effects of the functions that are reachable from the entry point.
class UsageAnalysis {
public:
    explicit UsageAnalysis(const ModuleIndex& index);

    const Usage& operator[](Id id) const { return usages_[id]; }
    const StatementList& get_body(Id function) const { return bodies_.at(function); }
    // Callers precede their callees.
    const std::vector<Id>& get_functions() const { return functions_; }
    // glslang passes every argument by pointer. Returns true if no caller loads the argument after the call.
    bool is_by_value(Id parameter) const { return !by_reference_.contains(parameter); }
    // Whether `instruction` writes memory, is a barrier or discards, directly or in a callee.
    bool has_side_effects(const Instruction& instruction) const;
    bool is_used_outside_entry(Id global) const { return used_outside_entry_.contains(global); }

private:
    class FunctionScanner;
    void visit_function(Id function, size_t depth);

    const ModuleIndex& index_;
    std::vector<Usage> usages_;
    std::vector<Id> functions_;
    std::map<Id, StatementList> bodies_;
    std::set<Id> by_reference_;
    std::set<Id> side_effect_functions_;
    std::set<Id> used_outside_entry_;
};

}  // namespace lampc::wgsl

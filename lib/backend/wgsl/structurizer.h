#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "backend/wgsl/module_index.h"

namespace lampc::wgsl {

struct Statement;
using StatementList = std::vector<Statement>;

// A node of the statement tree that is built from a function's basic blocks.
struct Statement {
    enum class Kind : uint8_t {
        // Instructions without control flow.
        Sequence,
        // `bodies` are the then and else branches.
        If,
        // `value && right` or `value || right`. The single body computes `right`.
        ShortCircuit,
        // `bodies` are the loop body and the continuing block.
        Loop,
        // One body per case.
        Switch,
        // Breaks out of the loop unless `value` equals `continue_value`.
        LoopTest,
        Break,
        Continue,
        // A return, a discard or OpUnreachable.
        Exit,
    };

    Kind kind;
    // The terminator of the statement's basic block. Null for Loop, Break and Continue.
    const Instruction* terminator = nullptr;
    std::span<const Instruction> instructions;
    Id value = 0;
    std::vector<StatementList> bodies;
    // The selector values of each case. nullopt is `default`.
    std::vector<std::vector<std::optional<uint32_t>>> case_values;
    Id right = 0;
    Id result = 0;
    // For a short circuit, true is `&&` and false is `||`.
    bool continue_value = true;
};

// WGSL has no fallthrough, so each case receives a copy of the cases that it falls into.
StatementList structurize_function(const ModuleIndex& index, Id function);

// Whether control can reach the end of `statements`, according to WGSL's behavior analysis.
bool can_complete(const StatementList& statements);
// naga requires a return after a final loop, even if the loop has no break.
bool ends_in_loop(const StatementList& statements);

}  // namespace lampc::wgsl

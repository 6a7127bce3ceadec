#include "backend/wgsl/structurizer.h"

#include <set>

#include <fmt/format.h>

#include "ir/analysis/control_flow.h"
#include "support/limits.h"

namespace lampc::wgsl {
namespace {

using Kind = Statement::Kind;

// Whether one of `statements` breaks out of the innermost enclosing loop or switch.
bool has_break(const StatementList& statements) {
    return std::ranges::any_of(statements, [](const Statement& statement) {
        return statement.kind == Kind::Break || statement.kind == Kind::LoopTest ||
               (statement.kind == Kind::If && std::ranges::any_of(statement.bodies, has_break));
    });
}

bool has_exit(const StatementList& statements) {
    return std::ranges::any_of(statements, [](const Statement& statement) {
        return (statement.kind == Kind::Exit && statement.terminator->op != spv::OpUnreachable) ||
               std::ranges::any_of(statement.bodies, has_exit);
    });
}

bool can_complete(const Statement& statement) {
    const auto can_body_complete = [](const StatementList& body) { return wgsl::can_complete(body); };
    switch (statement.kind) {
        case Kind::If: return std::ranges::any_of(statement.bodies, can_body_complete);
        case Kind::Loop: return std::ranges::any_of(statement.bodies, has_break);
        case Kind::Switch:
            return std::ranges::any_of(statement.bodies, has_break) ||
                   std::ranges::any_of(statement.bodies, can_body_complete);
        case Kind::Exit:
            return statement.terminator->op == spv::OpUnreachable || statement.terminator->op == spv::OpKill ||
                   statement.terminator->op == spv::OpTerminateInvocation;
        default: return statement.kind != Kind::Break && statement.kind != Kind::Continue;
    }
}

class Structurizer {
public:
    Structurizer(const ModuleIndex& index, Id function) : index_(index), graph_(index.get_function(function)) {}

    StatementList structurize() { return build_statements(graph_.function.blocks[0].label, {}); }

private:
    // The labels at which a branch ends the statement list, is a `break` or is a `continue`.
    struct BranchTargets {
        Id end_label = 0;
        Id break_label = 0;
        Id continue_label = 0;
        size_t depth = 0;

        BranchTargets make_nested(Id new_end_label) const {
            return {new_end_label, break_label, continue_label, depth + 1};
        }
    };

    // `is_header` is true if `label` is the header of the loop whose body is being built.
    StatementList build_statements(Id label, BranchTargets targets, bool is_header = false) {
        StatementList statements;
        for (; label != 0 && (is_header || label != targets.end_label); is_header = false) {
            const spirv::BasicBlock& block = graph_.get_block(label);
            if (label == targets.break_label || (label == targets.continue_label && !is_header)) {
                statements.push_back({label == targets.break_label ? Kind::Break : Kind::Continue});
                break;
            }
            check_limits(targets.depth, block.get_terminator().line);
            label = add_block(block, targets, is_header, statements);
            if (!statements.empty() && !can_complete(statements.back())) break;
        }
        return statements;
    }

    void check_limits(size_t depth, uint32_t line) {
        if (depth > limits::wgsl_nesting)
            throw BackendError(
                fmt::format("statements nested more than {} levels deep, where each 'else if' adds a level",
                            limits::wgsl_nesting),
                line);
        if (++visit_count_ > graph_.function.blocks.size() * limits::wgsl_copies)
            throw BackendError(
                fmt::format(
                    "switch fallthrough that needs the function to grow more than {} times by duplicating cases",
                    limits::wgsl_copies),
                line);
    }

    // Returns the label of the next block, or 0.
    Id add_block(const spirv::BasicBlock& block, const BranchTargets& targets, bool is_header,
                 StatementList& statements) {
        const Instruction& terminator = block.get_terminator();
        const Instruction* merge = block.find_merge();
        if (block.is_loop_header() && !is_header) {
            statements.push_back(build_loop(block.label, *merge, targets));
            return (*merge)[0];
        }
        std::span<const Instruction> body = block.get_body();
        if (!body.empty() && short_circuits_.contains(body.front().id)) body = body.subspan(1);
        if (!body.empty()) statements.push_back({Kind::Sequence, &terminator, body});
        if (terminator.op == spv::OpBranch) return terminator[0];
        if (terminator.op != spv::OpBranchConditional && terminator.op != spv::OpSwitch) {
            statements.push_back({Kind::Exit, &terminator});
            return 0;
        }
        if (merge != nullptr && merge->op == spv::OpSelectionMerge) {
            statements.push_back(terminator.op == spv::OpSwitch ? build_switch(terminator, (*merge)[0], targets)
                                                                : build_branch(terminator, (*merge)[0], targets));
            return (*merge)[0];
        }
        if (terminator[1] != targets.break_label && terminator[2] != targets.break_label)
            throw BackendError("a conditional branch that is neither a selection nor a loop exit", terminator.line);
        statements.push_back({.kind = Kind::LoopTest,
                              .terminator = &terminator,
                              .value = terminator[0],
                              .continue_value = terminator[2] == targets.break_label});
        return terminator[2] == targets.break_label ? terminator[1] : terminator[2];
    }

    Statement build_loop(Id header, const Instruction& merge, const BranchTargets& targets) {
        Statement statement{Kind::Loop};
        statement.bodies.push_back(build_statements(header, {merge[1], merge[0], merge[1], targets.depth + 1}, true));
        statement.bodies.push_back(merge[1] == header
                                       ? StatementList()
                                       : build_statements(merge[1], {header, merge[0], 0, targets.depth + 1}));
        if (!can_complete(statement) && !has_exit(statement.bodies[0]))
            throw BackendError("an infinite loop with no break, return or discard", merge.line);
        return statement;
    }

    Statement build_branch(const Instruction& terminator, Id merge, const BranchTargets& targets) {
        const Instruction& phi = graph_.get_block(merge).instructions.front();
        if (phi.op == spv::OpPhi && phi.operands.size() == 4 && terminator[2] == merge) {
            // glslang branches on the negated left operand of `||`.
            const bool is_and = phi[0] == terminator[0];
            if (is_and || (index_[terminator[0]].op == spv::OpLogicalNot && index_[terminator[0]][0] == phi[0])) {
                short_circuits_.insert(phi.id);
                return {.kind = Kind::ShortCircuit,
                        .terminator = &terminator,
                        .value = phi[0],
                        .bodies = {build_statements(terminator[1], targets.make_nested(merge))},
                        .right = phi[2],
                        .result = phi.id,
                        .continue_value = is_and};
            }
        }
        Statement statement{.kind = Kind::If, .terminator = &terminator, .value = terminator[0]};
        for (const Id target : {terminator[1], terminator[2]})
            statement.bodies.push_back(build_statements(target, targets.make_nested(merge)));
        return statement;
    }

    Statement build_switch(const Instruction& terminator, Id merge, const BranchTargets& targets) {
        std::vector<std::pair<std::optional<uint32_t>, Id>> cases;
        for (size_t i = 2; i + 1 < terminator.operands.size(); i += 2)
            cases.emplace_back(terminator[i], terminator[i + 1]);
        cases.emplace_back(std::nullopt, terminator[1]);
        Statement statement{.kind = Kind::Switch, .terminator = &terminator, .value = terminator[0]};
        std::map<Id, size_t> case_indices;
        for (const auto& [value, target] : cases) {
            const auto [entry, is_new] = case_indices.try_emplace(target, statement.bodies.size());
            if (is_new) {
                StatementList& body = statement.bodies.emplace_back(
                    build_statements(target, {0, merge, targets.continue_label, targets.depth + 2}));
                if (!body.empty() && body.back().kind == Kind::Break) body.pop_back();
                statement.case_values.emplace_back();
            }
            statement.case_values[entry->second].push_back(value);
        }
        return statement;
    }

    const ModuleIndex& index_;
    spirv::ControlFlowGraph graph_;
    // The results of the OpPhi instructions that a ShortCircuit statement replaces.
    std::set<Id> short_circuits_;
    size_t visit_count_ = 0;
};

}  // namespace

StatementList structurize_function(const ModuleIndex& index, Id function) {
    return Structurizer(index, function).structurize();
}

bool can_complete(const StatementList& statements) { return statements.empty() || can_complete(statements.back()); }

bool ends_in_loop(const StatementList& statements) {
    return !statements.empty() &&
           (statements.back().kind == Kind::Loop || std::ranges::any_of(statements.back().bodies, ends_in_loop));
}

}  // namespace lampc::wgsl

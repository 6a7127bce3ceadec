#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "backend/glsl/essl100/passes.h"
#include "ir/builder.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::BasicBlock;
using spirv::Id;
using spirv::Instruction;

// The iteration limit of a loop whose bound is not a constant.
constexpr int32_t max_loop_iterations = 32767;

// An int variable that is a constant on loop entry, and that only the continue construct changes, by a constant.
struct InductionVariable {
    Id variable = 0;
    int32_t start = 0;
    int32_t step = 1;
};

bool uses_pointer(const Instruction& instruction, Id variable) {
    return contains(get_pointer_operands(instruction), variable);
}

// Counts the instructions in `blocks` that use `variable` and whose opcode is not `ignored_op`.
size_t count_uses(std::span<const BasicBlock> blocks, Id variable, spv::Op ignored_op) {
    size_t count = 0;
    for (const BasicBlock& block : blocks) {
        for (const Instruction& instruction : block.instructions)
            count += instruction.op != ignored_op && uses_pointer(instruction, variable) ? 1 : 0;
    }
    return count;
}

// glslang lays a loop out as header, condition and body, continue construct, merge block. No SSA value is live from
// one of these to the next, so they can be reordered. Each loop becomes
//
//     for (int n = start; n < bound; n += step) { if (n != start) { old continue } old condition; old body }
//
// where `n` replaces the loop's induction variable if it has one. Parts that become redundant are omitted.
class LoopRewriter {
public:
    LoopRewriter(spirv::Builder& builder, spirv::Function& function, size_t header)
        : builder_(builder),
          module_(builder.module),
          blocks_(function.blocks),
          loop_merge_(*blocks_[header].find_merge()),
          int_type_(module_.intern_global(spv::OpTypeInt, 0, {32, 1})),
          bool_type_(builder.get_bool_type()),
          header_(header),
          continue_(static_cast<size_t>(function.find_block(loop_merge_[1]) - blocks_.begin())),
          end_(continue_ + 1) {
        while (!has_back_edge(blocks_[end_ - 1])) ++end_;
    }

    void run() {
        const std::optional<InductionVariable> induction = find_induction_variable();
        counter_ = induction.value_or(InductionVariable{});
        const bool is_loop_local = induction && !is_read_outside(induction->variable);
        const Id old_variable = std::exchange(counter_.variable, add_counter(induction));
        // The old continue construct can be omitted only if it contains nothing but the increment (load, add, store).
        // Only then may the loop exit before running it.
        const BasicBlock& continue_block = blocks_[continue_];
        const bool is_trivial_step = end_ == continue_ + 1 && continue_block.get_terminator().op == spv::OpBranch &&
                                     continue_block.get_body().size() == (is_loop_local ? 3 : 0);
        const std::optional<Instruction> constant_test =
            is_loop_local && is_trivial_step ? extract_constant_test(old_variable) : std::nullopt;
        for (BasicBlock& block : get_blocks(header_ + 1, continue_)) {
            for (Instruction& load : block.instructions) {
                if (load.op == spv::OpLoad && load[0] == old_variable) load.operands[0] = counter_.variable;
            }
        }

        std::vector<BasicBlock> prologue =
            emit_condition(constant_test, get_blocks(continue_, is_trivial_step ? continue_ : end_));
        blocks_[header_].get_terminator().operands = {prologue.front().label};
        blocks_[continue_] = emit_increment();
        blocks_.erase(get_iterator(continue_ + 1), get_iterator(end_));
        blocks_.insert(get_iterator(header_ + 1), std::move_iterator(prologue.begin()),
                       std::move_iterator(prologue.end()));
    }

private:
    std::span<BasicBlock> get_blocks(size_t begin, size_t end) const {
        return std::span(blocks_).subspan(begin, end - begin);
    }
    std::vector<BasicBlock>::iterator get_iterator(size_t index) const {
        return blocks_.begin() + static_cast<std::ptrdiff_t>(index);
    }

    bool has_back_edge(const BasicBlock& block) const {
        const Instruction& branch = block.get_terminator();
        const Id header = blocks_[header_].label;
        if (branch.op == spv::OpBranch) return branch[0] == header;
        return branch.op == spv::OpBranchConditional && (branch[1] == header || branch[2] == header);
    }

    // Returns nullopt unless `id` is an int constant whose magnitude is at most `max_loop_iterations`.
    std::optional<int32_t> find_small_constant(Id id) const {
        const Instruction* constant = module_.find_global(id);
        if (constant == nullptr || constant->op != spv::OpConstant || constant->type != int_type_) return std::nullopt;
        const auto value = static_cast<int32_t>((*constant)[0]);
        return std::abs(int64_t{value}) <= max_loop_iterations ? std::optional(value) : std::nullopt;
    }

    std::optional<int32_t> find_initial_value(Id variable) const {
        const std::vector<Instruction>& preheader = blocks_[header_ - 1].instructions;
        const auto write = std::find_if(preheader.rbegin(), preheader.rend(), [&](const Instruction& instruction) {
            return instruction.op != spv::OpLoad && uses_pointer(instruction, variable);
        });
        return write != preheader.rend() && write->op == spv::OpStore ? find_small_constant((*write)[1]) : std::nullopt;
    }

    // Matches a load, an addition or subtraction of a constant, and a store in the continue target.
    std::optional<InductionVariable> find_induction_variable() const {
        const std::span<const Instruction> code = blocks_[continue_].get_body();
        for (size_t i = 0; i + 2 < code.size(); ++i) {
            const Instruction& load = code[i];
            const Instruction& update = code[i + 1];
            const Instruction& store = code[i + 2];
            if (load.op != spv::OpLoad || (update.op != spv::OpIAdd && update.op != spv::OpISub) ||
                update[0] != load.id || store.op != spv::OpStore || store.operands != spirv::Words{load[0], update.id})
                continue;
            const Id variable = load[0];
            const int32_t increment = find_small_constant(update[1]).value_or(0);
            const std::optional<int32_t> start = find_initial_value(variable);
            const bool is_local = std::ranges::any_of(blocks_[0].instructions, [&](const Instruction& instruction) {
                return instruction.id == variable && instruction.op == spv::OpVariable;
            });
            if (is_local && start && increment != 0 &&
                count_uses(get_blocks(header_ + 1, end_), variable, spv::OpLoad) == 1)
                return InductionVariable{variable, *start, update.op == spv::OpIAdd ? increment : -increment};
        }
        return std::nullopt;
    }

    bool is_read_outside(Id variable) const {
        return count_uses(get_blocks(0, header_), variable, spv::OpStore) != 0 ||
               count_uses(get_blocks(end_, blocks_.size()), variable, spv::OpStore) != 0;
    }

    Id add_counter(const std::optional<InductionVariable>& induction) {
        const Id variable = module_.allocate_id();
        const Id pointer_type = module_.intern_global(spv::OpTypePointer, 0, {spv::StorageClassFunction, int_type_});
        std::vector<Instruction>& entry = blocks_[0].instructions;
        entry.insert(entry.begin(), {spv::OpVariable, pointer_type, variable, {spv::StorageClassFunction}});
        module_.set_name(variable, induction ? module_.get_name(induction->variable) : "round");
        std::vector<Instruction>& preheader = blocks_[header_ - 1].instructions;
        preheader.insert(
            preheader.end() - 1,
            {spv::OpStore, 0, 0, {variable, module_.intern_int_constant(counter_.start)}, loop_merge_.line});
        return variable;
    }

    // If the loop condition only compares `variable` with a constant, removes the comparison and returns it.
    std::optional<Instruction> extract_constant_test(Id variable) {
        std::vector<Instruction>& code = blocks_[header_ + 1].instructions;
        if (code.size() != 3 || header_ + 2 >= continue_) return std::nullopt;
        const Instruction& load = code[0];
        Instruction test = code[1];
        const Instruction& branch = code[2];
        const bool is_comparison = test.op == spv::OpINotEqual || test.op == spv::OpSLessThan ||
                                   test.op == spv::OpSLessThanEqual || test.op == spv::OpSGreaterThan ||
                                   test.op == spv::OpSGreaterThanEqual;
        if (load.op != spv::OpLoad || load[0] != variable || !is_comparison || test[0] != load.id ||
            module_.find_global(test[1]) == nullptr || branch.op != spv::OpBranchConditional || branch[0] != test.id ||
            branch[2] != loop_merge_[0])
            return std::nullopt;
        code = {{.op = spv::OpBranch, .operands = {branch[1]}, .line = loop_merge_.line}};
        return test;
    }

    Id emit_counter_comparison(spv::Op op, Id bound) {
        return builder_.emit(op, bool_type_, {builder_.emit(spv::OpLoad, int_type_, {counter_.variable}), bound});
    }

    void append_block(std::vector<BasicBlock>& blocks, Id label) {
        builder_.set_insertion_block(blocks.emplace_back(BasicBlock{label}), loop_merge_.line);
    }

    // Returns the blocks between the header and the old body. Moves from `old_continue`, which may be empty.
    std::vector<BasicBlock> emit_condition(const std::optional<Instruction>& constant_test,
                                           std::span<BasicBlock> old_continue) {
        const Id body = blocks_[header_ + 1].label;
        std::vector<BasicBlock> result;
        append_block(result, module_.allocate_id());
        const int32_t limit = counter_.start + max_loop_iterations * counter_.step;
        const Id condition = constant_test
                                 ? emit_counter_comparison(constant_test->op, (*constant_test)[1])
                                 : emit_counter_comparison(counter_.step > 0 ? spv::OpSLessThan : spv::OpSGreaterThan,
                                                           module_.intern_int_constant(limit));
        const Id successor = old_continue.empty() ? body : module_.allocate_id();
        builder_.emit(spv::OpBranchConditional, {condition, successor, loop_merge_[0]});
        if (old_continue.empty()) return result;

        const Id step_label = module_.allocate_id();
        append_block(result, successor);
        const Id is_later_iteration =
            emit_counter_comparison(spv::OpINotEqual, module_.intern_int_constant(counter_.start));
        builder_.emit(spv::OpSelectionMerge, {body, spv::SelectionControlMaskNone});
        builder_.emit(spv::OpBranchConditional, {is_later_iteration, step_label, body});

        const Id old_label = std::exchange(old_continue.front().label, step_label);
        for (BasicBlock& block : old_continue) {
            for (Instruction& phi : block.instructions) {
                if (phi.op == spv::OpPhi) std::ranges::replace(phi.operands, old_label, step_label);
            }
            result.push_back(std::move(block));
        }
        // The condition of a do-while loop becomes a conditional break, which needs its own fall-through block.
        const Id exit_label = module_.allocate_id();
        std::ranges::replace(result.back().get_terminator().operands, blocks_[header_].label, exit_label);
        append_block(result, exit_label);
        builder_.emit(spv::OpBranch, {body});
        return result;
    }

    BasicBlock emit_increment() {
        BasicBlock block{loop_merge_[1]};
        builder_.set_insertion_block(block, loop_merge_.line);
        const Id value = builder_.emit(spv::OpLoad, int_type_, {counter_.variable});
        const Id next_value = builder_.emit(counter_.step > 0 ? spv::OpIAdd : spv::OpISub, int_type_,
                                            {value, module_.intern_int_constant(std::abs(counter_.step))});
        builder_.emit(spv::OpStore, {counter_.variable, next_value});
        builder_.emit(spv::OpBranch, {blocks_[header_].label});
        return block;
    }

    spirv::Builder& builder_;
    spirv::Module& module_;
    std::vector<BasicBlock>& blocks_;
    Instruction loop_merge_;
    Id int_type_;
    Id bool_type_;
    // Indices in `blocks_`: the header, the continue target, and the first block after the continue construct.
    size_t header_;
    size_t continue_;
    size_t end_;
    InductionVariable counter_;
};

}  // namespace

void make_loops_counted(spirv::Module& module) {
    spirv::Builder builder(module);
    for (spirv::Function& function : module.functions) {
        for (size_t i = 0; i < function.blocks.size(); ++i) {
            if (function.blocks[i].is_loop_header()) LoopRewriter(builder, function, i).run();
        }
    }
    module.remove_dangling_annotations();
}

}  // namespace lampc

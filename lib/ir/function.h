#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <spirv.hpp>

namespace lampc::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

constexpr uint32_t no_line = UINT32_MAX;

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id id = 0;
    Words operands;
    // From the preceding OpLine. After the front end, this is the index of the source token.
    uint32_t line = no_line;

    uint32_t operator[](size_t index) const { return operands[index]; }
    // Decodes the literal string that starts at operand `index`.
    std::string get_string(size_t index) const { return reinterpret_cast<const char*>(&operands[index]); }
};

struct BasicBlock {
    Id label = 0;
    // Everything after the OpLabel. The last instruction is the terminator.
    std::vector<Instruction> instructions;

    const Instruction& get_terminator() const { return instructions.back(); }
    Instruction& get_terminator() { return instructions.back(); }
    // The OpSelectionMerge or OpLoopMerge, or null if the block is not the header of a construct.
    const Instruction* find_merge() const {
        if (instructions.size() < 2) return nullptr;
        const Instruction& merge = instructions[instructions.size() - 2];
        return merge.op == spv::OpSelectionMerge || merge.op == spv::OpLoopMerge ? &merge : nullptr;
    }
    Instruction* find_merge() { return const_cast<Instruction*>(static_cast<const BasicBlock*>(this)->find_merge()); }
    bool is_loop_header() const { return find_merge() != nullptr && find_merge()->op == spv::OpLoopMerge; }
    // The instructions before the merge instruction and the terminator.
    std::span<const Instruction> get_body() const {
        return std::span(instructions).first(instructions.size() - (find_merge() != nullptr ? 2 : 1));
    }
};

struct Function {
    // The OpFunction, followed by each OpFunctionParameter.
    std::vector<Instruction> signature;
    // In layout order: the entry block is first, and each block follows its dominators.
    std::vector<BasicBlock> blocks;

    Id get_id() const { return signature[0].id; }
    Id get_return_type() const { return signature[0].type; }
    std::span<const Instruction> get_parameters() const { return std::span(signature).subspan(1); }
    // A linear search, for passes that change `blocks`. ControlFlowGraph has a constant-time lookup.
    auto find_block(Id label) { return std::ranges::find(blocks, label, &BasicBlock::label); }
};

// Visits the signature and then the blocks of each function. `F` is `Function` or `const Function`.
template <typename F>
class InstructionIterator {
public:
    using value_type = Instruction;
    using difference_type = std::ptrdiff_t;
    using Element = std::conditional_t<std::is_const_v<F>, const Instruction, Instruction>;

    InstructionIterator() = default;
    explicit InstructionIterator(std::span<F> functions) : functions_(functions) { enter_next_list(); }

    Element& operator*() const { return *current_; }
    Element* operator->() const { return current_; }
    InstructionIterator& operator++() {
        if (++current_ == list_end_) enter_next_list();
        return *this;
    }
    InstructionIterator operator++(int) {
        const InstructionIterator previous = *this;
        ++*this;
        return previous;
    }
    bool operator==(const InstructionIterator& other) const { return current_ == other.current_; }

private:
    void enter_next_list() {
        for (current_ = list_end_ = nullptr; current_ == list_end_ && !functions_.empty();) {
            F& function = functions_.front();
            auto& list = next_list_ == 0 ? function.signature : function.blocks[next_list_ - 1].instructions;
            if (!list.empty()) list_end_ = (current_ = list.data()) + list.size();
            if (next_list_++ < function.blocks.size()) continue;
            functions_ = functions_.subspan(1);
            next_list_ = 0;
        }
    }

    std::span<F> functions_;
    // 0 for the signature of the first of `functions_`, and otherwise one more than the block index.
    size_t next_list_ = 0;
    Element* current_ = nullptr;
    Element* list_end_ = nullptr;
};

template <typename F>
struct InstructionRange {
    std::span<F> functions;

    InstructionIterator<F> begin() const { return InstructionIterator<F>(functions); }
    InstructionIterator<F> end() const { return {}; }
};

}  // namespace lampc::spirv

template <typename F>
inline constexpr bool std::ranges::enable_borrowed_range<lampc::spirv::InstructionRange<F>> = true;

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spirv.hpp>

#include "ir/function.h"
#include "support/blob.h"

namespace lampc::spirv {

inline constexpr std::string_view glsl_set_name = "GLSL.std.450";

void append_string(Words& words, std::string_view text);
Words to_words(std::string_view bytes);

enum class LineInfo : uint8_t { Drop, Keep };

// An editable SPIR-V module with one entry point.
class Module {
public:
    Module() = default;
    explicit Module(std::span<const uint32_t> words);
    explicit Module(const Blob& serialized);
    // A lossless encoding, with line information, that needs about a tenth of the memory.
    Blob serialize() const;
    // With LineInfo::Keep, each instruction's `line` is written as an OpLine, which the optimizer preserves.
    Words assemble(LineInfo lines = LineInfo::Drop) const;
    // Inserts an OpLine wherever the result of `get_line_operands` (file, line, column) changes. The module can only be
    // assembled afterwards.
    void insert_lines(const std::function<Words(uint32_t line)>& get_line_operands);

    // Capabilities, extensions, imports, the memory model, the entry point and its execution modes.
    std::vector<Instruction> preamble;
    std::vector<Instruction> sources;
    std::vector<Instruction> names;
    std::vector<Instruction> annotations;
    std::vector<Function> functions;

    // The instructions of all functions in layout order, without OpLabel and OpFunctionEnd.
    InstructionRange<const Function> get_instructions() const { return {functions}; }
    InstructionRange<Function> get_instructions() { return {functions}; }
    void erase_instructions(const std::function<bool(const Instruction&)>& predicate);

    // Types, constants and global variables. Adding a global invalidates references to the others.
    const std::vector<Instruction>& get_globals() const { return globals_; }
    const Instruction& operator[](Id id) const { return globals_[global_index_[id] - 1]; }
    Instruction& get_mutable_global(Id id) { return globals_[global_index_[id] - 1]; }
    const Instruction* find_global(Id id) const;
    Id add_global(Instruction instruction);
    // Returns the id of an identical global, which is added if there is none.
    Id intern_global(spv::Op op, Id type, Words operands);
    // Moves the globals from index `first_added` on to just before the global `user`, which refers to them.
    void move_globals_before(size_t first_added, Id user);
    // Removes an unused global with its names, its decorations and its entry in the interface.
    void remove_global(Id id);

    // Removes the names and decorations of ids that are no longer defined.
    void remove_dangling_annotations();

    Id allocate_id() { return id_bound_++; }
    Id get_id_bound() const { return id_bound_; }
    // 13 for SPIR-V 1.3.
    uint32_t get_version() const { return (version_ >> 16) * 10 + (version_ >> 8 & 0xFF); }
    Instruction& get_entry_point();
    const Instruction& get_entry_point() const;
    Id import_glsl_instruction_set();
    std::string get_instruction_set_name(Id import) const;
    bool has_capability(spv::Capability capability) const;
    void add_capability(spv::Capability capability);
    void add_extension(std::string_view name);

    // Also adds the variable to the entry point's interface if the SPIR-V version requires that for `storage`.
    Id add_variable(spv::StorageClass storage, Id type);
    Id get_pointee_type(Id pointer_type) const { return (*this)[pointer_type][1]; }
    Id strip_array_types(Id type) const;
    // Returns the default of a specialization constant, and nullopt for a computed value.
    std::optional<uint32_t> get_constant_int(Id constant) const;
    Id intern_int_constant(int32_t value);
    Id intern_float_constant(float value);
    // The type of every value, indexed by id.
    std::vector<Id> collect_value_types() const;

    std::string get_name(Id id) const;
    std::string get_member_name(Id type, uint32_t member) const;
    void set_name(Id id, std::string_view name);
    void set_member_name(Id type, uint32_t member, std::string_view name);

    // Returns the decoration's operand, 0 if it has no operand, or nullopt if the decoration is absent.
    std::optional<uint32_t> find_decoration(Id id, spv::Decoration decoration) const;
    std::optional<uint32_t> find_member_decoration(Id type, uint32_t member, spv::Decoration decoration) const;
    void set_decoration(Id id, spv::Decoration decoration, std::optional<uint32_t> value = {});
    void set_member_decoration(Id type, uint32_t member, spv::Decoration decoration,
                               std::optional<uint32_t> value = {});
    // Removes `decoration` from `id` and, if that is a struct type, from its members.
    void remove_decoration(Id id, spv::Decoration decoration);

private:
    void index_globals();

    uint32_t version_ = 0;
    uint32_t generator_ = 0;
    Id id_bound_ = 1;
    std::vector<Instruction> globals_;
    // Indexed by id: one more than the index in `globals_`, or 0 if the id is not a global.
    std::vector<uint32_t> global_index_;
};

// Copies the original module on the first modification, so that targets with nothing to change share one module.
class CopyOnWriteModule {
public:
    explicit CopyOnWriteModule(const Module& original) : original_(original) {}

    const Module& operator*() const { return copy_ ? *copy_ : original_; }
    const Module* operator->() const { return &**this; }
    Module& get_mutable() { return in_place_ != nullptr ? *in_place_ : copy_ ? *copy_ : copy_.emplace(original_); }
    bool is_modified() const { return copy_.has_value(); }

private:
    friend class PassManager;

    const Module& original_;
    std::optional<Module> copy_;
    // Set by a PassManager that may modify the original.
    Module* in_place_ = nullptr;
};

// The pointers that an instruction reads, writes or passes to a callee.
std::span<const uint32_t> get_pointer_operands(const Instruction& instruction);
bool is_access_chain(const Instruction& instruction);
// The type of an element of the type `composite`. `index` is used only for a struct.
Id get_element_type(const Module& module, Id composite, uint32_t index);

}  // namespace lampc::spirv

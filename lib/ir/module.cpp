#include "ir/module.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "ir/opcodes.h"

namespace lampc::spirv {
namespace {

constexpr size_t header_word_count = 5;

void encode_instruction(const Instruction& instruction, Words& words) {
    const size_t count =
        1 + (instruction.type != 0 ? 1 : 0) + (instruction.id != 0 ? 1 : 0) + instruction.operands.size();
    words.push_back(static_cast<uint32_t>(count) << spv::WordCountShift | instruction.op);
    if (instruction.type != 0) words.push_back(instruction.type);
    if (instruction.id != 0) words.push_back(instruction.id);
    words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
}

Instruction decode_instruction(std::span<const uint32_t> words) {
    Instruction instruction{static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
    bool has_id = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.op, &has_id, &has_type);
    auto next = words.begin() + 1;
    if (has_type) instruction.type = *next++;
    if (has_id) instruction.id = *next++;
    instruction.operands.assign(next, words.end());
    return instruction;
}

std::vector<Instruction>* find_leading_section(Module& module, spv::Op op) {
    switch (op) {
        case spv::OpCapability:
        case spv::OpExtension:
        case spv::OpExtInstImport:
        case spv::OpMemoryModel:
        case spv::OpEntryPoint:
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId: return &module.preamble;
        case spv::OpString:
        case spv::OpSource:
        case spv::OpSourceContinued:
        case spv::OpSourceExtension: return &module.sources;
        case spv::OpName:
        case spv::OpMemberName: return &module.names;
        case spv::OpDecorate:
        case spv::OpMemberDecorate:
        case spv::OpDecorateId:
        case spv::OpDecorateString:
        case spv::OpMemberDecorateString: return &module.annotations;
        default: return nullptr;
    }
}

// Appends the next instruction of the function section.
void append_code(std::vector<Function>& functions, Instruction instruction) {
    if (instruction.op == spv::OpFunction) functions.emplace_back();
    Function& function = functions.back();
    if (instruction.op == spv::OpLabel) {
        function.blocks.push_back({instruction.id});
    } else if (instruction.op != spv::OpFunctionEnd) {
        (function.blocks.empty() ? function.signature : function.blocks.back().instructions)
            .push_back(std::move(instruction));
    }
}

Instruction make_decoration(spv::Op op, Words operands, std::optional<uint32_t> value) {
    if (value) operands.push_back(*value);
    return {.op = op, .operands = std::move(operands)};
}

}  // namespace

void append_string(Words& words, std::string_view text) {
    const size_t start = words.size();
    words.resize(start + text.size() / 4 + 1);
    if (!text.empty()) std::memcpy(&words[start], text.data(), text.size());
}

Words to_words(std::string_view bytes) {
    Words words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

Module::Module(std::span<const uint32_t> words) : version_(words[1]), generator_(words[2]), id_bound_(words[3]) {
    uint32_t line = no_line;
    for (size_t offset = header_word_count; offset < words.size(); offset += words[offset] >> spv::WordCountShift) {
        Instruction instruction = decode_instruction(words.subspan(offset, words[offset] >> spv::WordCountShift));
        if (instruction.op == spv::OpLine || instruction.op == spv::OpNoLine) {
            line = instruction.op == spv::OpLine ? instruction[1] : no_line;
        } else if (instruction.op == spv::OpFunction || !functions.empty()) {
            instruction.line = line;
            append_code(functions, std::move(instruction));
        } else if (auto* section = find_leading_section(*this, instruction.op)) {
            section->push_back(std::move(instruction));
        } else if (instruction.op != spv::OpModuleProcessed) {
            globals_.push_back(std::move(instruction));
        }
    }
    index_globals();
}

Words Module::assemble(LineInfo lines) const {
    if (lines == LineInfo::Keep) {
        Module annotated = *this;
        const Id file = annotated.allocate_id();
        annotated.sources.insert(annotated.sources.begin(), {.op = spv::OpString, .id = file, .operands = {0}});
        annotated.insert_lines([&](uint32_t line) { return Words{file, line, 0}; });
        return annotated.assemble();
    }
    Words words = {spv::MagicNumber, version_, generator_, id_bound_, 0};
    const auto encode_all = [&](const std::vector<Instruction>& instructions) {
        for (const Instruction& instruction : instructions) encode_instruction(instruction, words);
    };
    for (const auto* section : {&preamble, &sources, &names, &annotations, &globals_}) encode_all(*section);
    for (const Function& function : functions) {
        encode_all(function.signature);
        for (const BasicBlock& block : function.blocks) {
            encode_instruction({.op = spv::OpLabel, .id = block.label}, words);
            encode_all(block.instructions);
        }
        encode_instruction({spv::OpFunctionEnd}, words);
    }
    return words;
}

void Module::insert_lines(const std::function<Words(uint32_t line)>& get_line_operands) {
    for (Function& function : functions) {
        for (BasicBlock& block : function.blocks) {
            Words current_operands;
            for (Instruction& instruction : std::exchange(block.instructions, {})) {
                // SPIR-V allows no OpLine between a merge instruction and its branch.
                const bool follows_merge = !block.instructions.empty() && is_merge(block.instructions.back().op);
                if (instruction.line != no_line && instruction.op != spv::OpVariable && !follows_merge) {
                    const Words operands = get_line_operands(instruction.line);
                    if (std::exchange(current_operands, operands) != operands)
                        block.instructions.push_back({.op = spv::OpLine, .operands = operands});
                }
                block.instructions.push_back(std::move(instruction));
            }
        }
    }
}

void Module::erase_instructions(const std::function<bool(const Instruction&)>& predicate) {
    for (Function& function : functions) {
        for (BasicBlock& block : function.blocks) std::erase_if(block.instructions, predicate);
    }
}

void Module::index_globals() {
    global_index_.assign(id_bound_, 0);
    for (uint32_t i = 0; i < globals_.size(); ++i) {
        if (globals_[i].id != 0) global_index_[globals_[i].id] = i + 1;
    }
}

const Instruction* Module::find_global(Id id) const {
    return id < global_index_.size() && global_index_[id] != 0 ? &(*this)[id] : nullptr;
}

Id Module::add_global(Instruction instruction) {
    instruction.id = allocate_id();
    globals_.push_back(std::move(instruction));
    global_index_.resize(id_bound_);
    global_index_.back() = static_cast<uint32_t>(globals_.size());
    return globals_.back().id;
}

Id Module::intern_global(spv::Op op, Id type, Words operands) {
    for (const Instruction& global : globals_) {
        if (global.op == op && global.type == type && global.operands == operands) return global.id;
    }
    return add_global({.op = op, .type = type, .operands = std::move(operands)});
}

void Module::move_globals_before(size_t first_added, Id user) {
    const auto position = globals_.begin() + global_index_[user] - 1;
    const auto added_begin = globals_.begin() + static_cast<std::ptrdiff_t>(first_added);
    // The new globals may refer to these, which refer only to each other, so they move too.
    const auto is_leaf_global = [&](const Instruction& global) {
        return (global.op >= spv::OpTypeBool && global.op <= spv::OpTypeMatrix) || global.op == spv::OpConstant;
    };
    const auto leaves_end = std::stable_partition(position, added_begin, is_leaf_global);
    std::rotate(leaves_end, added_begin, globals_.end());
    index_globals();
}

void Module::remove_global(Id id) {
    std::erase_if(globals_, [&](const Instruction& global) { return global.id == id; });
    const auto targets_id = [&](const Instruction& instruction) { return instruction[0] == id; };
    std::erase_if(names, targets_id);
    std::erase_if(annotations, targets_id);
    Words& operands = get_entry_point().operands;
    // The interface follows the execution model, the function and the null-terminated name.
    const auto interface = operands.begin() + 2 + std::ssize(get_entry_point().get_string(2)) / 4 + 1;
    operands.erase(std::remove(interface, operands.end(), id), operands.end());
    index_globals();
}

void Module::remove_dangling_annotations() {
    std::vector<bool> defined(id_bound_);
    for (const Instruction& global : globals_) defined[global.id] = true;
    for (const Instruction& instruction : get_instructions()) defined[instruction.id] = true;
    for (auto* section : {&names, &annotations})
        std::erase_if(*section, [&](const Instruction& annotation) { return !defined[annotation[0]]; });
}

Instruction& Module::get_entry_point() { return *std::ranges::find(preamble, spv::OpEntryPoint, &Instruction::op); }
const Instruction& Module::get_entry_point() const {
    return *std::ranges::find(preamble, spv::OpEntryPoint, &Instruction::op);
}

Id Module::import_glsl_instruction_set() {
    for (const Instruction& instruction : preamble) {
        if (instruction.op == spv::OpExtInstImport && instruction.get_string(0) == glsl_set_name) return instruction.id;
    }
    Instruction import{.op = spv::OpExtInstImport, .id = allocate_id()};
    append_string(import.operands, glsl_set_name);
    return preamble.insert(std::ranges::find(preamble, spv::OpMemoryModel, &Instruction::op), import)->id;
}

std::string Module::get_instruction_set_name(Id import) const {
    return std::ranges::find(preamble, import, &Instruction::id)->get_string(0);
}

bool Module::has_capability(spv::Capability capability) const {
    return std::ranges::any_of(preamble,
                               [&](const Instruction& i) { return i.op == spv::OpCapability && i[0] == capability; });
}

void Module::add_capability(spv::Capability capability) {
    if (!has_capability(capability))
        preamble.insert(preamble.begin(), {.op = spv::OpCapability, .operands = {capability}});
}

void Module::add_extension(std::string_view name) {
    Instruction extension{spv::OpExtension};
    append_string(extension.operands, name);
    if (std::ranges::find(preamble, extension.operands, &Instruction::operands) != preamble.end()) return;
    preamble.insert(std::ranges::find_if(preamble, [](const Instruction& i) { return i.op != spv::OpCapability; }),
                    extension);
}

Id Module::add_variable(spv::StorageClass storage, Id type) {
    const Id pointer = intern_global(spv::OpTypePointer, 0, {storage, type});
    const Id variable = add_global({.op = spv::OpVariable, .type = pointer, .operands = {storage}});
    if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput || get_version() >= 14) {
        get_entry_point().operands.push_back(variable);
    }
    return variable;
}

Id Module::strip_array_types(Id type) const {
    while ((*this)[type].op == spv::OpTypeArray || (*this)[type].op == spv::OpTypeRuntimeArray) type = (*this)[type][0];
    return type;
}

std::optional<uint32_t> Module::get_constant_int(Id constant) const {
    const Instruction* definition = find_global(constant);
    if (definition == nullptr) return std::nullopt;
    if (definition->op == spv::OpConstantNull) return 0;
    if (definition->op == spv::OpConstant || definition->op == spv::OpSpecConstant) return (*definition)[0];
    return std::nullopt;
}

Id Module::intern_int_constant(int32_t value) {
    return intern_global(spv::OpConstant, intern_global(spv::OpTypeInt, 0, {32, 1}), {static_cast<uint32_t>(value)});
}

Id Module::intern_float_constant(float value) {
    return intern_global(spv::OpConstant, intern_global(spv::OpTypeFloat, 0, {32}), {std::bit_cast<uint32_t>(value)});
}

std::vector<Id> Module::collect_value_types() const {
    std::vector<Id> types(id_bound_);
    for (const Instruction& global : globals_) types[global.id] = global.type;
    for (const Instruction& instruction : get_instructions()) types[instruction.id] = instruction.type;
    return types;
}

std::string Module::get_name(Id id) const {
    for (const Instruction& name : names) {
        if (name.op == spv::OpName && name[0] == id) return name.get_string(1);
    }
    return {};
}

std::string Module::get_member_name(Id type, uint32_t member) const {
    for (const Instruction& name : names) {
        if (name.op == spv::OpMemberName && name[0] == type && name[1] == member) return name.get_string(2);
    }
    return {};
}

void Module::set_name(Id id, std::string_view name) {
    std::erase_if(names, [&](const Instruction& existing) { return existing.op == spv::OpName && existing[0] == id; });
    names.push_back({.op = spv::OpName, .operands = {id}});
    append_string(names.back().operands, name);
}

void Module::set_member_name(Id type, uint32_t member, std::string_view name) {
    std::erase_if(names, [&](const Instruction& existing) {
        return existing.op == spv::OpMemberName && existing[0] == type && existing[1] == member;
    });
    names.push_back({.op = spv::OpMemberName, .operands = {type, member}});
    append_string(names.back().operands, name);
}

std::optional<uint32_t> Module::find_decoration(Id id, spv::Decoration decoration) const {
    for (const Instruction& annotation : annotations) {
        if (annotation.op == spv::OpDecorate && annotation[0] == id && annotation[1] == decoration)
            return annotation.operands.size() > 2 ? annotation[2] : 0;
    }
    return std::nullopt;
}

std::optional<uint32_t> Module::find_member_decoration(Id type, uint32_t member, spv::Decoration decoration) const {
    for (const Instruction& annotation : annotations) {
        if (annotation.op == spv::OpMemberDecorate && annotation[0] == type && annotation[1] == member &&
            annotation[2] == decoration) {
            return annotation.operands.size() > 3 ? annotation[3] : 0;
        }
    }
    return std::nullopt;
}

void Module::set_decoration(Id id, spv::Decoration decoration, std::optional<uint32_t> value) {
    std::erase_if(annotations, [&](const Instruction& existing) {
        return existing.op == spv::OpDecorate && existing[0] == id && existing[1] == decoration;
    });
    annotations.push_back(make_decoration(spv::OpDecorate, {id, decoration}, value));
}

void Module::set_member_decoration(Id type, uint32_t member, spv::Decoration decoration,
                                   std::optional<uint32_t> value) {
    std::erase_if(annotations, [&](const Instruction& existing) {
        return existing.op == spv::OpMemberDecorate && existing[0] == type && existing[1] == member &&
               existing[2] == decoration;
    });
    annotations.push_back(make_decoration(spv::OpMemberDecorate, {type, member, decoration}, value));
}

void Module::remove_decoration(Id id, spv::Decoration decoration) {
    std::erase_if(annotations, [&](const Instruction& existing) {
        return existing[0] == id && existing[existing.op == spv::OpMemberDecorate ? 2 : 1] == decoration;
    });
}

bool is_access_chain(const Instruction& instruction) {
    return instruction.op == spv::OpAccessChain || instruction.op == spv::OpInBoundsAccessChain;
}

std::span<const uint32_t> get_pointer_operands(const Instruction& instruction) {
    const std::span<const uint32_t> operands = instruction.operands;
    if (is_atomic(instruction.op) || is_access_chain(instruction)) return operands.first(1);
    switch (instruction.op) {
        case spv::OpLoad:
        case spv::OpStore:
        case spv::OpArrayLength:
        case spv::OpImageTexelPointer: return operands.first(1);
        case spv::OpCopyMemory: return operands.first(2);
        case spv::OpFunctionCall: return operands.subspan(1);
        case spv::OpExtInst: return operands.subspan(2);
        default: return {};
    }
}

Id get_element_type(const Module& module, Id composite, uint32_t index) {
    const Instruction& type = module[composite];
    return type[type.op == spv::OpTypeStruct ? index : 0];
}

}  // namespace lampc::spirv

#include "program/spirv_types.h"

#include <bit>
#include <cmath>
#include <limits>

#include <spirv_cross.hpp>

#include "ir/passes/optimizer.h"
#include "support/limits.h"

namespace lampc {

using spirv::Id;
using spirv::Instruction;

namespace {

double decode_constant(const Instruction& constant, Scalar scalar) {
    const uint64_t bits = constant[0] | (constant.operands.size() > 1 ? uint64_t{constant[1]} << 32 : 0);
    switch (scalar) {
        case Scalar::Half: return spirv_cross::SPIRConstant::f16_to_f32(static_cast<uint16_t>(bits));
        case Scalar::Float: return std::bit_cast<float>(constant[0]);
        case Scalar::Double: return std::bit_cast<double>(bits);
        case Scalar::Int64:
        case Scalar::Uint64: {
            const double value =
                scalar == Scalar::Int64 ? static_cast<double>(static_cast<int64_t>(bits)) : static_cast<double>(bits);
            // A double cannot represent larger integers exactly, so NaN marks the default value as unknown.
            return std::abs(value) < 0x1p53 ? value : std::numeric_limits<double>::quiet_NaN();
        }
        default: return get_info(scalar).is_signed ? static_cast<int32_t>(bits) : static_cast<double>(bits);
    }
}

Id write_scalar(spirv::Module& module, Scalar scalar) {
    const ScalarInfo& scalar_info = get_info(scalar);
    if (scalar_info.is_float) return module.intern_global(spv::OpTypeFloat, 0, {scalar_info.size * 8});
    return module.intern_global(spv::OpTypeInt, 0, {scalar_info.size * 8, scalar_info.is_signed ? 1U : 0U});
}

}  // namespace

Scalar get_scalar_kind(const Instruction& type) {
    if (type.op == spv::OpTypeFloat)
        return type[0] == 16 ? Scalar::Half : type[0] == 32 ? Scalar::Float : Scalar::Double;
    if (type.op != spv::OpTypeInt) return type.op == spv::OpTypeBool ? Scalar::Bool : Scalar::Address;
    const bool is_signed = type[1] != 0;
    switch (type[0]) {
        case 8: return is_signed ? Scalar::Int8 : Scalar::Uint8;
        case 16: return is_signed ? Scalar::Int16 : Scalar::Uint16;
        case 64: return is_signed ? Scalar::Int64 : Scalar::Uint64;
        default: return is_signed ? Scalar::Int : Scalar::Uint;
    }
}

TypeReader::TypeReader(const spirv::Module& module, Stage stage) : module_(module), stage_(stage) {
    for (const Instruction& name : module.names) {
        if (name.op == spv::OpMemberName) get_member_info(name[0], name[1]).name = name.get_string(2);
    }
    for (const Instruction& annotation : module.annotations) {
        if (annotation.op != spv::OpMemberDecorate) continue;
        MemberInfo& member = get_member_info(annotation[0], annotation[1]);
        if (annotation[2] == spv::DecorationOffset) member.offset = annotation[3];
        if (annotation[2] == spv::DecorationMatrixStride) member.matrix_stride = annotation[3];
        if (annotation[2] == spv::DecorationRowMajor) member.row_major = true;
    }
}

TypeReader::MemberInfo& TypeReader::get_member_info(Id type, uint32_t member) {
    std::vector<MemberInfo>& members = members_[type];
    if (members.size() <= member) members.resize(member + 1);
    return members[member];
}

uint32_t TypeReader::get_array_length(Id constant) {
    if (const auto length = module_.get_constant_int(constant)) return *length;
    if (!folded_) folded_.emplace(spirv::fold_spec_constants(module_));
    // Folding changes the IDs of constants, so the length is looked up through the ID of the array type.
    for (const Instruction& global : module_.get_globals()) {
        const Instruction* folded =
            global.op == spv::OpTypeArray && global[1] == constant ? folded_->find_global(global.id) : nullptr;
        if (folded != nullptr) return folded_->get_constant_int((*folded)[1]).value_or(1);
    }
    return 1;
}

TypeLayout TypeReader::read_type(Id id, const Declaration* declaration) {
    const Instruction& instruction = module_[id];
    TypeLayout type;
    switch (instruction.op) {
        case spv::OpTypeArray:
        case spv::OpTypeRuntimeArray: {
            type = read_type(instruction[0], declaration);
            const Dimension dimension{instruction.op == spv::OpTypeArray ? get_array_length(instruction[1]) : 0,
                                      module_.find_decoration(id, spv::DecorationArrayStride).value_or(0)};
            if (uint64_t{dimension.count} * dimension.stride > limits::block_bytes) throw TypeTooLargeError();
            type.dimensions.insert(type.dimensions.begin(), dimension);
            break;
        }
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
            type = read_type(instruction[0], declaration);
            (instruction.op == spv::OpTypeVector ? type.rows : type.columns) = instruction[1];
            break;
        case spv::OpTypeStruct: read_members(instruction, declaration, type); break;
        default:
            type.scalar = declaration != nullptr && declaration->is_bool ? Scalar::Bool : get_scalar_kind(instruction);
    }
    return type;
}

void TypeReader::read_members(const Instruction& instruction, const Declaration* declaration, TypeLayout& type) {
    type.scalar = Scalar::Struct;
    type.struct_name = module_.get_name(instruction.id);
    const std::vector<Declaration>* declarations = declaration != nullptr ? declaration->members : nullptr;
    size_t next = 0;
    for (uint32_t i = 0; i < instruction.operands.size(); ++i) {
        if (++member_count_ > limits::block_members) throw TypeTooLargeError();
        const MemberInfo member_info = get_member_info(instruction.id, i);
        // Matches by name, because the front end may have removed sampler members from the struct.
        while (declarations != nullptr && next < declarations->size() && (*declarations)[next].name != member_info.name)
            ++next;
        const Declaration* member_declaration =
            declarations != nullptr && next < declarations->size() ? &(*declarations)[next] : nullptr;
        Member member{member_info.name, read_type(instruction[i], member_declaration), member_info.offset};
        member.site = {stage_, member_declaration != nullptr ? member_declaration->token : no_index};
        if (member.type.is_matrix()) {
            member.type.matrix_stride = member_info.matrix_stride;
            member.type.row_major = member_info.row_major;
        }
        if (uint64_t{member.offset} + member.type.get_size() > limits::block_bytes) throw TypeTooLargeError();
        type.members.push_back(std::move(member));
    }
}

std::optional<std::vector<double>> TypeReader::read_constant(Id constant) const {
    const Instruction* instruction = module_.find_global(constant);
    if (instruction == nullptr) return std::nullopt;
    switch (instruction->op) {
        case spv::OpConstantTrue:
        case spv::OpSpecConstantTrue: return std::vector{1.0};
        case spv::OpConstantFalse:
        case spv::OpSpecConstantFalse: return std::vector{0.0};
        case spv::OpConstant:
        case spv::OpSpecConstant:
            return std::vector{decode_constant(*instruction, get_scalar_kind(module_[instruction->type]))};
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite: break;
        default: return std::nullopt;
    }
    std::vector<double> scalars;
    for (const Id constituent : instruction->operands) {
        const auto constituent_scalars = read_constant(constituent);
        if (!constituent_scalars) return std::nullopt;
        scalars.insert(scalars.end(), constituent_scalars->begin(), constituent_scalars->end());
    }
    return scalars;
}

void write_member(spirv::Module& module, Id parent, uint32_t index, const Member& member, bool with_layout) {
    module.names.push_back({.op = spv::OpMemberName, .operands = {parent, index}});
    spirv::append_string(module.names.back().operands, member.name);
    if (!with_layout) return;
    const auto add_decoration = [&](spirv::Words decoration) {
        decoration.insert(decoration.begin(), {parent, index});
        module.annotations.push_back({.op = spv::OpMemberDecorate, .operands = std::move(decoration)});
    };
    add_decoration({spv::DecorationOffset, member.offset});
    if (!member.type.is_matrix()) return;
    add_decoration({member.type.row_major ? spv::DecorationRowMajor : spv::DecorationColMajor});
    add_decoration({spv::DecorationMatrixStride, member.type.matrix_stride});
}

Id write_type(spirv::Module& module, const TypeLayout& type, bool with_layout) {
    if (type.is_array()) {
        const Dimension& dimension = type.dimensions.front();
        Instruction array{.op = spv::OpTypeRuntimeArray,
                          .operands = {write_type(module, type.get_element_type(), with_layout)}};
        if (dimension.count != 0) {
            array.op = spv::OpTypeArray;
            array.operands.push_back(module.intern_int_constant(static_cast<int32_t>(dimension.count)));
        }
        const Id id = module.add_global(std::move(array));
        if (with_layout) module.set_decoration(id, spv::DecorationArrayStride, dimension.stride);
        return id;
    }
    if (type.is_struct()) {
        Instruction structure{.op = spv::OpTypeStruct};
        for (const Member& member : type.members)
            structure.operands.push_back(write_type(module, member.type, with_layout));
        const Id id = module.add_global(std::move(structure));
        module.set_name(id, type.struct_name);
        for (uint32_t i = 0; i < type.members.size(); ++i) write_member(module, id, i, type.members[i], with_layout);
        return id;
    }
    Id id = write_scalar(module, type.scalar);
    if (type.rows > 1) id = module.intern_global(spv::OpTypeVector, 0, {id, type.rows});
    return type.is_matrix() ? module.intern_global(spv::OpTypeMatrix, 0, {id, type.columns}) : id;
}

}  // namespace lampc

#include "backend/wgsl/types.h"

#include <bit>

#include <fmt/format.h>

#include "ir/passes/optimizer.h"
#include "support/strings.h"

namespace lampc::wgsl {
namespace {

bool is_array(const Instruction& type) { return type.op == spv::OpTypeArray || type.op == spv::OpTypeRuntimeArray; }

}  // namespace

TypeTable::TypeTable(const ModuleIndex& index, Namer& namer) : index_(index), namer_(namer) {
    for (const Instruction& type : index.module.get_globals()) {
        if (!is_array(type)) continue;
        if (const auto stride = index.find_decoration(type.id, spv::DecorationArrayStride))
            struct_strides_.try_emplace(type[0], *stride);
        if (type.op == spv::OpTypeArray) mark_fixed_constant(type[1]);
    }
    for (const Instruction& instruction : index.module.get_instructions()) {
        if (is_atomic(instruction.op)) mark_atomic(instruction);
    }
}

void TypeTable::mark_fixed_constant(Id constant) {
    const Instruction& definition = index_[constant];
    if (definition.op < spv::OpSpecConstantTrue || definition.op > spv::OpSpecConstantOp ||
        !fixed_constants_.insert(constant).second)
        return;
    if (definition.op == spv::OpSpecConstantComposite)
        std::ranges::for_each(definition.operands, [&](Id operand) { mark_fixed_constant(operand); });
    if (definition.op != spv::OpSpecConstantOp) return;
    for (const Id operand : get_value_operands(index_, get_wrapped_operation(definition))) mark_fixed_constant(operand);
}

bool TypeTable::is_fixed_constant(uint32_t constant_id) const {
    return std::ranges::any_of(fixed_constants_, [&](Id constant) {
        return index_.find_decoration(constant, spv::DecorationSpecId) == constant_id;
    });
}

// Marks the innermost struct member on the access path of `operation` as atomic, or the variable if there is none.
void TypeTable::mark_atomic(const Instruction& operation) {
    const auto [pointer, indices] = index_.get_access_path(operation[0]);
    std::pair<Id, uint32_t> owner{pointer, ModuleIndex::no_member};
    Id type = index_.get_pointee_type(pointer);
    for (const Id index : indices) {
        if (index_[type].op == spv::OpTypeVector)
            throw BackendError("an atomic operation on a vector component", operation.line);
        const uint32_t member = index_.module.get_constant_int(index).value_or(0);
        if (index_[type].op == spv::OpTypeStruct) owner = {type, member};
        type = get_element_type(index_.module, type, member);
    }
    atomics_.insert(owner);
}

std::string format_vector_name(std::string_view scalar, uint32_t length) {
    if (length == 1) return std::string(scalar);
    return scalar == "bool" ? fmt::format("vec{}<bool>", length) : fmt::format("vec{}{}", length, scalar[0]);
}

std::string_view TypeTable::get_scalar_name(Id type) const {
    const Instruction& scalar = get_scalar_type(index_.module, type);
    if (scalar.op == spv::OpTypeBool) return "bool";
    if ((scalar.op != spv::OpTypeInt && scalar.op != spv::OpTypeFloat) || scalar[0] != 32)
        throw BackendError("a scalar type other than bool and the 32-bit numeric types");
    return scalar.op == spv::OpTypeFloat ? "f32" : scalar[1] != 0 ? "i32" : "u32";
}

uint32_t TypeTable::get_array_length(Id array) {
    const Id length = index_[array][1];
    if (const auto literal_length = index_.module.get_constant_int(length)) return *literal_length;
    if (!folded_) folded_.emplace(spirv::fold_spec_constants(index_.module));
    const Instruction* folded = folded_->find_global(array);
    const std::optional<uint32_t> folded_length =
        folded != nullptr ? folded_->get_constant_int((*folded)[1]) : std::nullopt;
    if (!folded_length) throw BackendError("an array length that cannot be folded to a constant");
    return *folded_length;
}

std::pair<uint32_t, uint32_t> TypeTable::get_stored_shape(Id matrix, StorageLayout layout) const {
    const uint32_t columns = index_[matrix][1];
    const uint32_t rows = index_.get_component_count(index_[matrix][0]);
    return layout.row_major ? std::pair(rows, columns) : std::pair(columns, rows);
}

std::string TypeTable::get_stored_matrix_name(Id matrix, StorageLayout layout) const {
    const auto [count, length] = get_stored_shape(matrix, layout);
    return fmt::format("mat{}x{}{}", count, length, get_scalar_name(matrix)[0]);
}

TypeTable::Extent TypeTable::get_vector_extent(uint32_t length) {
    constexpr uint32_t scalar_size = 4;
    return {length * scalar_size, std::bit_ceil(length) * scalar_size};
}

TypeTable::Extent TypeTable::compute_extent(Id type, StorageLayout layout) {
    const Instruction& definition = index_[type];
    if (definition.op == spv::OpTypeStruct) return define_struct(type).extent;
    if (definition.op == spv::OpTypeMatrix) {
        const auto [count, length] = get_stored_shape(type, layout);
        return {count * std::max(layout.matrix_stride, get_vector_extent(length).get_stride()),
                get_vector_extent(length).alignment};
    }
    if (!is_array(definition)) return get_vector_extent(index_.get_component_count(type));
    const Extent element = compute_extent(definition[0], layout);
    const uint32_t stride = index_.find_decoration(type, spv::DecorationArrayStride).value_or(element.get_stride());
    return {stride * (definition.op == spv::OpTypeArray ? get_array_length(type) : 1), element.alignment};
}

std::string TypeTable::define_wrapper(const std::string& element, uint32_t stride) {
    const auto [entry, is_new] = wrappers_.try_emplace({element, stride});
    if (!is_new) return entry->second;
    entry->second = namer_.make_global_name("Padded_" + element, "Padded");
    declarations += fmt::format("struct {} {{\n    @size({}) value: {},\n}}\n\n", entry->second, stride, element);
    return entry->second;
}

std::string TypeTable::get_wrapper_name(Id type, StorageLayout layout) {
    const bool is_matrix = index_[type].op == spv::OpTypeMatrix;
    const uint32_t stride =
        is_matrix ? layout.matrix_stride : index_.find_decoration(type, spv::DecorationArrayStride).value_or(0);
    if (stride == 0) return "";
    const uint32_t length = is_matrix ? get_stored_shape(type, layout).second : 0;
    const Extent element = is_matrix ? get_vector_extent(length) : compute_extent(index_[type][0], layout);
    if (stride == element.get_stride()) return "";
    if (stride < element.get_stride() || stride % element.alignment != 0)
        throw BackendError(
            fmt::format("an array or matrix with a stride of {} bytes and an element alignment of {} bytes", stride,
                        element.alignment));
    return define_wrapper(is_matrix ? format_vector_name("f32", length) : get_name(index_[type][0], layout), stride);
}

std::string TypeTable::get_name(Id type, StorageLayout layout) {
    const Instruction& definition = index_[type];
    if (definition.op == spv::OpTypeStruct) return define_struct(type).name;
    if (definition.op == spv::OpTypeMatrix) {
        const std::string wrapper = get_wrapper_name(type, layout);
        return wrapper.empty() ? get_stored_matrix_name(type, layout)
                               : fmt::format("array<{}, {}>", wrapper, get_stored_shape(type, layout).first);
    }
    if (!is_array(definition))
        return layout.is_atomic ? fmt::format("atomic<{}>", get_scalar_name(type))
                                : format_vector_name(get_scalar_name(type), index_.get_component_count(type));
    const std::string wrapper = get_wrapper_name(type, layout);
    const std::string element = wrapper.empty() ? get_name(definition[0], layout) : wrapper;
    return definition.op == spv::OpTypeArray ? fmt::format("array<{}, {}>", element, get_array_length(type))
                                             : fmt::format("array<{}>", element);
}

bool TypeTable::has_atomics(Id type, StorageLayout layout) {
    const Id base = index_.module.strip_array_types(type);
    return layout.is_atomic || (index_[base].op == spv::OpTypeStruct && define_struct(base).has_atomics);
}

const TypeTable::Structure& TypeTable::define_struct(Id type) {
    if (const auto entry = structures_.find(type); entry != structures_.end()) return entry->second;
    const spirv::Words& members = index_[type].operands;
    if (members.empty()) throw BackendError("a struct without members");
    const auto get_offset = [&](uint32_t i) { return index_.find_decoration(type, spv::DecorationOffset, i); };
    Structure result;
    NameGenerator names([](std::string_view base, size_t count) { return std::string(base).append(count, 'x'); });
    for (uint32_t i = 0; i < members.size(); ++i) {
        const std::string source_name = index_.get_member_name(type, i);
        const std::string member =
            names.generate(make_member_name(source_name.empty() ? fmt::format("part{}", i) : source_name));
        const StorageLayout layout{index_.find_decoration(type, spv::DecorationMatrixStride, i).value_or(0),
                                   index_.find_decoration(type, spv::DecorationRowMajor, i).has_value(),
                                   atomics_.contains({type, i})};
        result.members.push_back({member, layout});
        result.order.push_back(i);
        result.extent.alignment = std::max(result.extent.alignment, compute_extent(members[i], layout).alignment);
        result.has_atomics |= has_atomics(members[i], layout);
    }
    std::ranges::stable_sort(result.order, {}, get_offset);

    std::string body;
    uint32_t end = get_offset(result.order.front()).value_or(0);
    if (end > 0)
        body = fmt::format("    @size({}) {}: u32,\n", end, names.contains("unused") ? "unused_bytes" : "unused");
    for (size_t position = 0; position < members.size(); ++position) {
        const uint32_t i = result.order[position];
        const Extent member_extent = compute_extent(members[i], result.members[i].layout);
        const uint32_t offset = round_up(end, member_extent.alignment);
        if (offset != get_offset(i).value_or(offset))
            throw BackendError(
                fmt::format("'{}' at offset {}, where WGSL requires offset {}; declare the block std140 or std430",
                            result.members[i].name, *get_offset(i), offset));
        // The member is padded up to the next member, or the last one up to the array stride of the struct.
        const bool is_last = position + 1 == members.size();
        const uint32_t successor = result.order[is_last ? position : position + 1];
        const uint32_t next = is_last ? struct_strides_[type] : get_offset(successor).value_or(0);
        const uint32_t next_alignment =
            (is_last ? result.extent : compute_extent(members[successor], result.members[successor].layout)).alignment;
        const bool is_padded = next > round_up(offset + member_extent.size, next_alignment);
        body += fmt::format("    {}{}: {},\n", is_padded ? fmt::format("@size({}) ", next - offset) : "",
                            result.members[i].name, get_name(members[i], result.members[i].layout));
        end = is_padded ? next : offset + member_extent.size;
    }
    result.extent.size = round_up(end, result.extent.alignment);
    result.name = namer_.make_global_name(index_.get_name(type), "Result");
    declarations += fmt::format("struct {} {{\n{}}}\n\n", result.name, body);
    return structures_[type] = std::move(result);
}

}  // namespace lampc::wgsl

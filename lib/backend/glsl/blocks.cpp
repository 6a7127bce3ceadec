#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "backend/common/passes.h"
#include "backend/glsl/resources.h"
#include "program/packing.h"
#include "program/replace_struct_members.h"

namespace lampc {
namespace {

// The number of fragment uniform vectors that nearly all WebGL 1 devices support.
constexpr uint32_t portable_uniform_vector_count = 221;

// A storage block may use std430 or std140. Other blocks use std140.
Packing select_packing(ResourceKind kind, const TypeLayout& layout) {
    return kind == ResourceKind::StorageBlock && !find_packing_violation(layout, Packing::Std430) ? Packing::Std430
                                                                                                  : Packing::Std140;
}

// The number of rows of each width, indexed by width from 1 to 4.
using RowCounts = std::array<uint32_t, 5>;

void count_rows(const TypeLayout& type, uint32_t instance_count, RowCounts& rows) {
    for (const Dimension& dimension : type.dimensions) instance_count *= dimension.count;
    for (const Member& member : type.members) count_rows(member.type, instance_count, rows);
    // A mat2 occupies two full rows.
    if (!type.is_struct()) rows[type.columns == 2 ? 4 : type.rows] += instance_count * type.columns;
}

// Plain uniforms have no memory layout, because the host sets them by value.
void make_column_major(spirv::Module& module, spirv::Id type) {
    const spirv::Instruction& structure = module[module.strip_array_types(type)];
    if (structure.op != spv::OpTypeStruct) return;
    for (spirv::Instruction& decoration : module.annotations) {
        if (decoration.op == spv::OpMemberDecorate && decoration[0] == structure.id &&
            decoration[2] == spv::DecorationRowMajor)
            decoration.operands[2] = spv::DecorationColMajor;
    }
    for (const spirv::Id member : structure.operands) make_column_major(module, member);
}

void check_uniform_vector_count(const LinkedProgram& program, Stage stage, Diagnostics& diagnostics) {
    const uint32_t vector_count = count_uniform_vectors(program, stage, 100).value_or(0);
    if (vector_count <= portable_uniform_vector_count) return;
    const auto largest = std::ranges::max_element(
        program.resources, {}, [&](const Resource& r) { return r.active_stages.has(stage) ? r.get_block_size() : 0; });
    program.add_diagnostic(
        Code::UniformVectors, largest->site,
        fmt::format("on essl100 the {} stage needs {} uniform vectors, and many devices have only {}; '{}' "
                    "is its largest block",
                    get_info(stage).display_name, vector_count, portable_uniform_vector_count, largest->name),
        diagnostics);
}

}  // namespace

bool is_plain_uniforms(ResourceKind kind, const TypeLayout& layout, Language language, uint32_t version) {
    if (language == Language::Essl && version == 100) return is_block(kind);
    return kind == ResourceKind::PushConstants && find_packing_violation(layout, Packing::Std140);
}

std::optional<uint32_t> count_uniform_vectors(const LinkedProgram& program, Stage stage, uint32_t version) {
    if (version != 100) return std::nullopt;
    RowCounts rows{};
    for (const LinkedResource& resource : program.resources) {
        if (is_block(resource.kind) && resource.active_stages.has(stage)) count_rows(resource.layout, 1, rows);
    }
    // The packing algorithm of the GLSL ES 1.00 specification: floats fill the columns left free by vec3 and vec2.
    const uint32_t free_columns = rows[3] + rows[2] % 2 * 2;
    return rows[4] + rows[3] + (rows[2] + 1) / 2 + (rows[1] - std::min(rows[1], free_columns) + 3) / 4;
}

void check_gl_blocks(const LinkedProgram& program, Target target, uint32_t version, Diagnostics& diagnostics) {
    for (const LinkedResource& resource : program.resources) {
        if (!is_block(resource.kind) || resource.active_stages.empty() ||
            is_plain_uniforms(resource.kind, resource.layout, target.language, version))
            continue;
        if (!find_packing_violation(resource.layout, select_packing(resource.kind, resource.layout))) continue;
        const bool is_storage = resource.kind == ResourceKind::StorageBlock;
        const auto mismatch = find_packing_violation(resource.layout, is_storage ? Packing::Std430 : Packing::Std140);
        program.add_diagnostic(Code::TargetLayout, mismatch->site,
                               fmt::format("{} cannot lay out '{}': {}; declare the block {}", target.get_name(),
                                           resource.name, mismatch->description, is_storage ? "std430" : "std140"),
                               diagnostics);
    }
    if (target.language != Language::Essl || version != 100) return;
    for (const LinkedStage& stage : program.stages) check_uniform_vector_count(program, stage.get_stage(), diagnostics);
}

void unify_block_layouts(spirv::CopyOnWriteModule& module, const StagePlan& plan, Language language, uint32_t version) {
    for (const ResourcePlan& resource : plan.resources) {
        const spirv::Instruction* variable = module->find_global(resource.variable);
        if (!is_block(resource.kind) || variable == nullptr) continue;
        const spirv::Id block = module->strip_array_types(module->get_pointee_type(variable->type));
        const bool is_plain = is_plain_uniforms(resource.kind, resource.gl_layout, language, version);
        TypeLayout shared_layout =
            is_plain ? resource.gl_layout
                     : insert_padding(resource.gl_layout, select_packing(resource.kind, resource.gl_layout));
        shared_layout.struct_name = resource.stage_layout.struct_name;
        if (!is_same_type(resource.stage_layout, shared_layout, NameMatching::Compare)) {
            replace_struct_members(module.get_mutable(), block, shared_layout, MatchBy::Offset);
            add_scalar_capabilities(module.get_mutable());
        }
        if (is_plain && shared_layout.has_row_major()) make_column_major(module.get_mutable(), block);
    }
}

}  // namespace lampc

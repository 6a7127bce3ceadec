#include "backend/common/passes.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;

struct PositionOutput {
    Id variable;
    // The member index in gl_PerVertex, or nullopt if gl_Position is a separate variable.
    std::optional<int32_t> member;
};

std::optional<PositionOutput> find_position(const spirv::Module& module) {
    for (const Instruction& variable : module.get_globals()) {
        if (variable.op != spv::OpVariable || variable[0] != spv::StorageClassOutput) continue;
        if (module.find_decoration(variable.id, spv::DecorationBuiltIn) == spv::BuiltInPosition)
            return PositionOutput{variable.id};
        const Instruction& type = module[module.get_pointee_type(variable.type)];
        for (uint32_t i = 0; type.op == spv::OpTypeStruct && i < type.operands.size(); ++i) {
            if (module.find_member_decoration(type.id, i, spv::DecorationBuiltIn) == spv::BuiltInPosition)
                return PositionOutput{variable.id, static_cast<int32_t>(i)};
        }
    }
    return std::nullopt;
}

}  // namespace

void adjust_clip_space(spirv::CopyOnWriteModule& shared_module, ClipSpace source, ClipSpace target) {
    const bool changes_depth = source.depth && source.depth != target.depth;
    const bool flips_y = source.y && source.y != target.y;
    const std::optional<PositionOutput> position =
        changes_depth || flips_y ? find_position(*shared_module) : std::nullopt;
    if (!position) return;

    spirv::Builder builder(shared_module.get_mutable());
    spirv::Module& module = builder.module;
    const Id float_type = builder.get_float_type();
    const auto emit_float = [&](spv::Op op, const spirv::Words& operands) {
        return builder.emit(op, float_type, operands);
    };
    const auto emit_component_pointer = [&](int32_t index) {
        Id vector = position->variable;
        if (position->member) vector = builder.emit_access_chain(vector, module.intern_int_constant(*position->member));
        return builder.emit_access_chain(vector, module.intern_int_constant(index));
    };
    const bool is_geometry = module.get_entry_point()[0] == spv::ExecutionModelGeometry;
    const Id entry_function = module.get_entry_point()[1];
    builder.rewrite([&](const Instruction& instruction) {
        const bool exits_entry_point =
            instruction.op == spv::OpReturn && builder.get_function().get_id() == entry_function;
        const bool emits_vertex = instruction.op == spv::OpEmitVertex || instruction.op == spv::OpEmitStreamVertex;
        if (is_geometry ? !emits_vertex : !exits_entry_point) return false;
        if (changes_depth) {
            const Id pointer = emit_component_pointer(2);
            const Id z = builder.emit_load(pointer);
            const Id w = builder.emit_load(emit_component_pointer(3));
            const Id depth =
                target.depth == ClipSpace::Depth::MinusOneToOne
                    ? emit_float(spv::OpFSub, {emit_float(spv::OpFMul, {z, module.intern_float_constant(2)}), w})
                    : emit_float(spv::OpFMul, {emit_float(spv::OpFAdd, {z, w}), module.intern_float_constant(0.5F)});
            builder.emit(spv::OpStore, {pointer, depth});
        }
        if (flips_y) {
            const Id pointer = emit_component_pointer(1);
            builder.emit(spv::OpStore, {pointer, emit_float(spv::OpFNegate, {builder.emit_load(pointer)})});
        }
        return false;
    });
}

}  // namespace lampc

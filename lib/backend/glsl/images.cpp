#include <algorithm>
#include <set>

#include "backend/glsl/resources.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;

void split_image(spirv::Module& module, const ResourcePlan& image, const std::set<Id>& loads) {
    const Id store_image =
        module.add_variable(spv::StorageClassUniformConstant, module.get_pointee_type(module[image.variable].type));
    for (const spv::Decoration decoration :
         {spv::DecorationCoherent, spv::DecorationVolatile, spv::DecorationRelaxedPrecision}) {
        if (module.find_decoration(image.variable, decoration)) module.set_decoration(store_image, decoration);
    }
    module.set_name(store_image, "lampc_store_" + image.gl_name);
    module.set_decoration(store_image, spv::DecorationBinding,
                          image.get_slots(Language::Essl).main.value_or(Slot()).index);
    module.set_decoration(store_image, spv::DecorationNonReadable);
    module.set_decoration(image.variable, spv::DecorationNonWritable);
    module.remove_decoration(image.variable, spv::DecorationRestrict);
    spirv::Builder builder(module);
    builder.rewrite([&](const Instruction& instruction) {
        if (instruction.op != spv::OpImageWrite || !loads.contains(instruction[0])) return false;
        spirv::Words operands = instruction.operands;
        operands[0] = builder.emit_load(store_image);
        builder.emit(spv::OpImageWrite, std::move(operands));
        return true;
    });
}

}  // namespace

void split_read_write_images(spirv::CopyOnWriteModule& module, const StagePlan& plan) {
    for (const ResourcePlan& resource : plan.resources) {
        const Instruction* variable =
            resource.kind == ResourceKind::Image ? module->find_global(resource.variable) : nullptr;
        if (variable == nullptr) continue;
        const uint32_t format = (*module)[module->strip_array_types(module->get_pointee_type(variable->type))][6];
        if (format == spv::ImageFormatR32f || format == spv::ImageFormatR32i || format == spv::ImageFormatR32ui)
            continue;
        std::set<Id> loads;
        for (const Instruction& load : module->get_instructions()) {
            if (load.op == spv::OpLoad && load[0] == resource.variable) loads.insert(load.id);
        }
        const auto is_used_by = [&](spv::Op op) {
            return std::ranges::any_of(module->get_instructions(),
                                       [&](const Instruction& i) { return i.op == op && loads.contains(i[0]); });
        };
        if (is_used_by(spv::OpImageRead) && is_used_by(spv::OpImageWrite))
            split_image(module.get_mutable(), resource, loads);
    }
}

}  // namespace lampc

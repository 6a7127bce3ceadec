#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "backend/common/features.h"
#include "backend/wgsl/writer.h"
#include "support/strings.h"

namespace lampc::wgsl {
namespace {

// Features are checked on the optimized module, so a feature that only dead code uses is first detected here.
void check_texture_kind(const Instruction& image) {
    const bool is_storage = is_storage_image(image);
    const auto reject_feature = [](Feature feature) { throw BackendError(std::string(get_name(feature))); };
    if (image[1] == spv::DimBuffer) reject_feature(Feature::TexelBuffer);
    if (image[1] == spv::DimCube && is_storage) reject_feature(Feature::CubeImage);
    if (image[4] != 0 && (is_storage || image[3] != 0))
        reject_feature(is_storage ? Feature::MultisampledImage : Feature::MultisampledArray);
}

}  // namespace

Expression Writer::get_global(Id id) {
    if (const auto cached = globals_.find(id); cached != globals_.end()) return cached->second;
    const Instruction& definition = index_[id];
    const auto plan = std::ranges::find(plan_.resources, id, &ResourcePlan::variable);
    const size_t line_count = lines_.size();
    Expression expression = definition.op != spv::OpVariable ? emit_constant(definition)
                            : plan != plan_.resources.end()  ? declare_resource(*plan, definition)
                            : definition[0] == spv::StorageClassInput || definition[0] == spv::StorageClassOutput
                                ? entry_.get_reference(id)
                                : declare_variable(definition);
    // A constant that needs a statement is rebuilt at each use. Nested constants of that kind would grow exponentially.
    constexpr size_t max_rebuilt_constants = 65536;
    if (lines_.size() == line_count) {
        globals_[id] = expression;
    } else if (++rebuilt_constant_count_ > max_rebuilt_constants) {
        throw BackendError(
            fmt::format("constant expressions that expand to more than {} operations", max_rebuilt_constants));
    }
    return expression;
}

Expression Writer::emit_scalar_constant(const Instruction& definition) {
    const std::string_view type = types_.get_scalar_name(definition.type);
    const bool is_true = definition.op == spv::OpConstantTrue || definition.op == spv::OpSpecConstantTrue;
    if (type == "bool") return make_literal(is_true ? "true" : "false", definition.type);
    const uint32_t bits = definition[0];
    if (type == "u32") return make_literal(fmt::format("{}u", bits), definition.type);
    if (type == "i32") return make_literal(fmt::to_string(std::bit_cast<int32_t>(bits)), definition.type);
    const auto number = std::bit_cast<float>(bits);
    if (!std::isfinite(number)) {
        if (function_ == 0) throw BackendError("a specialization constant that is infinite or NaN");
        return make_call("bitcast<f32>", definition.type,
                         {bind_to_let(make_literal(fmt::format("{:#x}u", bits)),
                                      std::isnan(number) ? "nan_bits" : "infinity_bits")});
    }
    // The shortest decimal form of FLT_MAX exceeds FLT_MAX, so it is printed as a double.
    const std::string text =
        std::abs(number) == std::numeric_limits<float>::max() ? fmt::to_string(double{number}) : fmt::to_string(number);
    return make_literal(text + (text.find_first_of(".e") == std::string::npos ? ".0" : ""), definition.type);
}

Expression Writer::emit_spec_constant(const Instruction& definition) {
    Expression value = emit_scalar_constant(definition);
    const auto id = index_.find_decoration(definition.id, spv::DecorationSpecId);
    if (!id) return value;
    // The workgroup size may contain an unnamed duplicate of a named specialization constant.
    for (const auto& [other, expression] : globals_) {
        if (index_.find_decoration(other, spv::DecorationSpecId) == id)
            return convert_scalar_type(expression, types_.get_scalar_name(definition.type));
    }
    constexpr uint32_t max_id = 65535;
    if (*id > max_id) throw BackendError(fmt::format("a constant_id above {}", max_id));
    const std::string name = namer_.make_global_name(index_.get_name(definition.id), fmt::format("constant{}", *id));
    constants_ +=
        fmt::format("{} {}: {} = {};\n", types_.is_fixed_constant(*id) ? "const" : fmt::format("@id({}) override", *id),
                    name, types_.get_name(definition.type), value.text);
    return make_literal(name, definition.type);
}

Expression Writer::emit_constant(const Instruction& definition) {
    switch (definition.op) {
        case spv::OpConstantTrue:
        case spv::OpConstantFalse:
        case spv::OpConstant: return emit_scalar_constant(definition);
        case spv::OpSpecConstantTrue:
        case spv::OpSpecConstantFalse:
        case spv::OpSpecConstant: return emit_spec_constant(definition);
        case spv::OpConstantNull:
        case spv::OpUndef: return make_literal(types_.get_name(definition.type) + "()", definition.type);
        case spv::OpSpecConstantOp: return emit_operation(get_wrapped_operation(definition));
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite: break;
        default: throw BackendError(describe_instruction(definition));
    }
    Expression value = emit_constructor(definition);
    value.is_cheap = index_[definition.type].op == spv::OpTypeVector;
    // A long constant array is declared once at module scope.
    constexpr size_t max_inline_length = 60;
    if (index_[definition.type].op != spv::OpTypeArray || definition.op != spv::OpConstantComposite ||
        !value.is_constant || value.text.size() <= max_inline_length)
        return value;
    const std::string name = namer_.make_global_name("table", "");
    constants_ += fmt::format("const {} = {};\n", name, value.text);
    return make_literal(name, definition.type);
}

void Writer::require_storable(Id type, StorageLayout layout, bool allows_atomics) {
    constexpr uint32_t max_elements = 65535;
    if (!allows_atomics && types_.has_atomics(type, layout))
        throw BackendError("a copy of a struct or an array that is accessed atomically");
    for (; index_[type].op == spv::OpTypeArray; type = index_[type][0]) {
        if (types_.get_array_length(type) > max_elements)
            throw BackendError(fmt::format("an array of more than {} elements outside a storage block", max_elements));
    }
}

Expression Writer::declare_variable(const Instruction& variable) {
    const bool is_shared = variable[0] == spv::StorageClassWorkgroup;
    if (!is_shared && variable[0] != spv::StorageClassPrivate)
        throw BackendError("a global variable in this storage class");
    const std::string name = namer_.make_global_name(index_.get_name(variable.id), "global");
    Expression reference = make_identifier(name, index_.get_pointee_type(variable.id), true);
    reference.layout = types_.get_variable_layout(variable.id);
    require_storable(reference.type, reference.layout, is_shared);
    const std::string initializer =
        variable.operands.size() > 1 && !is_shared ? " = " + get_global(variable[1]).text : "";
    variables_ += fmt::format("var<{}> {}: {}{};\n", is_shared ? "workgroup" : "private", reference.text,
                              types_.get_name(reference.type, reference.layout), initializer);
    return reference;
}

Expression Writer::declare_resource(const ResourcePlan& plan, const Instruction& variable) {
    const Slots& slots = plan.get_slots(Language::Wgsl);
    if (!slots.main) throw BackendError(std::string(describe_kind(plan.kind)));
    const auto declare_binding = [&](const Slot& slot, std::string_view space, const std::string& name,
                                     const std::string& type) {
        resources_[{slot.space, slot.index}] =
            fmt::format("@group({}) @binding({}) var{} {}: {};\n", slot.space, slot.index, space, name, type);
    };
    Expression expression{.type = index_.module.get_pointee_type(variable.type), .is_cheap = true};
    const std::string source_name = index_.get_name(variable.id);
    if (is_block(plan.kind)) {
        const std::string type = types_.get_name(expression.type);
        const std::string_view access = plan.webgpu.type;
        if (access != "storage" && types_.has_atomics(expression.type, {}))
            throw BackendError("a struct that is accessed atomically in one block and is read-only in another");
        expression.text = namer_.make_global_name(
            source_name.empty() ? to_lower_case(type.substr(0, 1)) + type.substr(1) : source_name, "block");
        expression.reads_memory = access == "storage";
        const std::string_view storage_space = access == "storage" ? "<storage, read_write>" : "<storage>";
        declare_binding(*slots.main, access == "uniform" ? "<uniform>" : storage_space, expression.text, type);
        return expression;
    }
    const Instruction& handle = index_[expression.type];
    const Instruction& image = handle.op == spv::OpTypeSampledImage ? index_[handle[0]] : handle;
    if (image.op == spv::OpTypeImage) check_texture_kind(image);
    expression.text = namer_.make_global_name(source_name, "texture");
    expression.resource = &plan;
    declare_binding(*slots.main, "", expression.text, format_handle_type(plan));
    if (!slots.sampler) return expression;
    expression.sampler = namer_.make_global_name(source_name + "_sampler", "");
    declare_binding(*slots.sampler, "", expression.sampler, format_sampler_type(plan));
    return expression;
}

}  // namespace lampc::wgsl

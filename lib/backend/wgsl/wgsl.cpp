// The WGSL back end. SPIRV-Cross has none, so lampc emits WGSL itself. The input is the unoptimized module, which has
// simple structured control flow and keeps the source's functions and names. The browser optimizes the result.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backend/wgsl/writer.h"
#include "ir/analysis/uniformity.h"

namespace lampc::wgsl {
namespace {

std::optional<std::string> find_unsupported_feature(const LinkedResource& resource) {
    const ResourceUse& use = resource.use;
    if (resource.array_length) return "an array of textures, samplers or blocks";
    if (use.writes && resource.active_stages.has(Stage::Vertex))
        return "a buffer or an image that a vertex stage uses and the program writes";
    if (resource.image.dimension == spv::Dim1D && (resource.image.layered || resource.image.shadow || use.compares))
        return "a 1D array or shadow texture";
    if (resource.kind != ResourceKind::Image) return std::nullopt;
    const std::string_view format = get_binding_layout(resource, resource.get_slots(Language::Wgsl)).format;
    if (format.empty())
        return "an image in this format; the supported formats are rgba8_snorm, rgba16f, rgba16i, rgba16ui, and each "
               "type of rgba8, r32, rg32 and rgba32";
    if (use.reads && use.writes && !format.starts_with("r32"))
        return "an image that is both read and written, unless it is r32f, r32i or r32ui";
    return std::nullopt;
}

void check_bindings(const LinkedProgram& program, Target /*target*/, uint32_t /*version*/, Diagnostics& diagnostics) {
    constexpr uint32_t group_count = 4;
    for (const LinkedResource& resource : program.resources) {
        const std::optional<Slot>& slot = resource.get_slots(Language::Wgsl).main;
        if (!slot || resource.active_stages.empty()) continue;
        if (const auto feature = find_unsupported_feature(resource))
            program.add_diagnostic(Code::TargetFeature, resource.site, fmt::format("wgsl cannot express {}", *feature),
                                   diagnostics);
        if (slot->space >= group_count)
            program.add_diagnostic(Code::TargetLimit, resource.site,
                                   fmt::format("'{}' is in set {}, but the highest bind group on wgsl is {}",
                                               resource.name, slot->space, group_count - 1),
                                   diagnostics);
    }
}

}  // namespace

std::string Writer::format_entry_attributes() {
    if (plan_.stage != Stage::Compute) return plan_.stage == Stage::Vertex ? "@vertex" : "@fragment";
    std::vector<std::string> sizes;
    for (const Instruction& mode : index_.module.preamble) {
        for (size_t axis = 2; axis < 5 && mode.op == spv::OpExecutionMode && mode[1] == spv::ExecutionModeLocalSize;
             ++axis)
            sizes.push_back(std::to_string(mode[axis]));
    }
    for (const Instruction& constant : index_.module.get_globals()) {
        if (constant.op != spv::OpSpecConstantComposite ||
            index_.find_decoration(constant.id, spv::DecorationBuiltIn) != spv::BuiltInWorkgroupSize)
            continue;
        sizes.clear();
        for (const Id size : constant.operands) sizes.push_back(get_global(size).text);
    }
    return fmt::format("@compute @workgroup_size({})", fmt::join(sizes, ", "));
}

// WGSL treats every module-scope variable that a shader can write as non-uniform, including the private copy of an
// input.
bool Writer::is_varying_global(Id global) const {
    const auto resource = std::ranges::find(plan_.resources, global, &ResourcePlan::variable);
    if (resource != plan_.resources.end()) return resource->use.writes;
    const auto built_in = index_.find_decoration(global, spv::DecorationBuiltIn);
    return usages_.is_used_outside_entry(global) ||
           (built_in != spv::BuiltInWorkgroupId && built_in != spv::BuiltInNumWorkgroups);
}

// WGSL rejects a barrier unless its uniformity analysis proves that the whole workgroup reaches it.
void Writer::check_barriers() const {
    std::optional<spirv::Uniformity> uniformity;
    const auto is_varying = [this](const Instruction& variable) { return is_varying_global(variable.id); };
    for (const Id function : usages_.get_functions()) {
        for (const spirv::BasicBlock& block : index_.get_function(function).blocks) {
            const auto barrier = std::ranges::find(block.instructions, spv::OpControlBarrier, &Instruction::op);
            if (barrier == block.instructions.end()) continue;
            if (!uniformity) uniformity.emplace(index_, spirv::UniformityRules::Wgsl, is_varying);
            if (uniformity->is_divergent(block))
                throw BackendError(
                    "a barrier under a condition that may differ among invocations; WGSL treats only constants, "
                    "uniforms, read-only buffers, gl_WorkGroupID and gl_NumWorkGroups as uniform",
                    barrier->line);
        }
    }
}

Shader Writer::emit_shader() {
    check_barriers();
    Shader shader;
    // Unused specialization constants are declared too, because a pipeline may not override an undeclared one.
    for (const Instruction& constant : index_.module.get_globals()) {
        const auto id = index_.find_decoration(constant.id, spv::DecorationSpecId);
        if (id) get_global(constant.id);
        if (id && types_.is_fixed_constant(*id)) shader.fixed_constants.push_back(*id);
    }
    // Globals are named before any local.
    for (const Instruction& variable : index_.module.get_globals()) {
        const bool is_used =
            variable.op == spv::OpVariable && usages_[variable.id].read_count + usages_[variable.id].write_count > 0;
        if (!is_used || variable[0] == spv::StorageClassOutput) continue;
        try {
            get_global(variable.id);
        } catch (BackendError& error) {
            error.token = variable.line;
            throw;
        }
    }
    for (const Id id : usages_.get_functions())
        function_names_[id] =
            id == usages_.get_functions().front() ? "main" : namer_.make_global_name(index_.get_name(id), "function");

    std::vector<std::string> functions;
    for (const Id id : usages_.get_functions()) functions.push_back(emit_function(id));
    std::erase(functions, "");
    std::ranges::reverse(functions);
    std::string resources;
    for (const auto& [binding, declaration] : resources_) resources += declaration;
    std::string text = has_derivatives_ ? "diagnostic(off, derivative_uniformity);\n\n" : "";
    text += types_.declarations;
    for (const std::string* section : {&constants_, &resources, &variables_})
        text += *section + (section->empty() ? "" : "\n");
    shader.code = Blob(fmt::format("{}{}{}{}", text, entry_.format_declarations(), polyfills_.definitions,
                                   fmt::join(functions, "\n")));
    return shader;
}

}  // namespace lampc::wgsl

namespace lampc {

extern const Backend wgsl_backend = {
    .check = wgsl::check_bindings,
    .needs_linked_module = [](uint32_t /*version*/) { return true; },
    .print = [](const PrintContext& context) { return wgsl::Writer(context.module, context.plan).emit_shader(); },
};

}  // namespace lampc

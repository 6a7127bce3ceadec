#include "program/slot_limits.h"

#include <algorithm>
#include <utility>

#include "program/program_reporter.h"

namespace lampc {
namespace {

constexpr uint32_t inf = UINT32_MAX;
constexpr std::array<uint32_t, slot_kind_count> unlimited = {inf, inf, inf, inf, inf};

struct TargetSlots {
    Language language;
    uint32_t max_version;
    SlotLimits limits;
    std::span<const std::string_view, slot_kind_count> names;
};

using SlotNames = std::array<std::string_view, slot_kind_count>;
constexpr SlotNames gl_names = {"uniform buffer binding", "storage buffer binding", "texture unit", "", "image unit"};
constexpr SlotNames hlsl_names = {"b register", "u register", "t register", "s register", ""};
constexpr SlotNames msl_names = {"buffer index", "", "texture index", "sampler index", ""};
constexpr SlotNames set_names = {"binding", "binding", "binding", "binding", "binding"};

// Columns: slot counts and per-stage limits, both indexed by SlotKind; then the three location counts of SlotLimits.
// clang-format off
constexpr TargetSlots target_slots[] = {
    {Language::Spirv, inf, {unlimited,                           unlimited,               inf, inf, inf}, set_names},
    {Language::Glsl,  inf, {{36, 8, 48, 0, 8},                   {12, inf, 16, inf, inf}, 16,  32,  8},   gl_names},
    {Language::Essl,  100, {{inf, 4, 8, 0, 4},                   {inf, inf, 8, inf, inf}, 16,  32,  4},   gl_names},
    {Language::Essl,  inf, {{24, 4, 32, 0, 4},                   {12, inf, 16, inf, inf}, 16,  32,  4},   gl_names},
    {Language::Hlsl,  50,  {{14, 8, 128, 16, 0},                 unlimited,               32,  31,  8},   hlsl_names},
    {Language::Hlsl,  inf, {{14, 64, inf, 2048, 0},              unlimited,               32,  31,  8},   hlsl_names},
    {Language::Msl,   inf, {{msl_view_mask_slot, 0, 128, 16, 0}, unlimited,               31,  32,  8},   msl_names},
    {Language::Wgsl,  inf, {{1000, 1000, 1000, 1000, 1000},      {12, 8, 16, inf, 4},     16,  16,  8},   set_names},
};
// clang-format on
static_assert(static_cast<size_t>(std::end(target_slots)[-1].language) + 1 == language_count);

const TargetSlots& get_target_slots(Language language, uint32_t version) {
    return *std::ranges::find_if(
        target_slots, [&](const TargetSlots& row) { return row.language == language && version <= row.max_version; });
}

struct LimitChecker {
    Target target;
    SlotLimits limits;
    ProgramReporter reporter;
    std::array<bool, slot_kind_count> is_reported{};

    void check_slot(const LinkedResource& resource, const Slot& slot) {
        const uint64_t last = uint64_t{slot.index} + resource.get_slot_count() - 1;
        bool& is_kind_reported = is_reported[static_cast<size_t>(slot.kind)];
        if (last < limits.get_slot_count(slot.kind) || std::exchange(is_kind_reported, true)) return;
        reporter.report(Code::TargetLimit, resource.site, "'{}' needs {} {}, but the maximum on {} is {}",
                        resource.name, describe_slot_kind(slot.kind, target.language), last, target.get_name(),
                        limits.get_slot_count(slot.kind) - 1);
    }

    // These limits are fixed in Direct3D and Metal, and are the guaranteed minimums in desktop GL.
    void check_workgroup(const StageInterface& compute) const {
        constexpr uint64_t max_shared_bytes = 32768;
        constexpr uint64_t max_invocations = 1024;
        if (compute.shared_bytes > max_shared_bytes) {
            reporter.report(Code::TargetLimit, compute.shared_site,
                            "the shared variables use {} bytes, but {} allows {}", compute.shared_bytes,
                            target.get_name(), max_shared_bytes);
        }
        const uint64_t invocations =
            uint64_t{compute.workgroup_size[0]} * compute.workgroup_size[1] * compute.workgroup_size[2];
        if (invocations > max_invocations) {
            reporter.report(Code::TargetLimit, {Stage::Compute}, "a workgroup has {} invocations, but {} allows {}",
                            invocations, target.get_name(), max_invocations);
        }
    }

    void check_locations(std::span<const StageVariable> variables, uint32_t limit, std::string_view description) const {
        for (const StageVariable& variable : variables) {
            const uint64_t last = uint64_t{variable.location.value_or(0)} + variable.type.count_locations() - 1;
            if (last < limit) continue;
            reporter.report(Code::TargetLimit, variable.site, "{} '{}' needs location {}, but the maximum on {} is {}",
                            description, variable.name, last, target.get_name(), limit - 1);
            return;
        }
    }

    void check_resource_count(Stage stage, SlotKind kind, std::string_view description) const {
        const uint32_t limit = limits.per_stage[static_cast<size_t>(kind)];
        uint64_t count = 0;
        for (const LinkedResource& resource : reporter.program.resources) {
            const std::optional<Slot>& slot = resource.get_slots(target.language).main;
            if (!slot || slot->kind != kind || !resource.active_stages.has(stage) ||
                is_reported[static_cast<size_t>(kind)])
                continue;
            count += resource.get_slot_count();
            if (count <= limit) continue;
            reporter.report(Code::TargetLimit, resource.site,
                            "including '{}', the {} stage uses {} {}, but {} guarantees only {}", resource.name,
                            get_info(stage).display_name, count, description, target.get_name(), limit);
            return;
        }
    }
};

}  // namespace

SlotLimits get_slot_limits(Language language, uint32_t version) { return get_target_slots(language, version).limits; }

std::string_view describe_slot_kind(SlotKind kind, Language language) {
    return get_target_slots(language, 0).names[static_cast<size_t>(kind)];
}

void check_slot_limits(const LinkedProgram& program, Target target, uint32_t version, Diagnostics& diagnostics) {
    const SlotLimits limits = get_slot_limits(target.language, version);
    LimitChecker checker{target, limits, {program, diagnostics}};
    for (const LinkedResource& resource : program.resources) {
        const Slots& slots = resource.get_slots(target.language);
        for (const auto& slot : {slots.main, slots.sampler, slots.atomic_buffer}) {
            if (slot) checker.check_slot(resource, *slot);
        }
    }
    checker.check_locations(program.get_vertex_inputs(), limits.vertex_inputs, "vertex input");
    checker.check_locations(program.get_fragment_outputs(), limits.fragment_outputs, "fragment output");
    for (const LinkedStage& linked : program.stages) {
        const Stage stage = linked.get_stage();
        if (stage == Stage::Compute) checker.check_workgroup(linked.compiled->interface);
        if (stage == Stage::Fragment) checker.check_locations(linked.inputs, limits.varyings, "varying");
        if (stage == Stage::Vertex && program.stages.size() == 1)
            checker.check_locations(linked.outputs, limits.varyings, "varying");
        checker.check_resource_count(stage, SlotKind::Texture, "textures");
        checker.check_resource_count(stage, SlotKind::Buffer, "uniform blocks");
        checker.check_resource_count(stage, SlotKind::Storage, "storage blocks");
        checker.check_resource_count(stage, SlotKind::Image, "images");
    }
}

}  // namespace lampc

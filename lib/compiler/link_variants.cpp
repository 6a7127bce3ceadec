#include <span>

#include <fmt/format.h>

#include "backend/common/gl_names.h"
#include "compiler/pipeline.h"
#include "program/linker.h"
#include "program/lint/lints.h"
#include "program/variant_diagnostics.h"

namespace lampc {
namespace {

void for_each_pass(BuiltProgram& result, void (*apply)(const Effect&, LinkedProgram&)) {
    for (const BuiltEffect& effect : result.effects) {
        for (LinkedProgram& program : std::span(result.variants).subspan(effect.first_program, effect.program_count))
            apply(effect.effect, program);
    }
}

// Returns the warning that replaces the link error `mismatch`.
Diagnostics unlink_stages(LinkedProgram& program, const Diagnostic& mismatch, const fs::path& unpaired_stage) {
    assign_unlinked_locations(program);
    Diagnostics warning;
    warning
        .add(Code::StagesApart, mismatch.location,
             fmt::format("{}; assuming that '{}' runs between these stages, so they are built without linking",
                         mismatch.message.substr(0, mismatch.message.find(';')), unpaired_stage.filename().string()))
        .add_note({}, "list all the stages in a material to check them against each other");
    return warning;
}

void apply_values(const Material& material, BuiltProgram& result, Diagnostics& diagnostics) {
    if (result.effects.empty()) return apply_material_values(material, result.variants, diagnostics);
    apply_material_values(remap_texture_settings(material, result.effects[0].effect, result.variants[0]),
                          result.variants, diagnostics);
    for_each_pass(result, apply_sampler_states);
}

}  // namespace

bool link_variants(const PipelineContext& context, BuiltProgram& result) {
    const MaterialInput& input = context.input;
    Diagnostics& diagnostics = context.diagnostics;
    const size_t initial_error_count = diagnostics.get_error_count();
    VariantDiagnostics merged(input.material, result.variants);
    for (size_t i = 0; i < result.variants.size(); ++i) {
        LinkedProgram& program = result.variants[i];
        Diagnostics link_diagnostics;
        link_varyings(program, link_diagnostics);
        if (link_diagnostics.has_errors() && input.unpaired_stage) {
            link_diagnostics = unlink_stages(program, link_diagnostics.get_entries().front(), *input.unpaired_stage);
            result.has_missing_stages = true;
        }
        link_resources(program, link_diagnostics);
        lint_program({program, input.material, input.settings->project}, link_diagnostics);
        merged.add(i, link_diagnostics);
    }
    merged.report_merged(diagnostics);
    for_each_pass(result, apply_effect_parameters);
    assign_external_locations(result.variants, diagnostics);
    assign_slots(result.variants, input.settings->project, context.targets, diagnostics);
    assign_gl_names(result.variants);
    const bool is_linked = diagnostics.get_error_count() == initial_error_count;
    apply_values(input.material, result, diagnostics);
    return is_linked;
}

}  // namespace lampc

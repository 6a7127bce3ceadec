#include <utility>

#include "backend/emit.h"
#include "compiler/pipeline.h"
#include "frontend/frontend.h"
#include "program/light_buffer.h"
#include "program/variant_diagnostics.h"

namespace lampc {
namespace {

// In decreasing precedence: the variant, the command line, the material, the project.
Defines collect_defines(const MaterialInput& input, const Variant& variant) {
    Defines defines;
    for (size_t i = 0; i < input.material.axes.size(); ++i) {
        const VariantAxis& axis = input.material.axes[i];
        defines[axis.name.value] = {axis.values[variant.value_indices[i]], axis.name.location};
    }
    for (const Defines* layer :
         {&input.settings->forced_defines, &input.material.defines, &input.settings->project.defines})
        defines.insert(layer->begin(), layer->end());
    return defines;
}

std::optional<Translation> translate_file(const MaterialInput& input, const Variant& variant, size_t file_index,
                                          StageCompiler& stage_compiler, FileReader& files, Diagnostics& diagnostics) {
    const StageFile& file = input.material.stages[file_index];
    return select_frontend(input.material, file)
        .translate({file, input.material, input.settings->project, collect_defines(input, variant), files,
                    std::bind_front(&StageCompiler::run_query, &stage_compiler)},
                   diagnostics);
}

std::vector<LinkedStage> compile_sources(const PipelineContext& context, const std::vector<StageSource>& sources,
                                         Diagnostics& diagnostics) {
    std::vector<LinkedStage> stages(sources.size());
    context.stage_compiler.pool.for_each(
        sources.size(), [&](size_t i) { stages[i].compiled = context.stage_compiler.compile(sources[i]); });
    for (size_t i = 0; i < sources.size(); ++i) {
        const CompiledStage& compiled = *stages[i].compiled;
        report_stage_diagnostics(compiled.diagnostics, *sources[i].tokens, diagnostics);
        if (compiled.succeeded)
            check_light_buffer(compiled.interface, *sources[i].tokens, context.input.settings->project, diagnostics);
        stages[i].get_source = [tokens = sources[i].tokens] { return tokens; };
    }
    return stages;
}

// For a material with one file per stage.
bool compile_stage_files(const PipelineContext& context, BuiltProgram& result) {
    for (LinkedProgram& program : result.variants) program.stages.resize(context.input.material.stages.size());
    return context.for_each_stage(result, [&](size_t variant_index, size_t index, Diagnostics& diagnostics) {
        const Variant& variant = result.variants[variant_index].variant;
        const std::optional<Translation> translation =
            translate_file(context.input, variant, index, context.stage_compiler, context.files, diagnostics);
        if (!translation) return;
        LinkedStage& stage = result.variants[variant_index].stages[index];
        stage = std::move(compile_sources(context, translation->stages, diagnostics).front());
        check_source(*stage.get_source(), context.targets, diagnostics);

        // To bound memory, a material with many variants drops its tokens and preprocesses again on demand.
        constexpr size_t max_variants_with_tokens = 64;
        if (result.variants.size() <= max_variants_with_tokens) return;
        stage.get_source = [&input = context.input, &stage_compiler = context.stage_compiler,
                            &sources = context.sources, variant, index] {
            Diagnostics ignored;
            return translate_file(input, variant, index, stage_compiler, sources, ignored).value().stages[0].tokens;
        };
    });
}

// For a file that declares its programs: replaces each variant with one program per pass.
bool compile_effect(const PipelineContext& context, BuiltProgram& result) {
    struct CompiledEffect {
        std::optional<Translation> translation;
        std::vector<LinkedStage> stages;
        Diagnostics diagnostics;
    };
    const std::vector<LinkedProgram> variants = std::exchange(result.variants, {});
    std::vector<CompiledEffect> effects(variants.size());
    context.stage_compiler.pool.for_each(variants.size(), [&](size_t i) {
        auto& [translation, stages, diagnostics] = effects[i];
        translation =
            translate_file(context.input, variants[i].variant, 0, context.stage_compiler, context.files, diagnostics);
        if (translation) stages = compile_sources(context, translation->stages, diagnostics);
    });

    VariantDiagnostics merged(context.input.material, variants);
    for (size_t i = 0; i < variants.size(); ++i) merged.add(i, effects[i].diagnostics);
    if (!merged.report_merged(context.diagnostics)) return false;
    for (size_t i = 0; i < variants.size(); ++i) {
        const Variant& variant = variants[i].variant;
        const Translation& translation = *effects[i].translation;
        if (translation.programs.empty()) return false;
        const size_t first_index = result.variants.size();
        result.effects.push_back({variant, translation.effect, first_index, translation.programs.size()});
        result.variants.resize(first_index + translation.programs.size());
        translation.effect.for_each_program([&](const PassProgram& pass) {
            LinkedProgram& program = result.variants[first_index + pass.index];
            program.variant = {variant.name.empty() ? pass.name : variant.name + '.' + pass.name, variant.value_indices,
                               true};
            for (const size_t stage : translation.programs[pass.index])
                program.stages.push_back(effects[i].stages[stage]);
        });
    }
    return true;
}

}  // namespace

bool compile_stages(const PipelineContext& context, BuiltProgram& result) {
    const Material& material = context.input.material;
    for (Variant& variant : list_variants(material.axes)) result.variants.push_back({std::move(variant)});
    return select_frontend(material, material.stages.front()).declares_programs ? compile_effect(context, result)
                                                                                : compile_stage_files(context, result);
}

}  // namespace lampc

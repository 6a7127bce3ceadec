#include "compiler/compiler.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "codegen/headers.h"
#include "codegen/pass_merging.h"
#include "codegen/reflection.h"
#include "compiler/pipeline.h"
#include "program/light_buffer.h"
#include "program/variant_diagnostics.h"
#include "support/strings.h"

namespace lampc {
namespace {

// An unversioned target in a material also allows the project's pinned versions of that language.
std::vector<Target> select_targets(const Material& material, const ProjectSettings& settings,
                                   Diagnostics& diagnostics) {
    std::vector<Target> targets = settings.project.targets;
    if (material.targets.empty()) return targets;
    std::erase_if(targets, [&](Target target) {
        return std::ranges::none_of(material.targets, [&](const Located<Target>& allowed) {
            return allowed.value == target || allowed.value == Target{target.language};
        });
    });
    // With -t, building for one platform at a time is normal.
    if (targets.empty() && !settings.targets_forced) {
        diagnostics.add(
            Code::NoTargets, material.targets.front().location,
            "none of these targets is enabled in the project, so the material is checked but produces no output");
    }
    return targets;
}

void check_textures_exist(const PipelineContext& context) {
    const Material& material = context.input.material;
    const Project& project = context.input.settings->project;
    for (const SamplerSettings& sampler : material.samplers) {
        if (!sampler.texture) continue;
        const fs::path& path = sampler.texture->value;
        const bool is_external = material.allows_external_textures &&
                                 (project.has_dependencies || is_in_directory(path, project.root / "builtins"));
        if (is_external || context.files.exists(path)) continue;
        context.diagnostics.add(Code::MissingTexture, sampler.texture->location,
                                fmt::format("cannot find the texture '{}'", context.sources.get_display_name(path)));
    }
}

// Returns nullopt on an error, or if there is no target to build.
std::optional<BuiltProgram> build_program(PipelineContext& context, OutputMode mode) {
    const MaterialInput& input = context.input;
    if (input.material.stages.empty()) return std::nullopt;
    context.targets = select_targets(input.material, *input.settings, context.diagnostics);
    check_textures_exist(context);
    BuiltProgram result{input.name, input.settings->project.root, input.material.axes};
    if (!compile_stages(context, result)) return std::nullopt;
    if (link_variants(context, result) && mode != OutputMode::Tables) emit_shaders(context, result);
    if (context.diagnostics.has_errors() || context.targets.empty()) return std::nullopt;
    return result;
}

Digest compute_layout_digest(const BuiltProgram& program) {
    Hasher hasher;
    for (const LinkedProgram& variant : program.variants) {
        for (const LinkedResource& resource : variant.resources)
            add_to_hash(hasher.add(resource.label, resource.array_length.value_or(1)), resource.layout);
        for (const auto variables : {variant.get_vertex_inputs(), variant.get_fragment_outputs()}) {
            for (const StageVariable& variable : variables)
                add_to_hash(hasher.add(variable.name, variable.location.value_or(0)), variable.type);
        }
    }
    return hasher.get_digest();
}

void record_light_capacity(const LinkedProgram& variant, OutputSet& result) {
    for (const LinkedResource& resource : variant.resources) {
        const std::optional<uint32_t> capacity = get_light_capacity(resource);
        if (capacity && (!result.light_capacity || *capacity > result.light_capacity->first))
            result.light_capacity = {*capacity, variant.resolve_site(resource.site)};
    }
}

void add_shaders(const PipelineContext& context, const BuiltProgram& program, size_t variant_index,
                 const CompilerCommands& compilers, const OutputCollector& collector) {
    const LinkedProgram& variant = program.variants[variant_index];
    for (size_t stage_index = 0; stage_index < variant.stages.size(); ++stage_index) {
        const Stage stage = variant.stages[stage_index].get_stage();
        const size_t source_index = context.input.sources.size() > 1 ? stage_index : 0;
        for (size_t i = 0; i < program.targets.size(); ++i) {
            const std::string path = program.get_shader_path(variant, stage, program.targets[i].target);
            const Blob& code = program.shaders[variant_index][stage_index][i]->code;
            collector.result.outputs.push_back({path, source_index, code});
            if (!compilers.has_any()) continue;
            for (Bytecode& bytecode : compile_bytecode(compilers, code.get_bytes(), stage, program.targets[i],
                                                       variant.resolve_site({stage}), context.diagnostics)) {
                collector.add_output(
                    path.substr(0, path.rfind('.') + 1).append(bytecode.extension),
                    [&] { return std::move(bytecode.bytes); }, source_index);
            }
        }
    }
}

void generate_outputs(const PipelineContext& context, const BuiltProgram& program, const CompilerOptions& options,
                      const OutputCollector& collector) {
    const OutputMode mode = collector.mode;
    OutputSet& result = collector.result;
    // Headers, tables and reflection describe an effect once per variant instead of once per pass.
    const BuiltProgram merged = program.effects.empty() ? BuiltProgram() : merge_passes(program);
    const BuiltProgram& interface = program.effects.empty() ? program : merged;
    if (mode == OutputMode::Tables)
        collector.add_output(program.name, [&] { return generate_layout_table(interface); });
    if (collector.needs_files() || mode == OutputMode::Headers)
        collector.add_header(".h", generate_program_header(build_header_model(interface), options.header_language));
    if (collector.needs_files() || mode == OutputMode::Reflection) {
        const size_t first_index = result.outputs.size();
        result.outputs.resize(first_index + interface.variants.size());
        context.stage_compiler.pool.for_each(interface.variants.size(), [&](size_t i) {
            result.outputs[first_index + i] = {
                fmt::format("reflection/{}.json", interface.get_stem(interface.variants[i])), 0,
                collector.make_content([&] { return generate_reflection_json(interface, i, program); })};
        });
    }
    for (size_t i = 0; i < program.variants.size(); ++i) {
        if (collector.needs_files()) add_shaders(context, program, i, options.compilers, collector);
        record_light_capacity(program.variants[i], result);
    }
    if (mode == OutputMode::Files) result.layout_digest = compute_layout_digest(program);
    if (collector.needs_embedded_headers()) collector.add_header(".shaders.h", generate_shaders_header(program));
}

void check_header_name(const std::string& name, const ResolvedLocation& location, Diagnostics& diagnostics) {
    static const std::vector<std::string_view> standard_headers = split_string(
        "assert complex ctype errno features fenv float inttypes limits locale malloc math memory setjmp signal "
        "stdarg stdbool stddef stdint stdio stdlib string strings threads time unistd wchar",
        " ");
    if (!contains(standard_headers, name)) return;
    diagnostics.add(Code::HeaderName, location,
                    fmt::format("on an include path, this program's {0}.h would shadow the standard <{0}.h>; rename "
                                "the program or move it into a subdirectory",
                                name));
}

}  // namespace

bool PipelineContext::for_each_stage(const BuiltProgram& result,
                                     const std::function<void(size_t, size_t, Diagnostics&)>& step) const {
    std::vector<std::pair<size_t, size_t>> indices;
    for (size_t variant = 0; variant < result.variants.size(); ++variant) {
        for (size_t stage = 0; stage < result.variants[variant].stages.size(); ++stage)
            indices.emplace_back(variant, stage);
    }
    std::vector<Diagnostics> stage_diagnostics(indices.size());
    stage_compiler.pool.for_each(indices.size(),
                                 [&](size_t i) { step(indices[i].first, indices[i].second, stage_diagnostics[i]); });
    VariantDiagnostics merged(input.material, result.variants);
    for (size_t i = 0; i < indices.size(); ++i) merged.add(indices[i].first, stage_diagnostics[i]);
    return merged.report_merged(diagnostics);
}

CompiledMaterial Compiler::compile(const MaterialInput& input, OutputMode mode, FileReader* reader) {
    CompiledMaterial result{{}, input.diagnostics};
    PipelineContext context{input, stage_compiler_, sources_, reader != nullptr ? *reader : sources_,
                            result.diagnostics};
    const OutputCollector collector{input.name, mode, options_.embed, stage_compiler_.spill_file, result};
    if (std::optional<BuiltProgram> program = build_program(context, mode)) {
        generate_outputs(context, *program, options_, collector);
        if (mode == OutputMode::Preview || options_.retains_program) result.program = std::move(program);
    }
    if (collector.needs_files()) {
        const ResolvedLocation location = sources_.locate_file(input.sources.front());
        check_header_name(input.name, location, result.diagnostics);
        collector.check_name_lengths(location, result.diagnostics);
    }
    if (result.diagnostics.has_errors()) return {{}, std::move(result.diagnostics)};
    return result;
}

}  // namespace lampc

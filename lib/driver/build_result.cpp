#include "driver/build_result.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "codegen/headers.h"
#include "codegen/json_output.h"

namespace lampc {
namespace {

void build_light(BuildUnit& unit, const SourceFile& file, const OutputCollector& collector, BuildResult& result) {
    const std::optional<LightDocument> document = std::get<LightFormat>(unit.type).read(file, unit.diagnostics);
    if (!document) return;
    if (collector.needs_files())
        collector.add_output(fmt::format("lights/{}.json", unit.name), [&] { return generate_light_json(*document); });
    if (collector.mode == OutputMode::Headers || collector.needs_embedded_headers())
        collector.add_header(".light.h", generate_light_header(unit.name, document->light));
    if (collector.mode == OutputMode::Preview) result.light = document->light;
}

void build_scene(BuildUnit& unit, const SourceFile& file, FileReader& files, const OutputCollector& collector,
                 BuildResult& result) {
    const SceneFormat& format = std::get<SceneFormat>(unit.type);
    const Project& project = unit.settings->project;
    const Scene scene = format.read(file, project, files, unit.diagnostics);
    if (collector.mode == OutputMode::Preview) result.scene = scene;
    using Packing = SceneFormat::Packing;
    if (format.packing == Packing::Never || (format.packing == Packing::WithLights && scene.lights.empty())) return;
    std::string buffer = pack_scene(scene, project.max_light_count, unit.diagnostics);
    result.light_count = static_cast<uint32_t>(std::ranges::count_if(
        scene.lights, [](const LightInstance& instance) { return instance.light.type != LightType::Ambient; }));
    if (collector.mode == OutputMode::Headers || collector.needs_embedded_headers())
        collector.add_header(".scene.h", generate_scene_header(unit.name, scene, buffer));
    if (collector.needs_files())
        collector.add_output(fmt::format("scenes/{}.bin", unit.name), [&] { return std::move(buffer); });
}

}  // namespace

BuildResult build_unit(BuildUnit& unit, OutputMode mode, Compiler& compiler, const Options& options,
                       FileReader* reader) {
    if (unit.is_program()) {
        CompiledMaterial compiled = compiler.compile(unit, mode, reader);
        unit.diagnostics = std::move(compiled.diagnostics);
        return {std::move(static_cast<OutputSet&>(compiled))};
    }
    SourceManager& files = compiler.get_sources();
    const ResolvedLocation location = files.locate_file(unit.sources.front());
    BuildResult result;
    const OutputCollector collector{unit.name, mode, options.embed, compiler.get_stage_compiler().spill_file, result};
    if (const ReadResult source = files.read_file(unit.sources.front()); source.file == nullptr) {
        report_unreadable(source, location.file, {}, unit.diagnostics);
    } else if (std::holds_alternative<LightFormat>(unit.type)) {
        build_light(unit, *source.file, collector, result);
    } else {
        build_scene(unit, *source.file, files, collector, result);
    }
    collector.check_name_lengths(location, unit.diagnostics);
    return unit.diagnostics.has_errors() ? BuildResult() : std::move(result);
}

}  // namespace lampc

#include "driver/build_session.h"

#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "platform/system.h"
#include "support/strings.h"

namespace lampc {

BuildSession::BuildSession(const Options& options, OutputMode mode, const FileSystem& file_system)
    : options(options),
      pool(options.thread_count != 0 ? options.thread_count : os::get_core_count()),
      compiler(file_system, pool, options),
      files(compiler.get_sources()) {
    discovered = discover_inputs(options, files, diagnostics);
    units = make_units(discovered, files, pool);
    if (mode == OutputMode::Tables || mode == OutputMode::Reflection || options.header_language != HeaderLanguage::C)
        std::erase_if(units, [](const BuildUnit& unit) { return !unit.is_program(); });
    if (units.empty() && !diagnostics.has_errors()) {
        const std::string_view expected =
            discovered.inputs.empty() ? "lights, scenes, materials or shaders" : "materials or shaders";
        diagnostics.add(Code::NoInput, {},
                        fmt::format("found no {} in '{}'", expected, options.paths.front().string()));
    }
    // A preview renders with OpenGL regardless of the material's targets.
    for (BuildUnit& unit : units) {
        if (mode == OutputMode::Preview) unit.material.targets.clear();
    }
    build_units(mode);
    compiler.get_stage_compiler().cache.trim();
    if (mode != OutputMode::Tables) report_conflicts();
    report_light_overflows();
    for (BuildUnit& unit : units) unit.diagnostics.apply_warning_levels(unit.settings->project.warnings);
}

void BuildSession::build_units(OutputMode mode) {
    results.resize(units.size());
    std::mutex progress_mutex;
    size_t done_count = 0;
    pool.for_each(units.size(), [&](size_t i) {
        results[i] = mode == OutputMode::Files ? update_unit(units[i], compiler, options)
                                               : build_unit(units[i], mode, compiler, options);
        if (options.show_progress == nullptr) return;
        const std::lock_guard lock(progress_mutex);
        options.show_progress(++done_count, units.size());
    });
}

// Any material of a project may be drawn in any of its scenes, so each scene is checked against the shortest array.
void BuildSession::report_light_overflows() {
    // For each project, the index of the unit with the shortest array.
    std::map<const ProjectSettings*, size_t> shortest_indices;
    for (size_t i = 0; i < units.size(); ++i) {
        if (!results[i].light_capacity) continue;
        size_t& shortest = shortest_indices.try_emplace(units[i].settings.get(), i).first->second;
        if (results[i].light_capacity->first < results[shortest].light_capacity->first) shortest = i;
    }
    for (size_t i = 0; i < units.size(); ++i) {
        const auto shortest = shortest_indices.find(units[i].settings.get());
        if (shortest == shortest_indices.end()) continue;
        const auto& [capacity, declaration] = *results[shortest->second].light_capacity;
        if (results[i].light_count <= capacity) continue;
        const std::string message =
            fmt::format("the scene has {} excluding ambient lights, but the LightBuffer of '{}' has a capacity of {}",
                        format_count(results[i].light_count, "light"), units[shortest->second].name, capacity);
        Diagnostics& scene_diagnostics = units[i].diagnostics;
        scene_diagnostics.add(Code::LightsLeftOut, files.locate_file(units[i].sources.front()), message)
            .add_note(declaration,
                      "the LightBuffer is declared here; lighting.glsl sets its length to MAX_LIGHT_COUNT");
    }
}

// If two units produce the same output path or header identifier, both fail.
void BuildSession::report_conflicts() {
    std::unordered_map<std::string_view, size_t> owners(units.size());
    for (size_t i = 0; i < units.size(); ++i) {
        bool is_reported = false;
        const auto register_name = [&](std::string_view name, std::string_view verb) {
            const size_t owner = owners.try_emplace(name, i).first->second;
            if (owner == i || std::exchange(is_reported, true)) return;
            const ResolvedLocation first = files.locate_file(units[owner].sources.front());
            for (BuildUnit* unit : {&units[owner], &units[i]}) {
                unit->diagnostics.add(
                    Code::OutputConflict, files.locate_file(units[i].sources.front()),
                    fmt::format("this file and '{}' would both {} '{}'; rename one of them", first.file, verb, name));
            }
        };
        for (const Output& output : results[i].outputs) register_name(output.path, "write");
        for (const std::string& identifier : results[i].identifiers) register_name(identifier, "define");
    }
}

bool BuildSession::has_succeeded(const BuildUnit& unit) const {
    return !unit.settings->has_errors && !unit.diagnostics.has_errors() &&
           !(options.strict && unit.diagnostics.get_warning_count() > 0);
}

bool BuildSession::has_all_succeeded() const {
    return !diagnostics.has_errors() &&
           std::ranges::all_of(units, [&](const BuildUnit& unit) { return has_succeeded(unit); });
}

Diagnostics BuildSession::collect_diagnostics() const {
    Diagnostics merged = diagnostics;
    for (const BuildUnit& unit : units) merged.append(unit.diagnostics);
    merged.sort_and_deduplicate();
    return merged;
}

}  // namespace lampc

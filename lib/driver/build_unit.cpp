#include "driver/build_unit.h"

#include <set>
#include <utility>

#include "asset/builtin_effects.h"
#include "asset/paths.h"
#include "frontend/frontend.h"
#include "support/sort.h"
#include "support/strings.h"

namespace lampc {
namespace {

void read_material(BuildUnit& unit, SourceManager& files) {
    const ReadResult result = files.read_file(unit.sources.front());
    if (result.file == nullptr) {
        report_unreadable(result, files.get_display_name(unit.sources.front()), {}, unit.diagnostics);
        return;
    }
    const Project& project = unit.settings->project;
    unit.material_digest = result.file->get_digest();
    unit.material = std::get<MaterialFormat>(unit.type).read(*result.file, project.root, unit.diagnostics);
    for (StageFile& stage : unit.material.stages) {
        const SourceFile* shader =
            is_builtin(stage.path)
                ? nullptr
                : files.find_file(list_path_candidates(stage.written_path.value, result.file->get_path(), project))
                      .file;
        if (shader != nullptr) stage.path = shader->get_path();
    }
}

void add_material_shaders(const BuildUnit& unit, SourceManager& files, std::set<fs::path>& referenced) {
    for (const StageFile& stage : unit.material.stages) referenced.insert(stage.path);
    if (!unit.is_material() || !unit.material.stages.empty()) return;
    // The shaders that an unparsable material mentions must not be built as programs of their own.
    const SourceFile* file = files.read_file(unit.sources.front()).file;
    for (const std::string_view fragment : split_string(file != nullptr ? file->get_text() : "", "\"'")) {
        if (classify_file(fragment))
            referenced.insert(resolve_path(std::string(fragment), file->get_path(), unit.settings->project.root));
    }
}

// A header may have the extension of an effect, but need not compile on its own.
void add_effect_includes(const Input& input, SourceManager& files, std::set<fs::path>& referenced) {
    const auto* shader = std::get_if<ShaderFormat>(&input.type);
    if (shader == nullptr || shader->frontend == nullptr || shader->frontend->list_includes == nullptr) return;
    const SourceFile* effect = files.read_file(input.path).file;
    if (effect == nullptr) return;
    for (std::vector<const SourceFile*> worklist = {effect}; !worklist.empty();) {
        const SourceFile& file = *worklist.back();
        worklist.pop_back();
        for (const std::string& name : shader->frontend->list_includes(file)) {
            const fs::path& path = file.get_path();
            const SourceFile* included =
                files.find_file(collect_include_candidates({name}, path, path, input.settings->project)).file;
            if (included != nullptr && !shader->frontend->has_entry_points(*included) &&
                referenced.insert(included->get_path()).second)
                worklist.push_back(included);
        }
    }
}

bool has_stage(const BuildUnit& unit, Stage stage) {
    return std::ranges::find(unit.material.stages, stage, &StageFile::stage) != unit.material.stages.end();
}

void assign_unpaired_stages(std::span<BuildUnit> programs) {
    std::map<fs::path, fs::path> unpaired_by_directory;
    for (const BuildUnit& program : programs) {
        const StageFile& first = program.material.stages.front();
        if (is_intermediate_stage(first.stage)) unpaired_by_directory.try_emplace(first.path.parent_path(), first.path);
    }
    for (BuildUnit& program : programs) {
        const auto unpaired = unpaired_by_directory.find(program.sources.front().parent_path());
        if (unpaired != unpaired_by_directory.end()) program.unpaired_stage = unpaired->second;
    }
}

BuildUnit make_unit(const Input& input, const fs::path& base) {
    return {{std::string(find_relative_path(input.stem, base).value()), {input.path}, input.settings}, input.type};
}

std::vector<BuildUnit> group_shaders(const DiscoveredInputs& discovered, const std::set<fs::path>& referenced,
                                     const SourceManager& files) {
    std::vector<BuildUnit> programs;
    std::map<std::string_view, size_t> by_stem;
    for (const Input& input : discovered.inputs) {
        const auto* shader = std::get_if<ShaderFormat>(&input.type);
        if (shader == nullptr || referenced.contains(input.path)) continue;
        const bool declares_programs = shader->frontend != nullptr;
        size_t index = shader->stage == Stage::Compute || declares_programs
                           ? programs.size()
                           : by_stem.try_emplace(input.stem, programs.size()).first->second;
        // a.vert and a.VERT become two programs, which are then reported as an output conflict.
        if (index < programs.size() && has_stage(programs[index], shader->stage)) index = programs.size();
        if (index == programs.size()) programs.push_back(make_unit(input, discovered.base_directory));
        programs[index].material.declares_programs = declares_programs;
        programs[index].material.stages.push_back(
            {shader->stage, input.path, {files.get_display_name(input.path), {}}});
    }
    for (BuildUnit& program : programs) {
        std::ranges::sort(program.material.stages, {}, &StageFile::stage);
        program.sources.clear();
        for (const StageFile& stage : program.material.stages) program.sources.push_back(stage.path);
    }
    assign_unpaired_stages(programs);
    return programs;
}

void disambiguate_compute_names(std::vector<BuildUnit>& units) {
    std::map<std::string, int> name_counts;
    for (const BuildUnit& unit : units) {
        if (unit.is_program()) ++name_counts[unit.name];
    }
    for (BuildUnit& unit : units) {
        if (has_stage(unit, Stage::Compute) && name_counts[unit.name] > 1) unit.name += ".comp";
    }
}

}  // namespace

std::vector<BuildUnit> make_units(const DiscoveredInputs& discovered, SourceManager& files, ThreadPool& pool) {
    std::vector<BuildUnit> units;
    units.reserve(discovered.inputs.size());
    std::vector<size_t> material_indices;
    for (const Input& input : discovered.inputs) {
        if (std::holds_alternative<MaterialFormat>(input.type)) material_indices.push_back(units.size());
        if (!std::holds_alternative<ShaderFormat>(input.type))
            units.push_back(make_unit(input, discovered.base_directory));
    }
    pool.for_each(material_indices.size(), [&](size_t i) { read_material(units[material_indices[i]], files); });
    std::set<fs::path> referenced;
    for (const BuildUnit& unit : units) add_material_shaders(unit, files, referenced);
    for (const Input& input : discovered.inputs) add_effect_includes(input, files, referenced);
    std::ranges::move(group_shaders(discovered, referenced, files), std::back_inserter(units));
    std::erase_if(units, [](const BuildUnit& unit) { return unit.is_program() && unit.settings->is_unreadable; });
    disambiguate_compute_names(units);
    sort_by_text(units, [](const BuildUnit& unit) -> const std::string& { return unit.name; });
    return units;
}

}  // namespace lampc

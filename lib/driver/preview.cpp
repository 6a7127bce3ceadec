#include "driver/preview.h"

#include <fmt/format.h>

#include "asset/builtin_effects.h"
#include "driver/output_files.h"
#include "preview/naming_conventions.h"
#include "preview/preview_scene.h"
#include "preview/render.h"
#include "program/light_buffer.h"
#include "support/strings.h"

namespace lampc {
namespace {

bool check_single_input(BuildSession& session) {
    if (session.units.size() > 1) {
        session.diagnostics.add(Code::Usage, {},
                                fmt::format("a preview shows one material, light or scene, but found '{}' and '{}'",
                                            session.files.get_display_name(session.units[0].sources.front()),
                                            session.files.get_display_name(session.units[1].sources.front())));
    }
    return !session.diagnostics.has_errors() && session.has_succeeded(session.units.front());
}

std::optional<Scene> find_scene(const BuildResult& result) {
    return result.light ? make_single_light_scene(*result.light) : result.scene;
}

std::optional<BuiltProgram> build_lit_program(BuildSession& session, const Scene& scene) {
    ProjectSettings settings{
        .project = {.max_light_count = std::max<uint32_t>(scene.lights.size(), 1), .targets = {{Language::Glsl}}}};
    MaterialInput input{.settings = std::make_shared<const ProjectSettings>(std::move(settings))};
    input.material.stages = list_builtin_effect_stages("lit", {});
    // Its diagnostics are dropped, because the user did not write this program.
    return session.compiler.compile(input, OutputMode::Preview).program;
}

bool matches_defines(const Variant& variant, const BuiltProgram& built_program, const Defines& defines) {
    for (size_t axis = 0; axis < built_program.axes.size(); ++axis) {
        const auto define = defines.find(built_program.axes[axis].name.value);
        if (define != defines.end() &&
            define->second.value != built_program.axes[axis].values[variant.value_indices[axis]])
            return false;
    }
    return true;
}

struct PreviewSelection {
    size_t program_index;
    PreviewScene scene_kind = PreviewScene::Default;
};

std::optional<PreviewSelection> select_pass(BuiltProgram& built_program, const BuiltEffect& effect,
                                            const std::string& pass_name, Diagnostics& diagnostics) {
    std::optional<PreviewSelection> selection;
    std::vector<std::string_view> names;
    effect.effect.for_each_program([&](const PassProgram& pass) {
        names.emplace_back(pass.name);
        if (!selection &&
            (pass_name.empty() || to_lower_case(pass.name + '.').starts_with(to_lower_case(pass_name + '.'))))
            selection = {effect.first_program + pass.index,
                         pass.has_sprite_stage() ? PreviewScene::Sprite : PreviewScene::Direct3d};
    });
    if (selection)
        apply_effect_semantics(built_program.variants[selection->program_index], effect.effect);
    else
        diagnostics.add(Code::Usage, {},
                        fmt::format("the effect has no pass '{}'; its first pass is '{}'{}", pass_name, names.front(),
                                    format_suggestion(pass_name, names)));
    return selection;
}

std::optional<PreviewSelection> select_program(BuiltProgram& built_program, const Defines& defines,
                                               const std::string& pass, Diagnostics& diagnostics) {
    for (const BuiltEffect& effect : built_program.effects) {
        if (matches_defines(effect.variant, built_program, defines))
            return select_pass(built_program, effect, pass, diagnostics);
    }
    for (size_t index = 0; pass.empty() && index < built_program.variants.size(); ++index) {
        if (matches_defines(built_program.variants[index].variant, built_program, defines))
            return PreviewSelection{index};
    }
    diagnostics.add(Code::Usage, {},
                    !pass.empty() && built_program.effects.empty()
                        ? "--pass requires a .fx effect"
                        : "the material has no variant that matches the -D values");
    return std::nullopt;
}

std::map<std::string, RgbaImage> load_textures(const LinkedProgram& program, BuildSession& session) {
    std::map<std::string, RgbaImage> textures;
    for (const LinkedResource& resource : program.resources) {
        if (!resource.sampler_settings || !resource.sampler_settings->texture) continue;
        const Located<fs::path>& path = *resource.sampler_settings->texture;
        const ReadResult result = session.files.read_file(path.value);
        if (result.is_missing()) continue;
        if (result.file == nullptr) {
            report_unreadable(result, session.files.get_display_name(path.value), path.location, session.diagnostics);
        } else if (auto image = decode_image(result.file->get_text(), program.variant.is_pass)) {
            textures[resource.name] = std::move(*image);
        } else {
            session.diagnostics.add(
                Code::PreviewUnknown, path.location,
                "the preview supports only PNG, JPEG, TGA and BMP, so it uses a placeholder for this texture");
        }
    }
    return textures;
}

void draw_preview(BuildSession& session, const std::optional<Scene>& explicit_scene, const PreviewOptions& preview) {
    const BuildUnit& unit = session.units.front();
    const BuildResult& result = session.results.front();
    const ResolvedLocation input_location = session.files.locate_file(unit.sources.front());
    const Scene scene = explicit_scene.value_or(find_scene(result).value_or(make_default_lights()));
    std::optional<BuiltProgram> built_program = unit.is_program() ? result.program : build_lit_program(session, scene);
    if (!built_program) {
        session.diagnostics.add(Code::NoInput, input_location, "this input produces no program to render");
        return;
    }
    const std::optional<PreviewSelection> selection =
        select_program(*built_program, session.options.defines, preview.pass, session.diagnostics);
    if (!selection) return;
    const LinkedProgram& program = built_program->variants[selection->program_index];
    if (program.find_stage(Stage::Vertex) == nullptr || program.find_stage(Stage::Fragment) == nullptr) {
        session.diagnostics.add(Code::NoInput, input_location, "a preview needs a vertex and a fragment stage");
        return;
    }
    const auto is_light_buffer = [](const Resource& block) { return get_light_capacity(block).has_value(); };
    if (explicit_scene && std::ranges::none_of(program.resources, is_light_buffer)) {
        session.diagnostics.add(Code::PreviewUnknown, input_location,
                                "this program has no LightBuffer, so the lights of --scene have no effect");
    }
    const ClipSpace clip_space = result.program ? unit.settings->project.clip_space : ClipSpace();
    const auto png = render_preview({*built_program, selection->program_index, selection->scene_kind, scene, clip_space,
                                     load_textures(program, session), preview.size},
                                    session.diagnostics);
    session.diagnostics.apply_warning_levels(unit.settings->project.warnings);
    if (png && !session.diagnostics.has_errors())
        write_single_output(session, preview.destination, *png, {"a PNG", "\x89PNG"});
}

}  // namespace

Diagnostics write_preview(Options options, const PreviewOptions& preview) {
    options.targets = {{Language::Glsl}};
    BuildSession session(options, OutputMode::Preview);
    bool is_ready = check_single_input(session);
    std::optional<Scene> scene;
    if (!preview.scene.empty()) {
        Options scene_options = options;
        scene_options.paths = {preview.scene};
        BuildSession scene_session(scene_options, OutputMode::Preview);
        if (check_single_input(scene_session)) {
            scene = find_scene(scene_session.results.front());
            if (!scene) scene_session.diagnostics.add(Code::Usage, {}, "--scene requires a scene or a light");
        }
        is_ready &= scene.has_value();
        session.diagnostics.append(scene_session.collect_diagnostics());
    }
    if (is_ready) draw_preview(session, scene, preview);
    return session.collect_diagnostics();
}

}  // namespace lampc

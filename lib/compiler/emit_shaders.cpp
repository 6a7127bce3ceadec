#include <algorithm>
#include <utility>

#include "backend/emit.h"
#include "compiler/pipeline.h"
#include "program/linked_module.h"

namespace lampc {
namespace {

class ShaderBuilder {
public:
    ShaderBuilder(const PipelineContext& context, BuiltProgram& result) : context_(context), result_(result) {
        for (const LinkedProgram& program : result_.variants) {
            lowered_.emplace_back(program.stages.size());
            result_.shaders.emplace_back(program.stages.size());
        }
    }

    void run() {
        const auto run_step = [&](auto step) { return context_.for_each_stage(result_, std::bind_front(step, this)); };
        if (!run_step(&ShaderBuilder::lower_one_stage)) return;
        select_versions();
        if (run_step(&ShaderBuilder::check_targets)) run_step(&ShaderBuilder::emit_one_stage);
    }

private:
    using LoweredStage = StageCompiler::LoweredStage;

    void lower_one_stage(size_t variant, size_t index, Diagnostics& diagnostics) {
        const LinkedProgram& program = result_.variants[variant];
        const LinkedStage& stage = program.stages[index];
        lowered_[variant][index] = stage_compiler_.lower(program, stage);
        if (const auto* error = std::get_if<BackendError>(lowered_[variant][index].result.get()))
            report_lowering_error(*error, *stage.get_source(), diagnostics);
    }

    void select_versions() {
        FeatureUses features;
        uint32_t spirv_version = 0;
        for (const std::vector<LoweredStage>& stages : lowered_) {
            for (const LoweredStage& lowered : stages)
                features.insert(lowered.get_stage().features.begin(), lowered.get_stage().features.end());
        }
        for (const LinkedProgram& program : result_.variants) {
            for (const LinkedStage& stage : program.stages)
                spirv_version = std::max(spirv_version, stage.compiled->spirv_version);
        }
        for (const Target target : context_.targets) {
            result_.targets.push_back(
                {target, target.language == Language::Spirv ? spirv_version : select_version(target, features)});
        }
    }

    void check_targets(size_t variant, size_t index, Diagnostics& diagnostics) {
        const LinkedProgram& program = result_.variants[variant];
        const LinkedStage& stage = program.stages[index];
        const FeatureUses& features = lowered_[variant][index].get_stage().features;
        if (std::ranges::any_of(result_.targets, [&](const TargetVersion& target) {
                return has_unsupported_features(target, features);
            })) {
            report_unsupported_features(result_.targets, features, create_linked_module(program, stage),
                                        *stage.get_source(), diagnostics);
        }
        for (size_t i = 0; index == 0 && i < result_.targets.size(); ++i)
            check_program(program, result_.targets[i], diagnostics);
    }

    bool is_rasterizer_input(const LinkedProgram& program, size_t index) const {
        const Stage stage = program.stages[index].get_stage();
        const bool is_last =
            index + 1 == program.stages.size() || program.stages[index + 1].get_stage() == Stage::Fragment;
        return is_last && !result_.has_missing_stages && stage < Stage::Fragment && stage != Stage::TessControl;
    }

    void emit_one_stage(size_t variant, size_t index, Diagnostics& diagnostics) {
        const LinkedProgram& program = result_.variants[variant];
        const LinkedStage& stage = program.stages[index];

        const StagePlan plan =
            create_stage_plan(program, stage, is_rasterizer_input(program, index) ? project_.clip_space : ClipSpace{});
        const auto results = stage_compiler_.emit(program, stage, lowered_[variant][index], plan, result_.targets);

        for (size_t i = 0; i < results->size(); ++i) {
            const Target target = result_.targets[i].target;
            if (const auto* error = std::get_if<BackendError>(&(*results)[i])) {
                report_emit_error(*error, target, *stage.get_source(), diagnostics);
                continue;
            }
            std::shared_ptr<const Shader> shader(results, &std::get<Shader>((*results)[i]));
            const auto add_debug_info = get_backend(target.language).add_debug_info;
            if (add_debug_info != nullptr && stage_compiler_.options.debug) {
                Blob code(add_debug_info(shader->code.get_bytes(), *stage.get_source(), project_.root));
                stage_compiler_.spill_file.store_blob(code);
                shader = std::make_shared<const Shader>(Shader{code});
            }
            result_.shaders[variant][index].push_back(std::move(shader));
        }
    }

    const PipelineContext& context_;
    const Project& project_ = context_.input.settings->project;
    StageCompiler& stage_compiler_ = context_.stage_compiler;
    BuiltProgram& result_;
    // By variant, then stage.
    std::vector<std::vector<LoweredStage>> lowered_;
};

}  // namespace

void emit_shaders(const PipelineContext& context, BuiltProgram& result) { ShaderBuilder(context, result).run(); }

}  // namespace lampc

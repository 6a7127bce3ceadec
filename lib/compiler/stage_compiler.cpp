#include "compiler/stage_compiler.h"

#include <stdexcept>

#include "ir/pass_manager.h"
#include "platform/crash_handler.h"
#include "program/linked_module.h"
#include "support/serialization.h"

namespace lampc {

LAMPC_FIELDS(StageSet, bits)
LAMPC_FIELDS(Site, stage, token)
LAMPC_FIELDS(Dimension, count, stride)
LAMPC_FIELDS(Member, name, type, offset, site, default_value, role)
LAMPC_FIELDS(TypeLayout, scalar, rows, columns, matrix_stride, row_major, dimensions, struct_name, members)
LAMPC_FIELDS(ImageType, dimension, sampled_type, layered, multisampled, shadow, format)
LAMPC_FIELDS(ResourceUse, reads, writes, compares)
LAMPC_FIELDS(Resource, kind, name, instance_name, site, explicit_set, explicit_binding, array_length, layout, is_loose,
             image, attachment_index, readable, writable, atomic, use, stages, active_stages)
LAMPC_FIELDS(Interpolation, flat, no_perspective, centroid, sample)
LAMPC_FIELDS(StageVariable, id, name, type, site, location, component, index, is_block, per_patch, invariant, is_active,
             interpolation, gl_name)
LAMPC_FIELDS(SpecConstant, id, name, scalar, default_value, site)
LAMPC_FIELDS(StageResource, variable, resource)
LAMPC_FIELDS(TexturePair, texture, sampler)
LAMPC_FIELDS(StageInterface, stage, resources, texture_pairs, inputs, outputs, spec_constants, workgroup_size,
             reads_workgroup_count, shared_bytes, shared_site)
LAMPC_FIELDS(StageDiagnostic, code, token, message, after_token)
LAMPC_FIELDS(CompiledStage, digest, diagnostics, succeeded, module, spirv_version, scalar_layout, interface)
LAMPC_FIELDS(BackendError, message, token)
LAMPC_FIELDS(ValidatedStage, words, features, scalar_layout)
LAMPC_FIELDS(Shader, code, entry_point, extensions, macro_constants, fixed_constants, needs_workgroup_count,
             needs_buffer_sizes, needs_view_mask)

namespace {

void spill_blobs(bool /*result*/, SpillFile& /*spill_file*/) {}

void spill_blobs(CompiledStage& compiled, SpillFile& spill_file) { spill_file.store_blob(compiled.module); }

void spill_blobs(StageCompiler::LoweringResult& lowering, SpillFile& spill_file) {
    if (auto* stage = std::get_if<ValidatedStage>(&lowering)) spill_file.store_blob(stage->words);
}

void spill_blobs(StageCompiler::EmissionResult& emission, SpillFile& spill_file) {
    for (auto& result : emission) {
        if (auto* shader = std::get_if<Shader>(&result)) spill_file.store_blob(shader->code);
    }
}

}  // namespace

template <typename Result, typename Compute, typename MakeError>
std::shared_ptr<const Result> StageCompiler::get_or_compute(Memo<Result>& memo, Hasher key, CacheStatistics* statistics,
                                                            const Compute& compute, const MakeError& make_error) {
    const Digest digest = key.add(get_tool_digest()).get_digest();
    return memo.get_or_compute(digest, [&]() -> Result {
        if (os::has_crashed(digest)) return make_error("internal error: the compiler crashed on this shader");
        const std::optional<std::string> cached = cache.load(digest);
        Result result{};
        try {
            // A step never waits for the pool, so this thread runs no other work inside the scope.
            const os::CrashHandlerScope crash_scope([&] { os::restart_after_crash(digest); });
            result = cached ? deserialize<Result>(*cached) : compute();
        } catch (const spirv::PassError& error) {
            return make_error(error.what());
        }
        if (!cached && cache.is_enabled()) cache.store(digest, serialize(result));
        if (statistics != nullptr) ++(cached ? statistics->hit_count : statistics->computed_count);
        spill_blobs(result, spill_file);
        return result;
    });
}

bool StageCompiler::run_query(const Digest& key, const std::function<bool()>& query) {
    const auto make_error = [](const char* message) -> bool { throw std::logic_error(message); };
    return *get_or_compute(queries_, Hasher().add("query", key), nullptr, query, make_error);
}

std::shared_ptr<const CompiledStage> StageCompiler::compile(const StageSource& source) {
    const auto make_error = [&](const char* message) {
        return CompiledStage{source.digest, {{Code::InvalidSpirv, no_index, message}}};
    };
    return get_or_compute(compiled_, Hasher().add("compile", source.digest), &compile_statistics, source.compile,
                          make_error);
}

StageCompiler::LoweredStage StageCompiler::lower(const LinkedProgram& program, const LinkedStage& stage) {
    const spirv::Module linked = create_linked_module(program, stage);
    Hasher key;
    key.add("lower", stage.compiled->digest, compute_digest(to_byte_view(linked.assemble())), options);
    const auto compute = [&] { return lower_stage(linked, stage.compiled->scalar_layout, options); };
    const auto make_error = [](const char* message) { return BackendError(message); };
    return {key.get_digest(), get_or_compute(lowered_, key, nullptr, compute, make_error)};
}

std::shared_ptr<const StageCompiler::EmissionResult> StageCompiler::emit(const LinkedProgram& program,
                                                                         const LinkedStage& stage,
                                                                         const LoweredStage& lowered,
                                                                         const StagePlan& plan,
                                                                         std::span<const TargetVersion> targets) {
    Hasher key;
    key.add("emit", lowered.key, plan.compute_digest());
    for (const TargetVersion& target : targets) key.add(target.target.language, target.version);
    const auto compute = [&] {
        return emit_stage({lowered.get_stage(), [&] { return create_linked_module(program, stage); }, plan, options},
                          targets);
    };
    const auto make_error = [&](const char* message) { return EmissionResult(targets.size(), BackendError(message)); };
    return get_or_compute(emitted_, key, &emit_statistics, compute, make_error);
}

}  // namespace lampc

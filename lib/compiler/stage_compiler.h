#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "backend/common/backend.h"
#include "backend/common/stage_plan.h"
#include "backend/common/versions.h"
#include "backend/emit.h"
#include "compiler/cache.h"
#include "frontend/frontend.h"
#include "platform/spill_file.h"
#include "platform/thread_pool.h"
#include "program/linked_program.h"
#include "program/stage_interface.h"
#include "support/hash.h"
#include "support/memo.h"

namespace lampc {

// Runs the expensive per-stage steps. Each is keyed by a digest of all of its inputs, and runs once per key in a build,
// or once across builds with a cache. Thread-safe.
class StageCompiler {
public:
    using LoweringResult = std::variant<ValidatedStage, BackendError>;
    using EmissionResult = std::vector<std::variant<Shader, BackendError>>;

    struct LoweredStage {
        Digest key;
        std::shared_ptr<const LoweringResult> result;

        const ValidatedStage& get_stage() const { return std::get<ValidatedStage>(*result); }
    };

    struct CacheStatistics {
        std::atomic<size_t> computed_count = 0;
        std::atomic<size_t> hit_count = 0;

        // For entries that a fast rebuild stored immediately before this build.
        void reclassify_hits(size_t count) {
            computed_count += count;
            hit_count -= std::min(count, hit_count.load());
        }
    };

    StageCompiler(ThreadPool& pool, EmitOptions options, const CacheOptions& cache_options)
        : pool(pool), options(options), cache(cache_options) {}

    // Implements QueryCache.
    bool run_query(const Digest& key, const std::function<bool()>& query);
    std::shared_ptr<const CompiledStage> compile(const StageSource& source);
    LoweredStage lower(const LinkedProgram& program, const LinkedStage& stage);
    std::shared_ptr<const EmissionResult> emit(const LinkedProgram& program, const LinkedStage& stage,
                                               const LoweredStage& lowered, const StagePlan& plan,
                                               std::span<const TargetVersion> targets);

    ThreadPool& pool;
    const EmitOptions options;
    Cache cache;
    SpillFile spill_file;
    // These count distinct stages.
    CacheStatistics compile_statistics;
    CacheStatistics emit_statistics;

private:
    // If the step has an internal error, or crashed before a restart, the result is `make_error(message)` and is not
    // stored in the cache.
    template <typename Result, typename Compute, typename MakeError>
    std::shared_ptr<const Result> get_or_compute(Memo<Result>& memo, Hasher key, CacheStatistics* statistics,
                                                 const Compute& compute, const MakeError& make_error);

    Memo<bool> queries_;
    Memo<CompiledStage> compiled_;
    Memo<LoweringResult> lowered_;
    Memo<EmissionResult> emitted_;
};

}  // namespace lampc

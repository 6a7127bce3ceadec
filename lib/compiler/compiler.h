#pragma once

#include <filesystem>

#include "backend/emit.h"
#include "codegen/header_language.h"
#include "compiler/bytecode.h"
#include "compiler/cache.h"
#include "compiler/material_input.h"
#include "compiler/outputs.h"
#include "compiler/stage_compiler.h"
#include "platform/file_system.h"
#include "platform/thread_pool.h"
#include "source/diagnostic.h"
#include "source/source_file.h"
#include "source/source_manager.h"

namespace lampc {

struct CompilerOptions {
    // Diagnostics name files relative to this absolute path.
    fs::path working_directory;
    CacheOptions cache;
    EmitOptions emit;
    CompilerCommands compilers;
    HeaderLanguage header_language = HeaderLanguage::C;
    // Also generate headers that contain the shaders, lights and scenes.
    bool embed = false;
    // Return OutputSet::program in every mode. Off by default to bound the memory of a large build.
    bool retains_program = false;
};

// Has no outputs if `diagnostics` has an error.
struct CompiledMaterial : OutputSet {
    Diagnostics diagnostics;
};

// Compiles materials to shaders, reflection and headers. It reads inputs only through `file_system`, each at most once,
// so use a new Compiler to see changed files. It writes no outputs; results are valid while it exists. Thread-safe.
class Compiler {
public:
    Compiler(const FileSystem& file_system, ThreadPool& pool, const CompilerOptions& options)
        : options_(options),
          sources_(file_system, options.working_directory),
          stage_compiler_(pool, options.emit, options.cache) {}

    // If the material has variants, `input` must outlive the returned program. To observe the file queries, pass a
    // `reader` that forwards to get_sources().
    CompiledMaterial compile(const MaterialInput& input, OutputMode mode, FileReader* reader = nullptr);

    SourceManager& get_sources() { return sources_; }
    StageCompiler& get_stage_compiler() { return stage_compiler_; }
    const StageCompiler& get_stage_compiler() const { return stage_compiler_; }

private:
    CompilerOptions options_;
    SourceManager sources_;
    StageCompiler stage_compiler_;
};

}  // namespace lampc

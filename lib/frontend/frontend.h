#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "asset/material.h"
#include "asset/project.h"
#include "program/effect.h"
#include "program/stage_interface.h"
#include "source/diagnostic.h"
#include "source/preprocessor/defines.h"
#include "source/preprocessor/token.h"
#include "source/source_file.h"
#include "support/hash.h"

// The interface between the compiler and an input language.
namespace lampc {

// One preprocessed stage. `compile` is deferred so that the compiler can skip it on a cache hit.
struct StageSource {
    // Cache key: covers everything that the result of `compile` depends on.
    Digest digest;
    // Maps the token indices in the compiled stage to source locations.
    std::shared_ptr<const TokenStream> tokens;
    std::function<CompiledStage()> compile;
};

// The result of translating one source file with one set of defines.
struct Translation {
    // Exactly one, unless the front end has `declares_programs`.
    std::vector<StageSource> stages;
    // Only with `declares_programs`: the parameters and techniques, and for each PassProgram::index the indices into
    // `stages` in pipeline order.
    Effect effect;
    std::vector<std::vector<size_t>> programs;
};

// Returns the result of `query`, which runs at most once per `key` in a build and in the persistent cache.
using QueryCache = std::function<bool(const Digest& key, const std::function<bool()>& query)>;

struct FrontendInput {
    const StageFile& file;
    const Material& material;
    const Project& project;
    const Defines& defines;
    FileReader& files;
    QueryCache query_cache;
};

struct Frontend {
    // Lower case, with the dot. Empty for the default language, whose files may have any extension.
    std::string_view extension;
    // One file declares whole programs (techniques and passes) instead of a single stage.
    bool declares_programs = false;
    // Returns nullopt after reporting an error. Must be thread-safe.
    std::optional<Translation> (*translate)(const FrontendInput& input, Diagnostics& diagnostics) = nullptr;
    // For a language whose headers share `extension`, so that input discovery can skip them; otherwise null.
    // `list_includes` returns every name in an #include, ignoring conditionals.
    std::vector<std::string> (*list_includes)(const SourceFile& file) = nullptr;
    bool (*has_entry_points)(const SourceFile& file) = nullptr;
};

// Every input language; the table is in frontend.cpp.
std::span<const Frontend* const> get_frontends();
const Frontend& select_frontend(const Material& material, const StageFile& file);

}  // namespace lampc

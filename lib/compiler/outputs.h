#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/common/built_program.h"
#include "codegen/headers.h"
#include "platform/spill_file.h"
#include "source/diagnostic.h"
#include "support/blob.h"
#include "support/hash.h"

namespace lampc {

// Selects the outputs to generate.
enum class OutputMode : uint8_t {
    // Every file of an output directory.
    Files,
    // The same work and paths as Files, but no content is kept.
    DiagnosticsOnly,
    Tables,
    Reflection,
    Headers,
    // No files; only the in-memory program, light or scene.
    Preview,
};

struct Output {
    // Relative to the output directory, with `/` separators.
    std::string path;
    // Index into MaterialInput::sources of the file whose deletion makes this output stale.
    size_t source_index = 0;
    // Absent with OutputMode::DiagnosticsOnly.
    std::optional<Blob> content;
};

struct OutputSet {
    std::vector<Output> outputs;
    // The identifiers that the generated headers define.
    std::vector<std::string> identifiers;
    // Digest of the target-independent layouts in the program's header.
    Digest layout_digest;
    // The largest LightBuffer length over all variants, and its declaration.
    std::optional<std::pair<uint32_t, ResolvedLocation>> light_capacity;
    // Only with OutputMode::Preview or CompilerOptions::retains_program.
    std::optional<BuiltProgram> program;
};

// Appends the outputs of one material, light or scene to `result`.
struct OutputCollector {
    std::string_view name;
    OutputMode mode;
    bool embed;
    SpillFile& spill_file;
    OutputSet& result;

    bool needs_files() const { return mode == OutputMode::Files || mode == OutputMode::DiagnosticsOnly; }
    bool needs_embedded_headers() const { return needs_files() && embed; }

    // Calls `make_bytes` only if the mode keeps content. Thread-safe.
    std::optional<Blob> make_content(const auto& make_bytes) const {
        if (mode == OutputMode::DiagnosticsOnly) return std::nullopt;
        Blob content(make_bytes());
        spill_file.store_blob(content);
        return content;
    }
    void add_output(std::string path, const auto& make_bytes, size_t source_index = 0) const {
        result.outputs.push_back({std::move(path), source_index, make_content(make_bytes)});
    }
    void add_header(std::string_view extension, Header header) const;
    // Reports, at `location`, the first output whose file name is too long for a file system.
    void check_name_lengths(const ResolvedLocation& location, Diagnostics& diagnostics) const;
};

}  // namespace lampc

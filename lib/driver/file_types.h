#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "asset/json/readers.h"
#include "asset/material.h"
#include "asset/project.h"
#include "asset/scene.h"
#include "asset/stage.h"
#include "frontend/frontend.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc {

struct LightFormat {
    std::optional<LightDocument> (*read)(const SourceFile& file, Diagnostics& diagnostics);
};

struct SceneFormat {
    // When a LightBuffer is generated. A game object has no transform until a collection or a script instantiates it.
    enum class Packing : uint8_t { Always, WithLights, Never };

    Scene (*read)(const SourceFile& file, const Project& project, FileReader& files, Diagnostics& diagnostics);
    Packing packing = Packing::Always;
};

struct MaterialFormat {
    Material (*read)(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics);
};

struct ShaderFormat {
    Stage stage = Stage::Vertex;
    // Non-null for a file that declares whole programs; `stage` is then unused.
    const Frontend* frontend = nullptr;
};

// The kind of an input file, and its reader.
using FileType = std::variant<LightFormat, SceneFormat, MaterialFormat, ShaderFormat>;

// Where a file extension marks an input.
enum class DiscoveryScope : uint8_t {
    AnyDirectory,
    // For extensions that other tools also use; requires Project::discovers_ambiguous_extensions.
    OptInProject,
    CommandLine,
};

struct FileClassification {
    FileType type;
    DiscoveryScope scope;
    // Output names derive from this: the path without its extension, except where that is the type of a light.
    std::string stem;
};

std::optional<FileClassification> classify_file(const fs::path& path);

}  // namespace lampc

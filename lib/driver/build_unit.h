#pragma once

#include <variant>
#include <vector>

#include "compiler/material_input.h"
#include "driver/file_types.h"
#include "driver/input_discovery.h"
#include "platform/thread_pool.h"
#include "source/source_manager.h"
#include "support/hash.h"

namespace lampc {

// The unit of success or failure: a light, a scene, a material, or shader files grouped into a program. For a light or
// a scene, `material` is empty and `sources` has the one file.
struct BuildUnit : MaterialInput {
    FileType type;
    // Digest of the material file.
    Digest material_digest;

    bool is_material() const { return std::holds_alternative<MaterialFormat>(type); }
    bool is_program() const { return is_material() || std::holds_alternative<ShaderFormat>(type); }
};

// Reads the materials, and groups the shaders that no material references. The result is sorted by name.
std::vector<BuildUnit> make_units(const DiscoveredInputs& discovered, SourceManager& files, ThreadPool& pool);

}  // namespace lampc

#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "asset/defold/text_format.h"
#include "asset/json/readers.h"
#include "asset/light.h"
#include "asset/material.h"
#include "asset/project.h"
#include "asset/scene.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

// The readers of Defold's formats. A material or scene is incomplete if errors are reported to `diagnostics`.
namespace lampc::defold {

inline constexpr std::string_view project_file_name = "game.project";

// Sets the rules of a Defold project, `max_light_count`, `has_dependencies` and the excluded directories.
void read_game_project(const SourceFile& file, FileReader& files, Project& project, Diagnostics& diagnostics);

// Parses a file extension or an embedded component type such as "point_light", case-insensitively.
std::optional<LightType> parse_light_type(std::string_view name);
std::optional<LightDocument> read_light(const MappedText& text, LightType type, Diagnostics& diagnostics);
std::optional<LightDocument> read_light_file(const SourceFile& file, LightType type, Diagnostics& diagnostics);

// Reads a collection and its nested collections, with the same world transforms as Defold's builder computes.
Scene read_collection_file(const SourceFile& file, const Project& project, FileReader& files, Diagnostics& diagnostics);
// Returns the lights of one game object, with identity transforms.
Scene read_game_object_file(const SourceFile& file, const Project& project, FileReader& files,
                            Diagnostics& diagnostics);

Material read_material_file(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics);
Material read_compute_file(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics);

}  // namespace lampc::defold

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "asset/json/json.h"
#include "asset/json/json_reader.h"
#include "asset/light.h"
#include "asset/material.h"
#include "asset/project.h"
#include "asset/scene.h"
#include "asset/target.h"
#include "source/diagnostic.h"
#include "source/preprocessor/defines.h"
#include "source/source_file.h"

// The readers of lampc's JSON formats. A material or scene is incomplete if errors are reported to `diagnostics`.
namespace lampc {

struct LightDocument {
    Light light;
    std::optional<std::string> name;
    std::optional<std::string> description;
};

// Reads the root of a light file or an inline light of a scene. If `type` is set, the "type" key is ignored.
std::optional<LightDocument> read_light(const JsonField& field, std::optional<LightType> type = std::nullopt);
std::optional<LightDocument> read_light_file(const SourceFile& file, Diagnostics& diagnostics);
// Returns true if `json` is an object whose "type" is one of `light_type_names`.
bool has_light_type(const Json& json);

Scene read_scene_file(const SourceFile& file, const Project& project, FileReader& files, Diagnostics& diagnostics);
Material read_material_file(const SourceFile& file, const fs::path& root, Diagnostics& diagnostics);
// Overwrites the settings that `file` specifies. `project.root` must already be set.
void read_project_file(const SourceFile& file, Project& project, Diagnostics& diagnostics);

// Readers for the keys that project files and material files share.
std::vector<Located<Target>> read_targets(const JsonField& field);
Defines read_defines(const JsonField& field);
std::optional<std::string> read_macro_value(const JsonField& field);

}  // namespace lampc

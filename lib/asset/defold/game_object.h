#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "asset/defold/text_format.h"
#include "asset/json/json_reader.h"
#include "asset/light.h"
#include "asset/project.h"
#include "asset/scene.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

namespace lampc::defold {

// Loads the lights of game objects, parsing each file once. Returned references are valid for the loader's lifetime.
class ObjectLoader {
public:
    ObjectLoader(const Project& project, FileReader& files, Diagnostics& diagnostics)
        : project_(project), files_(files), diagnostics_(diagnostics) {}

    using Lights = std::vector<Located<Light>>;

    const Lights& load_lights(const SourceFile& file);
    // `data` is a string field of `parent` that contains a game object.
    const Lights& load_embedded_lights(const MappedText& parent, const TextNode& data);

    // Returns the file at `path`, or null. If the project has library dependencies, a missing file is appended to
    // `dependency_paths` instead of being reported.
    const SourceFile* open_file(const JsonField& path);
    std::vector<Located<std::string>> dependency_paths;

private:
    ReadResult find_file(const JsonField& path);
    Lights read_lights(const MappedText& text);
    std::optional<Light> load_light(const JsonField& path);

    const Project& project_;
    FileReader& files_;
    Diagnostics& diagnostics_;
    std::map<const SourceFile*, Lights> objects_;
    std::deque<Lights> embedded_lights_;
    std::map<const SourceFile*, std::optional<Light>> light_files_;
};

}  // namespace lampc::defold

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "source/source_file.h"

namespace lampc {

// The origin of one output file.
struct ManifestEntry {
    // Relative to the output directory.
    std::string source;
    // MaterialInput::name in the invocation that wrote the output.
    std::string name;
    // That invocation selected its targets with -t.
    bool targets_forced = false;
    // Hexadecimal, or empty if unknown: digests of the options that affect layouts, and of the program's layouts.
    std::string options_digest;
    std::string layout_digest;

    bool operator==(const ManifestEntry&) const = default;
};

// Keyed by path relative to the output directory.
using Manifest = std::map<std::string, ManifestEntry>;

// Skips corrupt entries, and entries whose path leaves the output directory.
Manifest parse_manifest(std::string_view bytes);
std::string serialize_manifest(const Manifest& manifest);

}  // namespace lampc

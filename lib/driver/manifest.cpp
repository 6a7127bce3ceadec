#include "driver/manifest.h"

#include "support/strings.h"

namespace lampc {
namespace {

// Fields are terminated by NUL, the only byte that cannot occur in a path.
constexpr std::string_view signature = "lampc outputs 1";
constexpr std::string_view terminator("\0", 1);

bool is_contained_path(std::string_view output) {
    const std::vector<std::string_view> names = split_string(output, "/");
    return !output.starts_with('/') && names.size() > 1 && !contains(names, "..");
}

}  // namespace

Manifest parse_manifest(std::string_view bytes) {
    const std::vector<std::string_view> fields = split_string(bytes.substr(0, bytes.rfind('\0') + 1), terminator);
    Manifest manifest;
    for (size_t i = 1; i + 3 < fields.size() && fields[0] == signature; i += 4) {
        if (!is_contained_path(fields[i])) continue;
        std::vector<std::string_view> invocation = split_string(fields[i + 3], " ");
        invocation.resize(3);
        manifest.emplace_hint(
            manifest.end(), fields[i],
            ManifestEntry{std::string(fields[i + 1]), std::string(fields[i + 2]), invocation[0] == "-t",
                          std::string(invocation[1]), std::string(invocation[2])});
    }
    return manifest;
}

std::string serialize_manifest(const Manifest& manifest) {
    std::string bytes = std::string(signature) + '\0';
    for (const auto& [output, entry] : manifest) {
        std::string invocation = entry.targets_forced ? "-t" : "project";
        if (!entry.options_digest.empty())
            invocation.append(" ").append(entry.options_digest).append(" ").append(entry.layout_digest);
        for (const std::string_view field : {std::string_view(output), {entry.source}, {entry.name}, {invocation}})
            bytes.append(field).append(terminator);
    }
    return bytes;
}

}  // namespace lampc

#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace lampc {

// A file of this repository that is compiled into the binary; see cmake/Embed.cmake.
struct EmbeddedFile {
    std::string_view path;
    std::string_view text;
};

std::span<const EmbeddedFile> get_embedded_files();

inline std::optional<std::string_view> find_embedded_text(std::string_view path) {
    for (const EmbeddedFile& file : get_embedded_files()) {
        if (file.path == path) return file.text;
    }
    return std::nullopt;
}

}  // namespace lampc

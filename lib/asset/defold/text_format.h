#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "asset/json/json.h"
#include "asset/json/json_reader.h"
#include "source/diagnostic.h"
#include "source/source_file.h"

// A schemaless parser for the protobuf text format, because most Defold releases add fields and enumerators.
namespace lampc::defold {

// Parser input: a whole file, or the unescaped contents of a string field that embeds another message.
struct MappedText {
    const SourceFile* file = nullptr;
    std::string characters;
    // The file offset of each character and of the end. Empty for a whole file.
    std::vector<uint32_t> file_offsets;

    SourceLocation get_location(size_t begin, size_t end) const;
};

struct TextNode {
    // The field name. Empty for the root.
    Located<std::string> name;
    // A number, a string (also for an enumerator), or an empty object for a message.
    Json value;
    std::vector<TextNode> fields;
    // For a string, the begin and end offsets of each adjacent literal.
    std::vector<std::pair<uint32_t, uint32_t>> literals;

    // Returns the last field with that name, as protobuf does, or null.
    const TextNode* find_field(std::string_view field) const;
    std::vector<const TextNode*> find_fields(std::string_view field) const;
    JsonField get_field(std::string_view field, Diagnostics& diagnostics) const;
    // Warns about likely misspellings of `known_names`. Other unknown fields are assumed to be from a newer release.
    void check_names(const std::vector<std::string_view>& known_names, Diagnostics& diagnostics) const;
};

std::optional<MappedText> read_text(const SourceFile& file, Diagnostics& diagnostics);
// Also reports an empty file. For the file types that have a required field.
std::optional<MappedText> read_nonempty_text(const SourceFile& file, Diagnostics& diagnostics);
// Returns the unescaped contents of `string`, a string field of `parent`.
MappedText extract_embedded_text(const MappedText& parent, const TextNode& string);
std::optional<TextNode> parse_text(const MappedText& text, Diagnostics& diagnostics);

}  // namespace lampc::defold

// The SPIR-V back end. Its output is the validated module itself.

#include <algorithm>
#include <map>

#include "asset/builtin_effects.h"
#include "backend/common/backend.h"
#include "ir/module.h"
#include "support/hash.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::Instruction;

// Returns the text with LF line endings and valid UTF-8, as SPIR-V strings require.
std::string normalize_source_text(const SourceFile& file) {
    std::string text;
    const uint32_t last_line = file.get_line(static_cast<uint32_t>(file.get_text().size()));
    for (uint32_t line = 1; line <= last_line; ++line) {
        text += to_printable(
            file.get_text().substr(file.get_line_start(line), file.get_line_end(line) - file.get_line_start(line)));
        if (line < last_line) text += '\n';
    }
    return text;
}

void embed_source_text(std::vector<Instruction>& sources, Instruction first, std::string_view text) {
    // An instruction has at most 65535 words.
    constexpr size_t max_bytes = 250'000;
    for (Instruction chunk = std::move(first);; chunk = {spv::OpSourceContinued}) {
        size_t length = std::min(text.size(), max_bytes);
        while (length < text.size() && is_continuation_byte(text[length])) --length;
        spirv::append_string(chunk.operands, text.substr(0, length));
        sources.push_back(chunk);
        text.remove_prefix(length);
        if (text.empty()) return;
    }
}

// Converts the token index in each OpLine to a file and a line, and embeds the source text.
std::string add_debug_info(std::string_view code, const TokenStream& source, const fs::path& root) {
    spirv::Module module(spirv::to_words(code));
    const Instruction language = *std::ranges::find(module.sources, spv::OpSource, &Instruction::op);
    std::erase_if(module.sources,
                  [](const Instruction& i) { return i.op != spv::OpString || i.get_string(0).empty(); });

    std::map<const SourceFile*, spirv::Id> names;
    for (const Inclusion& inclusion : source.inclusions) {
        const SourceFile& file = *inclusion.file;
        if (names.contains(&file)) continue;
        Instruction name{.op = spv::OpString, .id = names[&file] = module.allocate_id()};
        spirv::append_string(
            name.operands,
            to_printable((is_builtin(file.get_path()) ? file.get_path() : file.get_path().lexically_relative(root))
                             .generic_string()));
        module.sources.push_back(name);
        embed_source_text(module.sources, {.op = spv::OpSource, .operands = {language[0], language[1], name.id}},
                          normalize_source_text(file));
    }
    module.insert_lines([&](uint32_t token) {
        const SourceLocation location = source.get_location(source.tokens[token]);
        return spirv::Words{names.at(location.file), location.file->get_line(location.offset), 0};
    });
    return std::string(to_byte_view(module.assemble()));
}

}  // namespace

extern const Backend spirv_backend = {
    .clip_space = {ClipSpace::Depth::ZeroToOne, ClipSpace::Y::Down},
    .is_vulkan_module = true,
    .print = [](const PrintContext& context) { return Shader{context.binary}; },
    .add_debug_info = add_debug_info,
};

}  // namespace lampc

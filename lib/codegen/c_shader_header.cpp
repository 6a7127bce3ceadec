// Generates the header for `--embed`: a program's shaders as C arrays.

#include <cstring>

#include <fmt/format.h>

#include "codegen/c_syntax.h"
#include "codegen/headers.h"

namespace lampc {
namespace {

constexpr std::string_view shared_definitions = R"(
#ifndef LAMPC_SHADER_DEFINED
#define LAMPC_SHADER_DEFINED
/* SPIR-V is aligned for uint32_t. Text is null-terminated, and `size` excludes the terminator. */
typedef struct lampc_shader {
    const char* target;
    const char* stage;
    const char* variant;
    const void* data;
    size_t size;
} lampc_shader;
#endif
)";

// Emits integers because MSVC limits the length of a string literal.
template <typename Number>
void append_numbers(std::string& text, std::string_view bytes) {
    constexpr size_t numbers_per_line = 64 / sizeof(Number) / 2;
    for (size_t i = 0; i < bytes.size() / sizeof(Number); ++i) {
        Number number;
        std::memcpy(&number, &bytes[i * sizeof number], sizeof number);
        text.append(i % numbers_per_line == 0 ? "\n        " : "").append(fmt::format_int(number).c_str()) += ',';
    }
}

}  // namespace

Header generate_shaders_header(const BuiltProgram& program) {
    HeaderIdentifiers identifiers(program.name);
    const std::string function = identifiers.make_name(identifiers.get_prefix(), "shader");
    std::string arrays;
    std::string rows;
    // Variants often have identical shaders, which share one array.
    std::map<Digest, size_t> array_indices;
    const auto add_shader = [&](const LinkedProgram& variant, Stage stage, Target target, const Blob& code) {
        const auto [iterator, is_new] = array_indices.try_emplace(code.get_digest(), array_indices.size());
        if (is_new) {
            const std::string bytes = code.get_bytes();
            const bool is_spirv = target.language == Language::Spirv;
            arrays += fmt::format("    static const uint{}_t data{}[] = {{", is_spirv ? 32 : 8, iterator->second);
            if (is_spirv)
                append_numbers<uint32_t>(arrays, bytes);
            else
                append_numbers<uint8_t>(arrays, {bytes.c_str(), bytes.size() + 1});
            arrays += "\n    };\n";
        }
        rows +=
            fmt::format("        {{\"{}\", \"{}\", {}, data{}, {}}},\n", target.get_name(), get_info(stage).extension,
                        format_c_string(variant.variant.name), iterator->second, code.size());
    };
    for (size_t variant_index = 0; variant_index < program.variants.size(); ++variant_index) {
        const LinkedProgram& variant = program.variants[variant_index];
        for (size_t stage_index = 0; stage_index < variant.stages.size(); ++stage_index) {
            for (size_t target_index = 0; target_index < program.targets.size(); ++target_index)
                add_shader(variant, variant.stages[stage_index].get_stage(), program.targets[target_index].target,
                           program.shaders[variant_index][stage_index][target_index]->code);
        }
    }
    const std::string body = fmt::format(R"({}
/* The arguments match the output path, such as "glsl", "frag" and "". Returns NULL if there is no such shader. */
static inline const lampc_shader* {}(const char* target, const char* stage, const char* variant) {{
{}    static const lampc_shader shaders[] = {{
{}    }};
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; ++i) {{
        const lampc_shader* shader = &shaders[i];
        if (!strcmp(shader->target, target) && !strcmp(shader->stage, stage) && !strcmp(shader->variant, variant))
            return shader;
    }}
    return NULL;
}}
)",
                                         shared_definitions, function, arrays, rows);
    const std::string guard = identifiers.make_include_guard(function);
    return {format_c_header_file(program.name, guard, false, body), identifiers.list_names()};
}

}  // namespace lampc

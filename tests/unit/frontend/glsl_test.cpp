#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <string>
#include <string_view>

#include "support/memory_project.h"
#include "support/sandbox.h"

using namespace test;

namespace {

// Returns the encoded instructions as a set, because the order of names and decorations is not significant.
std::multiset<std::string> compile_to_instructions(std::string_view text) {
    MemoryProject project({{"a.vert", std::string(text)}});
    const std::string bytes = get_output(project.compile("spirv"), "spirv/a.vert.spv");
    std::multiset<std::string> instructions;
    constexpr size_t header_bytes = 20;
    for (size_t offset = header_bytes; offset < bytes.size();) {
        uint32_t first_word = 0;
        std::memcpy(&first_word, &bytes[offset], sizeof first_word);
        offset += instructions.insert(bytes.substr(offset, (first_word >> 16) * sizeof first_word))->size();
    }
    return instructions;
}

std::string check_fragment_shader(std::string_view text) {
    MemoryProject project({{"a.frag", std::string(text)}});
    return format_headlines(project.compile("spirv").diagnostics);
}

}  // namespace

TEST_CASE("compiling a GLSL 450 shader as 440 does not change its instructions") {
    // glslang ignores the pragma, but a directive that contains "invariant" disables the lowering.
    const std::string text = "#version 450\nin vec4 p;\nvoid main() { gl_Position = p; }\n";
    const std::string pragma = "#pragma not_invariant\n";
    CHECK(compile_to_instructions(text) == compile_to_instructions(text + pragma));
}

TEST_CASE("legacy GLSL may use identifiers that later versions reserve") {
    CHECK(check_fragment_shader("varying float flat;\nfloat round(float x) { return x; }\n"
                                "void main() { gl_FragColor = vec4(round(flat)); }") == "");
}

TEST_CASE("a diagnostic shows an escaped identifier by its source name") {
    CHECK_HAS(check_fragment_shader("#version 330\nvoid main() { float sampler; float sampler; }"),
              "a.frag:2:36: error: 'sampler' is already declared");
}

TEST_CASE("a #version directive after the first line is an error") {
    CHECK_HAS(check_fragment_shader("float a;\n#version 330\nvoid main() {}"),
              "a.frag:2:1: error: #version must appear once");
}

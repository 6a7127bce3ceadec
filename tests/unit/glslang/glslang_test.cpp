#include "glslang/glslang.h"

#include <string_view>

#include <doctest/doctest.h>

#include "glslang/message_format.h"

using namespace lampc;

TEST_CASE("glslang generates the requested SPIR-V version") {
    const glslang_api::Result result =
        glslang_api::compile_for_vulkan("#version 140\nvoid main() {}", Stage::Fragment, 13);
    REQUIRE(result.succeeded);
    CHECK(result.messages.empty());
    CHECK(result.spirv[0] == spv::MagicNumber);
    CHECK(result.spirv[1] == 0x00010300);
}

TEST_CASE("glslang's log is parsed into lines, subjects and sentences") {
    const glslang_api::Result result =
        glslang_api::compile_for_vulkan("#version 140\nvoid main() {\nivec3 a[2] = mat2(1);\n}", Stage::Fragment, 10);
    CHECK(!result.succeeded);
    REQUIRE(!result.messages.empty());
    CHECK(result.messages[0].is_error);
    CHECK(result.messages[0].line == 3);
    CHECK(result.messages[0].subject == "=");
    CHECK(format_glslang_message(result.messages[0]) == "cannot convert mat2 to ivec3[2]");
}

TEST_CASE("while loops are valid in GLSL ES 1.00 but not in WebGL 1") {
    constexpr std::string_view text = "#version 100\nvoid main() { while (gl_FragCoord.x < 0.0) {} }";
    CHECK(glslang_api::validate_for_gl(text, Stage::Fragment, false).succeeded);
    CHECK(!glslang_api::validate_for_gl(text, Stage::Fragment, true).succeeded);
}

TEST_CASE("predefined macros depend on the profile") {
    CHECK(glslang_api::is_predefined("#version 310 es", "GL_ES"));
    CHECK(!glslang_api::is_predefined("#version 140", "GL_ES"));
}

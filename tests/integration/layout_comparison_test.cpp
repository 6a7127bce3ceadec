#include "support/sandbox.h"

using namespace test;

namespace {

constexpr std::string_view baseline_block = "layout(binding = 0) uniform B { vec4 tint; vec2 uv; float gain; };";

CommandResult compare_with_baseline(std::string_view declarations, const std::string& options = "") {
    const Sandbox sandbox;
    const auto write_shader = [&](std::string_view text) {
        sandbox.write("a.frag", fmt::format("#version 450\n{}\nvoid main() {{}}", text));
    };
    write_shader(baseline_block);
    sandbox.write("m.material.json", R"({"fragment": "a.frag", "variants": {"FOG": [0, 1]}})");
    sandbox.run_checked("lampc reflect --json > old.json");
    write_shader(declarations);
    return sandbox.run_lampc("reflect --against old.json " + options);
}

}  // namespace

TEST_CASE("--against reports each offset, type, size and slot that changed") {
    const CommandResult result =
        compare_with_baseline("layout(binding = 0) uniform B { vec4 tint; vec4 uv; float gain; };");
    CHECK(result.exit_code == 1);
    CHECK_HAS(result.get_diagnostic_lines(), "in 'm [FOG=1]', the type of 'B.uv' changed from vec2 to vec4");
    CHECK_HAS(result.get_diagnostic_lines(), "the offset of 'B.gain' changed from 24 to 32");
    CHECK_HAS(result.get_diagnostic_lines(), "the size of 'B' changed from 32 to 48");
    CHECK_HAS(compare_with_baseline("layout(binding = 2) uniform B { vec4 tint; vec2 uv; float gain; };")
                  .get_diagnostic_lines(),
              "the spirv binding of 'B' changed from 0 to 2");
    CHECK_HAS(compare_with_baseline("layout(binding = 0) uniform B { vec4 tint; vec2 uv; };").get_diagnostic_lines(),
              "'B.gain' was removed");
}

TEST_CASE("--against reports an added block that moves only an image's atomic buffer slot") {
    const Sandbox sandbox;
    const std::string image_source =
        "layout(set = 1, binding = 1, r32ui) uniform uimage2D counts;\n"
        "void main() { imageAtomicAdd(counts, ivec2(0), 1u); }";
    sandbox.write("a.comp", "#version 450\n" + image_source);
    sandbox.run_checked("lampc reflect -t msl --json > old.json");
    // The block occupies buffer slot 1, so the image's buffer moves to the lowest free slot.
    sandbox.write("a.comp", "#version 450\nlayout(binding = 1) uniform B { uint amount; };\n" + image_source);
    const CommandResult result = sandbox.run_lampc("reflect -t msl --against old.json");
    CHECK(result.exit_code == 1);
    CHECK_HAS(result.get_diagnostic_lines(), "the msl atomic_buffer_slot of 'counts' changed from 1 to 0");
}

TEST_CASE("--against reports a changed component, blend index or input attachment index") {
    const Sandbox sandbox;
    sandbox.write(
        "a.frag",
        "#version 450\nlayout(input_attachment_index = A) uniform subpassInput source;\n"
        "layout(location = 0, index = A) out vec4 color;\nlayout(location = 1, component = A) out float extra;\n"
        "void main() { color = subpassLoad(source); extra = 1.0; }");
    sandbox.run_checked("lampc reflect -t spirv -D A=0 --json > old.json");
    const std::string diagnostics =
        sandbox.run_lampc("reflect -t spirv -D A=1 --against old.json").get_diagnostic_lines();
    CHECK_HAS(diagnostics, "the input_attachment_index of 'source' changed from 0 to 1");
    CHECK_HAS(diagnostics, "the index of 'color' changed from none to 1");
    CHECK_HAS(diagnostics, "the component of 'extra' changed from none to 1");
}

TEST_CASE("--against accepts added members, added resources and omitted targets") {
    CHECK(compare_with_baseline(baseline_block, "-t hlsl").exit_code == 0);
    CHECK(compare_with_baseline(
              "layout(binding = 0) uniform B { vec4 tint; vec2 uv; float gain; float more; }; uniform sampler2D t;")
              .exit_code == 0);
}

TEST_CASE("--against fails if a program or the baseline is missing") {
    const Sandbox sandbox;
    sandbox.write("a.frag", "#version 450\nvoid main() {}");
    sandbox.run_checked("lampc reflect --json > old.json && mv a.frag b.frag");
    CHECK_HAS(sandbox.run_lampc("reflect --against old.json").get_diagnostic_lines(),
              "the program 'a' is missing from the current inputs");
    sandbox.write("old.json", "[]");
    CHECK(sandbox.run_lampc("reflect --against old.json").exit_code == 1);
    CHECK(sandbox.run_lampc("reflect --against missing.json").exit_code == 2);
}

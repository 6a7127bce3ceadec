#include <string>
#include <vector>

#include "program/range_allocator.h"
#include "support/linked_project.h"

using namespace lampc;
using namespace test;

namespace {

// Returns "LABEL=SET.BINDING" for each resource with a descriptor, separated by spaces.
std::string format_bindings(const LinkedProgram& program) {
    std::string text;
    for (const LinkedResource& resource : program.resources) {
        if (resource.has_descriptor())
            text += fmt::format("{}{}={}.{}", text.empty() ? "" : " ", resource.label, resource.set, resource.binding);
    }
    return text;
}

// Returns "LABEL=SLOTS" for each resource with a slot. A slot is its index after a letter for its SlotKind: b for a
// buffer, u for storage, t for a texture, s for a sampler and i for an image.
std::string format_slots(const LinkedProgram& program, Language language) {
    std::string text;
    for (const LinkedResource& resource : program.resources) {
        const Slots& slots = resource.get_slots(language);
        if (slots.main) text += fmt::format("{}{}=", text.empty() ? "" : " ", resource.label);
        for (const auto& slot : {slots.main, slots.sampler, slots.atomic_buffer}) {
            if (slot) text += fmt::format("{}{}", "butsi"[static_cast<size_t>(slot->kind)], slot -> index);
        }
    }
    return text;
}

}  // namespace

TEST_CASE("RangeAllocator returns the lowest gap that is large enough") {
    RangeAllocator allocator;
    allocator.reserve(2, 2);
    allocator.reserve(7, 1);
    CHECK(allocator.is_free(0, 2));
    CHECK(!allocator.is_free(0, 3));
    CHECK(!allocator.is_free(3, 1));
    CHECK(allocator.is_free(4, 3));
    CHECK(allocator.allocate(3) == 4);
    CHECK(allocator.allocate(3) == 8);
    CHECK(allocator.allocate(2) == 0);
    CHECK(allocator.allocate(1) == 11);
}

TEST_CASE("RangeAllocator merges overlapping reservations") {
    RangeAllocator allocator;
    allocator.reserve(1, 1);
    allocator.reserve(4, 4);
    allocator.reserve(0, 6);
    CHECK(!allocator.is_free(2, 1));
    CHECK(allocator.allocate(1) == 8);
}

TEST_CASE("automatic bindings fill the gaps between explicit ones in declaration order") {
    LinkedProject project;
    project.write_stage("frag",
                        "uniform sampler2D a[4]; uniform B { vec4 b; }; layout(binding = 1) uniform sampler2D c;"
                        "layout(set = 2) uniform sampler2D d; layout(push_constant) uniform P { vec4 p; };");
    CHECK(format_bindings(project.link_program()) == "a=0.0 B=0.2 c=0.1 d=2.0");
}

TEST_CASE("each language assigns a resource to its own kind of slot") {
    LinkedProject project;
    project.write_stage(
        "comp",
        "uniform U { vec4 u; }; readonly buffer In { vec4 i[]; }; buffer Out { vec4 o[]; };"
        "uniform sampler2D many[2]; uniform sampler2D one; layout(rgba8) uniform writeonly image2D image;");
    const LinkedProgram& program = project.link_program("glsl,hlsl,msl");
    CHECK(format_slots(program, Language::Glsl) == "U=b0 In=u0 Out=u1 many=t0 one=t2 image=i0");
    // A read-only buffer is a shader resource view, and a writable buffer or image is an unordered access view.
    CHECK(format_slots(program, Language::Hlsl) == "U=b0 In=t0 Out=u0 many=t1s0 one=t3s2 image=u1");
    CHECK(format_slots(program, Language::Msl) == "U=b0 In=b1 Out=b2 many=t0s0 one=t2s2 image=t3");
    CHECK(format_slots(program, Language::Wgsl) == "");
}

TEST_CASE("GL has slots for texture pairs, and HLSL for the separate texture and sampler") {
    LinkedProject project;
    project.write_stage("frag", "uniform texture2D t; uniform sampler a, b; out vec4 result;",
                        "result = texture(sampler2D(t, a), vec2(0)) + texture(sampler2D(t, b), vec2(0));");
    const LinkedProgram& program = project.link_program("glsl,hlsl");
    CHECK(format_slots(program, Language::Glsl) == "t_a=t0 t_b=t1");
    CHECK(format_slots(program, Language::Hlsl) == "t=t0 a=s0 b=s1");
}

TEST_CASE("an explicit binding becomes the slot index if that is free and in range") {
    LinkedProject project;
    project.write_stage("frag",
                        "layout(binding = 5) uniform A { vec4 a; }; layout(set = 1, binding = 5) uniform B { vec4 b; };"
                        "layout(binding = 14) uniform C { vec4 c; };");
    const LinkedProgram& program = project.link_program("hlsl,msl");
    // Direct3D 11 has the constant buffer registers b0 to b13.
    CHECK(format_slots(program, Language::Hlsl) == "A=b5 B=b1 C=b0");
    CHECK(format_slots(program, Language::Msl) == "A=b5 B=b0 C=b14");
}

TEST_CASE("slots are compacted if explicit bindings leave no gap for an array") {
    LinkedProject project;
    project.write_stage("frag", "layout(binding = 8) uniform sampler2D one; uniform sampler2D many[10];");
    // Metal has 16 samplers, so ten fit neither below nor above index 8.
    CHECK(format_slots(project.link_program("msl"), Language::Msl) == "one=t10s10 many=t0s0");
}

TEST_CASE("HLSL numbers a pixel shader's unordered access views after its render targets") {
    LinkedProject project;
    project.write_stage("frag", "layout(location = 1) out vec4 colors[2]; buffer B { int b; };");
    CHECK(format_slots(project.link_program("hlsl"), Language::Hlsl) == "B=u3");
}

TEST_CASE("WGSL keeps Vulkan's bindings, and adds free ones for samplers and push constants") {
    LinkedProject project;
    project.write_stage("frag",
                        "layout(binding = 0) uniform sampler2D t; layout(binding = 2) uniform U { vec4 u; };"
                        "layout(push_constant) uniform P { float weights[4]; };");
    // A uniform buffer cannot have the 4-byte array stride of the push constants.
    CHECK(format_slots(project.link_program("wgsl"), Language::Wgsl) == "t=t0s1 U=b2 P=u3");
}

TEST_CASE("a resource has the same slots in every variant, sized for its longest array") {
    LinkedProject project;
    project.write_stage(
        "frag",
        "uniform sampler2D layers[COUNT];\n#if COUNT > 1\nuniform sampler2D mask;\n#endif\nuniform sampler2D last;");
    project.write_file("a.material.json", R"({"fragment": "a.frag", "variants": {"COUNT": [1, 3]}})");
    const std::vector<LinkedProgram>& variants = project.link_variants("glsl");
    CHECK(format_slots(variants.at(0), Language::Glsl) == "layers=t0 last=t3");
    CHECK(format_slots(variants.at(1), Language::Glsl) == "layers=t0 mask=t4 last=t3");
}

TEST_CASE("pinned bindings are reserved, and two pins cannot share a slot") {
    LinkedProject project;
    project.write_stage("frag", "uniform A { vec4 a; }; uniform B { vec4 b; };");
    project.write_file("lampc.json", R"({"bindings": {"Absent": 0, "B": {"set": 1, "binding": 4, "slot": 6}}})");
    const LinkedProgram& program = project.link_program("spirv,hlsl");
    CHECK(format_bindings(program) == "A=0.1 B=1.4");
    CHECK(format_slots(program, Language::Hlsl) == "A=b0 B=b6");

    project.write_file("lampc.json", R"({"bindings": {"A": 6, "B": {"set": 1, "binding": 4, "slot": 6}}})");
    CHECK(project.get_diagnostics("hlsl") ==
          "a.frag:2:32: error: 'B' is assigned slot 6, which is already in use on hlsl [binding-conflict]\n");
}

TEST_CASE("resources with the same name are labeled by instance name, or else by binding") {
    LinkedProject project;
    project.write_stage("vert",
                        "layout(binding = 0) uniform U { vec4 a; } camera; layout(binding = 2) uniform sampler2D t;");
    project.write_stage("frag",
                        "layout(set = 1, binding = 0) uniform U { vec4 b; }; layout(binding = 3) uniform sampler2D t;"
                        "layout(binding = 4) uniform sampler2D t_binding3;");
    CHECK(format_bindings(project.link_program()) ==
          "U_camera=0.0 t_binding2=0.2 U_set1_binding0=1.0 t_binding3x=0.3 t_binding3=0.4");
}

TEST_CASE("the last slot of a target is accepted, and the next one is an error") {
    LinkedProject project;
    project.write_stage("frag", "uniform sampler2D t[16];");
    CHECK(project.get_diagnostics("hlsl") == "");
    project.write_stage("frag", "uniform sampler2D t[17];");
    CHECK(project.get_diagnostics("hlsl") ==
          "a.frag:2:19: error: 't' needs s register 16, but the maximum on hlsl is 15 [target-limit]\n");
}

TEST_CASE("the shared memory limit counts each scalar with its own size") {
    const auto check_shared = [](std::string_view declarations) {
        LinkedProject project;
        project.write_stage("comp", declarations, "values[0] = values[1];");
        return project.get_diagnostics("glsl");
    };
    // 4096 * 8 = 32768.
    CHECK(check_shared("shared double values[4096];") == "");
    CHECK(check_shared("shared double values[4097];") ==
          "a.comp:2:15: error: the shared variables use 32776 bytes, but glsl allows 32768 [target-limit]\n");
    // Each element has 3 * 8 + 2 * 4 = 32 bytes.
    CHECK(check_shared("struct S { dvec3 a; vec2 b; };\nshared S values[1024];") == "");
    CHECK(check_shared("struct S { dvec3 a; vec2 b; };\nshared S values[1025];") ==
          "a.comp:3:10: error: the shared variables use 32800 bytes, but glsl allows 32768 [target-limit]\n");
}

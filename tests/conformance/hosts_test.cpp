// Compiles the header of each language and compares the result with C. tools/test --all runs these.

#include "support/sandbox.h"

using namespace test;

namespace {

// Each host program starts from the defaults, sets the same members, and prints the block's bytes, the variant index,
// the variant name, the block size and a specialization constant's default.
struct HostSandbox : Sandbox {
    HostSandbox() {
        write("a.frag", R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Lamp { vec3 position; int type; };
uniform B { float gain; mat3 basis; Lamp lamps[COUNT]; Lamp sun; bool self; float taps[2]; double far; int64_t big; float16_t small; };
layout(constant_id = 3) const float edge = 0.25;
layout(constant_id = 4) const int steps = -2;
void main() {})");
        write("m.material.json",
              R"({"fragment": "a.frag", "targets": ["spirv"], "variants": {"COUNT": [2, 3], "MODE": ["a", "b\"é"]},
            "constants": {"gain": 0.1, "sun.type": -3, "self": true, "far": 0.1, "big": -5, "small": 1.5}})");
        write("lit.material.json", R"({"effect": "lit"})");
        write("main.c", R"(#include <stdio.h>
#include "m.c.h"
int main(void) {
    m_B_COUNT_3 b = m_B_COUNT_3_defaults();
    b.basis[1][2] = 2; b.lamps[2].position[1] = 3; b.lamps[1].type = -4; b.sun.position[0] = 5; b.taps[1][0] = 6;
    for (size_t i = 0; i < sizeof b; ++i) printf("%d ", ((unsigned char*)&b)[i]);
    int variant = m_variant(3, "b\"é");
    printf("%d %s %u %d\n", variant, m_variant_name(variant), m_B_size_in(variant), m_steps_default);
})");
        expected = run_checked("lampc header -o m.c.h && cc main.c -lm -o c && ./c");
        // In std140, `small` is at offset 192.
        REQUIRE(has_substring(expected, " 208 -2\n"));
    }

    std::string expected;
};

}  // namespace

TEST_CASE("TypeScript fills a block as C does" * doctest::test_suite("hosts")) {
    const HostSandbox sandbox;
    sandbox.write("main.ts", R"(import * as h from "./m";
const buffer = h.m_B_COUNT_3_defaults();
const b = h.m_B_COUNT_3(buffer);
b.basis[4 + 2] = 2; b.lamps[2].position[1] = 3; b.lamps[1].type[0] = -4; b.sun.position[0] = 5; b.taps[4] = 6;
const variant = h.m_variant(3, 'b"é');
console.log([...new Uint8Array(buffer), variant, h.m_variant_name(variant), h.m_B_size_in(variant), h.m_steps_default].join(" "));)");
    CHECK(sandbox.run_checked(
              "lampc header --lang ts -o m.ts && tsc --strict --skipLibCheck --target es2020 --module commonjs "
              "main.ts && node main.js") == sandbox.expected);
}

TEST_CASE("C# fills a block as C does" * doctest::test_suite("hosts")) {
    const HostSandbox sandbox;
    sandbox.write("main.cs", R"(using static Lampc;
unsafe class Program {
    static void Main() {
        var b = m_B_COUNT_3_defaults();
        var lamp = b.lamps(2);
        b.basis[4 + 2] = 2; lamp.position[1] = 3; b.lamps(2) = lamp; b.lamps(1).type = -4; b.sun.position[0] = 5; b.taps[4] = 6;
        for (int i = 0; i < sizeof(m_B_COUNT_3); ++i) System.Console.Write(((byte*)&b)[i] + " ");
        int variant = m_variant(3, "b\"\u00e9");
        System.Console.WriteLine($"{variant} {m_variant_name(variant)} {m_B_size_in(variant)} {m_steps_default}");
    }
})");
    CHECK(sandbox.run_checked(
              "lampc header --lang cs -o m.cs && mcs -unsafe -warnaserror main.cs m.cs && mono main.exe") ==
          sandbox.expected);
}

TEST_CASE("Rust fills a block as C does" * doctest::test_suite("hosts")) {
    const HostSandbox sandbox;
    sandbox.write("main.rs", R"(mod m;
use m::*;
fn main() {
    let mut b = m_B_COUNT_3_defaults();
    b.basis[1][2] = 2.0; b.lamps[2].position[1] = 3.0; b.lamps[1].r#type = -4; b.sun.position[0] = 5.0; b.taps[1][0] = 6.0;
    let bytes: [u8; m_B_COUNT_3_size as usize] = unsafe { core::mem::transmute(b) };
    for byte in bytes { print!("{} ", byte); }
    let variant = m_variant(3, "b\"é").unwrap();
    println!("{} {} {} {}", variant, m_variant_name(variant), m_B_size_in(variant), m_steps_default);
})");
    CHECK(
        sandbox.run_checked("lampc header --lang rust -o m.rs && rustc --edition 2021 -D warnings main.rs && ./main") ==
        sandbox.expected);
}

// Expected layouts come from section 7.6.2.2 of the OpenGL 4.6 specification (std140 and std430), from Direct3D's
// "Packing rules for constant variables", and from section 4.4.1 of the GLSL 4.60 specification (locations).

#include "program/type_layout.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "program/packing.h"
#include "support/linked_project.h"

using namespace lampc;
using namespace test;

namespace {

TypeLayout make_vector(uint32_t rows, Scalar scalar = Scalar::Float) { return {.scalar = scalar, .rows = rows}; }

TypeLayout make_matrix(uint32_t columns, uint32_t rows, uint32_t stride, bool row_major = false) {
    return {.rows = rows, .columns = columns, .matrix_stride = stride, .row_major = row_major};
}

TypeLayout make_array(TypeLayout element, uint32_t count, uint32_t stride) {
    element.dimensions.insert(element.dimensions.begin(), {count, stride});
    return element;
}

TypeLayout make_struct(std::vector<Member> members) {
    return {.scalar = Scalar::Struct, .struct_name = "S", .members = std::move(members)};
}

std::string describe_violation(const TypeLayout& block, Packing packing) {
    return find_packing_violation(block, packing).value_or(PackingViolation{}).description;
}

// The example block of the ARB_uniform_buffer_object specification.
std::string make_example_declarations(const std::string& qualifiers) {
    return "struct F { int d; bvec2 e; }; struct O { uvec3 j; vec2 k; float l[2]; vec2 m; mat3 n[2]; };" + qualifiers +
           " Example { float a; vec2 b; vec3 c; F f; float g; float h[2]; mat2x3 i; O o[2]; };";
}

}  // namespace

TEST_CASE("type names use GLSL syntax") {
    CHECK(make_vector(1).get_name() == "float");
    CHECK(make_vector(3, Scalar::Uint).get_name() == "uvec3");
    CHECK(make_vector(2, Scalar::Half).get_name() == "f16vec2");
    CHECK(make_matrix(3, 3, 16).get_name() == "mat3");
    CHECK(make_matrix(2, 4, 16).get_name() == "mat2x4");
    const TypeLayout nested = make_array(make_array(make_vector(4), 3, 16), 0, 48);
    CHECK(nested.get_name() == "vec4[][3]");
    CHECK(nested.get_element_type().get_name() == "vec4[3]");
    CHECK(nested.get_base_name() == "vec4");
}

TEST_CASE("sizes follow from strides and offsets") {
    CHECK(make_vector(3).get_size() == 3 * 4);
    CHECK(make_vector(3, Scalar::Double).get_size() == 3 * 8);
    CHECK(make_matrix(2, 3, 16).get_size() == 2 * 16);
    CHECK(make_matrix(2, 3, 16, true).get_size() == 3 * 16);
    CHECK(make_array(make_vector(1), 5, 16).get_size() == 5 * 16);
    CHECK(make_array(make_vector(1), 0, 4).get_size() == 0);
    CHECK(make_struct({{"last", make_vector(2), 32}, {"first", make_vector(4), 0}}).get_size() == 32 + 8);
}

TEST_CASE("scalar and location counts multiply over columns, members and elements") {
    const TypeLayout structure = make_struct({{"a", make_vector(3)}, {"b", make_matrix(4, 2, 0)}});
    CHECK(make_array(structure, 2, 0).count_scalars() == 2 * (3 + 4 * 2));
    CHECK(make_array(structure, 2, 0).count_locations() == 2 * (1 + 4));
    CHECK(make_vector(2, Scalar::Double).count_locations() == 1);
    CHECK(make_vector(3, Scalar::Double).count_locations() == 2);
}

TEST_CASE("type comparison always includes the layout, and optionally the names") {
    const TypeLayout original = make_struct({{"a", make_vector(2), 8}});
    const TypeLayout renamed = make_struct({{"b", make_vector(2), 8}});
    CHECK(is_same_type(original, renamed, NameMatching::Ignore));
    CHECK(!is_same_type(original, renamed, NameMatching::Compare));
    CHECK(!is_same_type(original, make_struct({{"a", make_vector(2), 16}}), NameMatching::Ignore));
    CHECK(!is_same_type(make_matrix(2, 2, 16), make_matrix(2, 2, 16, true), NameMatching::Ignore));
}

TEST_CASE("the offset of a member that follows one float depends on the packing rules") {
    struct Case {
        TypeLayout type;
        uint32_t std140;
        uint32_t std430;
        uint32_t constant_buffer;
    };
    const Case cases[] = {
        {make_vector(1), 4, 4, 4},
        {make_vector(2), 8, 8, 4},
        {make_vector(3), 16, 16, 4},
        {make_vector(4), 16, 16, 16},
        {make_array(make_vector(1), 2, 16), 16, 4, 16},
        {make_matrix(2, 2, 16), 16, 8, 16},
        {make_struct({{"a", make_vector(2)}}), 16, 8, 16},
    };
    for (const Case& entry : cases) {
        CAPTURE(entry.type.get_name());
        CHECK(compute_next_offset(Packing::Std140, 4, entry.type) == entry.std140);
        CHECK(compute_next_offset(Packing::Std430, 4, entry.type) == entry.std430);
        CHECK(compute_next_offset(Packing::ConstantBuffer, 4, entry.type) == entry.constant_buffer);
    }
}

TEST_CASE("only a constant buffer omits the padding after the last array element or matrix column") {
    const Member array{"a", make_array(make_vector(2), 3, 16), 16};
    CHECK(compute_packed_end(Packing::Std140, array) == 16 + 3 * 16);
    CHECK(compute_packed_end(Packing::ConstantBuffer, array) == 16 + 2 * 16 + 8);
    CHECK(compute_packed_end(Packing::ConstantBuffer, {"m", make_matrix(3, 3, 16)}) == 2 * 16 + 12);
    const Member structure{"s", make_struct({{"a", make_vector(1)}})};
    CHECK(compute_packed_end(Packing::Std140, structure) == 16);
    CHECK(compute_packed_end(Packing::Std430, structure) == 4);
}

TEST_CASE("a packing violation names the member, the actual value and the required value") {
    const TypeLayout floats = make_struct({{"a", make_array(make_vector(1), 4, 4)}});
    CHECK(describe_violation(floats, Packing::Std430) == "");
    CHECK(describe_violation(floats, Packing::Std140) == "the elements of 'a' are 4 bytes apart, not 16");
    CHECK(describe_violation(make_struct({{"outer", floats}}), Packing::Std140) ==
          "the elements of 'a' are 4 bytes apart, not 16");
    CHECK(describe_violation(make_struct({{"m", make_matrix(2, 2, 8, true)}}), Packing::Std140) ==
          "the rows of 'm' are 8 bytes apart, not 16");
    const TypeLayout unaligned = make_struct({{"a", make_vector(1), 0}, {"b", make_vector(3), 4}});
    CHECK(describe_violation(unaligned, Packing::ConstantBuffer) == "");
    CHECK(describe_violation(unaligned, Packing::Std430) == "'b' is at byte 4, not 16");
}

TEST_CASE("padding members fill only the gaps that the packing rules would remove") {
    const TypeLayout block =
        make_struct({{"a", make_vector(1), 0}, {"b", make_vector(2), 8}, {"c", make_vector(4), 64}});
    const TypeLayout padded = insert_padding(block, Packing::Std140);
    CHECK(format_offsets(padded) == "a@0 b@8 lampc_pad16@16 c@64");
    CHECK(padded.members[2].type.get_name() == "vec4[3]");
    CHECK(format_offsets(insert_padding(block, Packing::ConstantBuffer, 96)) ==
          "a@0 lampc_pad4@4 b@8 lampc_pad16@16 c@64 lampc_pad80@80");
}

TEST_CASE("reflection reproduces the std140 example of the specification") {
    LinkedProject project;
    project.write_stage("frag", make_example_declarations("layout(std140) uniform"));
    const LinkedResource& block = project.link_program().resources.at(0);
    CHECK(format_offsets(block.layout) == "a@0 b@8 c@16 f@32 g@48 h@64 i@96 o@128");
    const TypeLayout& f = get_by_name(block.layout.members, "f").type;
    CHECK(format_offsets(f) == "d@0 e@8");
    CHECK(f.members[1].type.get_name() == "bvec2");
    const TypeLayout& o = get_by_name(block.layout.members, "o").type;
    CHECK(format_offsets(o) == "j@0 k@16 l@32 m@64 n@80");
    CHECK(o.dimensions.at(0).stride == 176);
    CHECK(block.get_block_size() == 480);
    CHECK(describe_violation(block.layout, Packing::Std140) == "");
}

TEST_CASE("std430 does not round the alignment of arrays and structs up to 16") {
    LinkedProject project;
    project.write_stage("frag", make_example_declarations("layout(std430) buffer"));
    const LinkedResource& block = project.link_program().resources.at(0);
    CHECK(format_offsets(block.layout) == "a@0 b@8 c@16 f@32 g@48 h@52 i@64 o@96");
    const TypeLayout& o = get_by_name(block.layout.members, "o").type;
    CHECK(format_offsets(o) == "j@0 k@16 l@24 m@32 n@48");
    CHECK(o.dimensions.at(0).stride == 48 + 2 * 48);
    CHECK(block.get_block_size() == 96 + 2 * 144);
    CHECK(describe_violation(block.layout, Packing::Std430) == "");
}

TEST_CASE("an array length that depends on a specialization constant uses its default value") {
    LinkedProject project;
    project.write_stage("frag", "layout(constant_id = 7) const int count = 3; uniform U { vec4 a[count * 2]; };");
    const LinkedProgram& program = project.link_program();
    CHECK(program.resources.at(0).layout.members.at(0).type.get_name() == "vec4[6]");
    CHECK(get_by_name(program.spec_constants, "count").id == 7);
    CHECK(get_by_name(program.spec_constants, "count").default_value == 3);
}

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/c_syntax.h"
#include "codegen/header_identifiers.h"
#include "codegen/headers.h"
#include "codegen/records.h"

using namespace lampc;

namespace {

// One "name offset size extents" entry per field. Padding has the name "-".
std::vector<std::string> format_fields(const Record& record) {
    std::vector<std::string> fields;
    for (const RecordField& field : record.fields) {
        fields.push_back(fmt::format("{} {} {} [{}]", field.name.empty() ? "-" : field.name, field.offset, field.size,
                                     fmt::join(field.extents, ",")));
    }
    return fields;
}

std::vector<Record> build_records(std::vector<Member> members, uint32_t size) {
    HeaderIdentifiers identifiers("m");
    std::vector<Record> records;
    RecordBuilder(identifiers)
        .add_block("m_B", {.scalar = Scalar::Struct, .members = std::move(members)}, size, records);
    return records;
}

}  // namespace

TEST_CASE("a header's prefix is a C identifier for any material name") {
    CHECK(HeaderIdentifiers("fx/water-2").get_prefix() == "fx_water_2");
    CHECK(HeaderIdentifiers("3d").get_prefix() == "_3d");
    CHECK(HeaderIdentifiers("é").get_prefix() == "uc3a9");
    CHECK(HeaderIdentifiers("lampc").get_prefix() == "lampc_");
}

TEST_CASE("colliding header identifiers are numbered, and equal prefixes have different include guards") {
    HeaderIdentifiers identifiers("m");
    CHECK(identifiers.make_name("m", "a.b") == "m_a_b");
    CHECK(identifiers.make_name("m_a", "b_2") == "m_a_b_2");
    CHECK(identifiers.make_name("m_a", "b") == "m_a_b_3");
    CHECK(identifiers.list_names() == std::vector<std::string>{"m_a_b", "m_a_b_2", "m_a_b_3"});
    CHECK(HeaderIdentifiers("a/b").make_include_guard("a_b") != HeaderIdentifiers("a_b").make_include_guard("a_b"));
}

TEST_CASE("C literals and comments escape quotes, trigraphs and comment delimiters") {
    CHECK(format_c_string("a\"\\?\n\xFF") == R"("a\042\134\077\012\377")");
    CHECK(format_c_comment("a*/b") == "/* a_/b */");
    CHECK(format_c_float(2) == "2.0f");
    CHECK(format_c_float(0.1F) == "0.1f");
    CHECK(format_c_double(-std::numeric_limits<double>::infinity()) == "-INFINITY");
}

TEST_CASE("a record makes std140 padding explicit") {
    const auto records = build_records({{"direction", {.rows = 3}, 0},
                                        {"weights", {.dimensions = {{2, 16}}}, 16},
                                        {"basis", {.rows = 3, .columns = 3, .matrix_stride = 16}, 48},
                                        {"bias", {}, 96}},
                                       112);
    REQUIRE(records.size() == 1);
    CHECK(format_fields(records[0]) == std::vector<std::string>{"direction 0 12 [3]", "- 12 4 [4]",
                                                                "weights 16 32 [2,4]", "basis 48 48 [3,4]",
                                                                "bias 96 4 []", "- 100 12 [12]"});
}

TEST_CASE("a struct and an array of it share one record, which precedes the block's") {
    const TypeLayout fog{.scalar = Scalar::Struct, .struct_name = "Fog", .members = {{"density", {}, 0}}};
    TypeLayout fog_array = fog;
    fog_array.dimensions = {{2, 16}};
    const auto records = build_records({{"global", fog, 0}, {"local", fog_array, 16}}, 48);
    REQUIRE(records.size() == 2);
    CHECK(records[0].name == "m_Fog");
    CHECK(records[0].size == 16);
    CHECK(records[1].fields.at(0).record == "m_Fog");
    CHECK(records[1].fields.at(1).record == "m_Fog");
}

TEST_CASE("a block that contains only a runtime array has no record") {
    CHECK(build_records({{"values", {.dimensions = {{0, 4}}}, 0}}, 0).empty());
}

TEST_CASE("default scalars omit zeros and follow a row-major layout") {
    const TypeLayout matrix{.rows = 2, .columns = 2, .matrix_stride = 16, .row_major = true};
    const auto scalars = collect_default_scalars(
        {.scalar = Scalar::Struct,
         .members = {{.name = "m", .type = matrix, .offset = 32, .default_value = {0, 5, 7, 0}}}});
    REQUIRE(scalars.size() == 2);
    // The values are in column-major order: 5 is at row 1, column 0, and 7 is at row 0, column 1.
    CHECK(scalars[0].value == 5);
    CHECK(scalars[0].offset == 32 + 16);
    CHECK(scalars[1].value == 7);
    CHECK(scalars[1].offset == 32 + 4);
}

TEST_CASE("encode_bits returns IEEE 754 and two's complement bit patterns") {
    CHECK(encode_bits({.scalar = Scalar::Half, .value = 1}) == 0x3C00);
    CHECK(encode_bits({.scalar = Scalar::Float, .value = -2}) == 0xC0000000);
    CHECK(encode_bits({.scalar = Scalar::Double, .value = 1}) == 0x3FF0000000000000);
    CHECK(encode_bits({.scalar = Scalar::Int16, .value = -1}) == 0xFFFF);
}

TEST_CASE("every header language starts with the marker and declares each constant") {
    const HeaderModel model{
        .name = "m", .guard = "m_H", .sections = {{.title = "Constants", .constants = {{"m_bias", int64_t{-3}}}}}};
    const std::pair<HeaderLanguage, std::string_view> cases[] = {
        {HeaderLanguage::C, "#define m_bias (-3)\n"},
        {HeaderLanguage::TypeScript, "export const m_bias = -3;\n"},
        {HeaderLanguage::CSharp, "public const int m_bias = -3;\n"},
        {HeaderLanguage::Rust, "pub const m_bias: i64 = -3;\n"},
    };
    for (const auto& [language, declaration] : cases) {
        const std::string text = generate_program_header(model, language).text;
        CHECK(text.starts_with(generated_header_marker));
        CHECK_MESSAGE(text.find(declaration) != std::string::npos, text);
    }
}

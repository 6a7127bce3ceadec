#include "codegen/header_generator.h"

#include <charconv>
#include <numeric>

#include <nlohmann/json.hpp>

#include "codegen/c_syntax.h"
#include "codegen/headers.h"

namespace lampc {

std::string HeaderGenerator::generate_text(const HeaderModel& model) {
    for (const HeaderSection& section : model.sections) {
        emit_text("\n{}\n", format_c_comment(section.title));
        for (const HeaderBlock& block : section.blocks) emit_block(block);
        if (!section.blocks.empty()) emit_text("\n");
        for (const HeaderConstant& constant : section.constants) emit_constant(constant);
        for (const VariantTable& table : section.tables) emit_variant_table(table);
    }
    if (model.variants) emit_variant_functions(*model.variants);
    if (model.webgpu) emit_webgpu_layout(*model.webgpu);
    return format_header_banner(model.name) + wrap_body(model, text_);
}

void HeaderGenerator::emit_block(const HeaderBlock& block) {
    for (const Record& record : block.records) emit_record(record);
    const bool has_type = !block.records.empty() && block.records.back().name == block.name;
    for (const std::string& name : block.aliases) {
        if (has_type) emit_alias(name, block.name);
    }
    for (const HeaderConstant& constant : block.constants) emit_constant(constant);
    if (has_type && !block.defaults_function.empty()) emit_defaults_function(block);
    if (!block.add_light_function.empty()) emit_add_light_function(block);
}

HostScalar::HostScalar(Scalar scalar)
    : kind(scalar == Scalar::Half       ? Kind::Unsigned
           : get_info(scalar).is_float  ? Kind::Float
           : get_info(scalar).is_signed ? Kind::Signed
                                        : Kind::Unsigned),
      bit_width(get_info(scalar).size * 8) {}

uint32_t compute_element_count(const RecordField& field) {
    return std::accumulate(field.extents.begin(), field.extents.end(), 1U, std::multiplies());
}

bool has_integer_values(const VariantAxis& axis) {
    return std::ranges::all_of(axis.values, [](const std::string& text) {
        int value = 0;
        return std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc() &&
               std::to_string(value) == text;
    });
}

std::string format_json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string format_literals(const std::vector<std::string>& texts, std::string (*format_literal)(const std::string&)) {
    std::string list;
    for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + format_literal(text);
    return list;
}

Header generate_program_header(const HeaderModel& model, HeaderLanguage language) {
    return {header_generators[static_cast<size_t>(language)](model), model.identifiers};
}

}  // namespace lampc

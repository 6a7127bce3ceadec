// Generates Rust `repr(C)` structs. Attributes are per item, so the file works as a module or with `include!`.

#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "codegen/c_syntax.h"
#include "codegen/header_generator.h"
#include "support/strings.h"

namespace lampc {
namespace {

constexpr std::string_view allow_attribute = "#[allow(nonstandard_style, dead_code)]";

std::string format_field_type(const RecordField& field) {
    const HostScalar host(field.scalar);
    const char prefix = host.kind == HostScalar::Kind::Float ? 'f' : host.kind == HostScalar::Kind::Signed ? 'i' : 'u';
    std::string type = field.record.empty() ? fmt::format("{}{}", prefix, host.bit_width) : field.record;
    for (auto extent = field.extents.rbegin(); extent != field.extents.rend(); ++extent)
        type = fmt::format("[{}; {}]", type, *extent);
    return type;
}

// `non_raw_keywords` cannot be raw identifiers, so `_` is appended to them, with or without trailing underscores.
std::string format_field_name(const RecordField& field) {
    constexpr std::string_view non_raw_keywords[] = {"", "self", "Self", "super", "crate"};
    if (field.name.empty()) return fmt::format("lampc_pad{}", field.offset);
    return contains(non_raw_keywords, field.name.substr(0, field.name.find_last_not_of('_') + 1)) ? field.name + '_'
                                                                                                  : "r#" + field.name;
}

std::string format_rust_string(const std::string& text) {
    std::string escaped;
    for (const char c : text) {
        const bool is_special = c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
        escaped += is_special ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
    }
    return fmt::format("\"{}\"", to_printable(escaped));
}

class RustHeaderGenerator final : public HeaderGenerator {
    void emit_record(const Record& record) override {
        emit_text("\n{}\n#[repr(C)]\n#[derive(Clone, Copy)]\npub struct {} {{\n", allow_attribute, record.name);
        for (const RecordField& field : record.fields)
            emit_text("    pub {}: {},\n", format_field_name(field), format_field_type(field));
        // A record has no implicit padding, so asserting its size also verifies its offsets.
        emit_text("}}\nconst _: () = assert!(core::mem::size_of::<{}>() == {});\n", record.name, record.size);
    }

    void emit_alias(const std::string& name, const std::string& record) override {
        emit_text("{} pub type {} = {};\n", allow_attribute, name, record);
    }

    void emit_constant(const HeaderConstant& constant) override {
        emit_text("{} pub const {}: ", allow_attribute, constant.name);
        if (const auto* integer = std::get_if<int64_t>(&constant.value)) {
            emit_text("{} = {};\n", std::in_range<uint32_t>(*integer) ? "u32" : "i64", *integer);
        } else if (const auto* real = std::get_if<double>(&constant.value)) {
            emit_text("f64 = {};\n", std::isfinite(*real) ? fmt::format("{}f64", *real)
                                     : std::isnan(*real)  ? "f64::NAN"
                                     : *real < 0          ? "f64::NEG_INFINITY"
                                                          : "f64::INFINITY");
        } else {
            emit_text("&str = {};\n", format_rust_string(std::get<std::string>(constant.value)));
        }
    }

    void emit_defaults_function(const HeaderBlock& block) override {
        emit_text("\n{}\npub fn {}() -> {} {{\n    let {}bytes = [0u8; {}];\n", allow_attribute,
                  block.defaults_function, block.name, block.defaults.empty() ? "" : "mut ", block.records.back().size);
        for (const DefaultScalar& scalar : block.defaults) {
            const uint32_t bit_width = HostScalar(scalar.scalar).bit_width;
            emit_text("    bytes[{}..{}].copy_from_slice(&{:#x}_u{}.to_ne_bytes()); /* {} */\n", scalar.offset,
                      scalar.offset + bit_width / 8, encode_bits(scalar), bit_width, scalar.value);
        }
        emit_text("    /* Every bit pattern is valid for this struct. */\n");
        emit_text("    unsafe {{ core::mem::transmute(bytes) }}\n}}\n");
    }

    void emit_variant_table(const VariantTable& table) override {
        emit_text("{}\npub fn {}(variant: usize) -> u32 {{\n    [{}].get(variant).copied().unwrap_or(0)\n}}\n",
                  allow_attribute, table.function, fmt::join(table.values, ", "));
    }

    void emit_variant_functions(const HeaderVariants& variants) override {
        std::vector<std::string> parameters;
        std::string body;
        for (const VariantAxis& axis : variants.axes) {
            const bool is_numeric = has_integer_values(axis);
            parameters.push_back(fmt::format("{}_value: {}", axis.name.value, is_numeric ? "i32" : "&str"));
            const std::string values = is_numeric ? fmt::to_string(fmt::join(axis.values, ", "))
                                                  : format_literals(axis.values, format_rust_string);
            body += fmt::format("    let index = index * {} + [{}].iter().position(|value| *value == {}_value)?;\n",
                                axis.values.size(), values, axis.name.value);
        }
        emit_text("\n{}\npub fn {}({}) -> Option<usize> {{\n    let index = 0;\n{}    Some(index)\n}}\n",
                  allow_attribute, variants.index_function, fmt::join(parameters, ", "), body);
        emit_text(
            "\n{}\npub fn {}(variant: usize) -> &'static str {{\n    [{}].get(variant).copied().unwrap_or(\"\")\n}}\n",
            allow_attribute, variants.name_function, format_literals(variants.names, format_rust_string));
    }
};

}  // namespace

std::string generate_rust_header(const HeaderModel& model) { return RustHeaderGenerator().generate_text(model); }

}  // namespace lampc

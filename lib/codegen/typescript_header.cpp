// Generates TypeScript. Each struct is an interface of typed arrays, and a function with the same name that creates
// those views on a buffer.

#include <cmath>

#include <fmt/ranges.h>

#include "codegen/c_syntax.h"
#include "codegen/header_generator.h"

namespace lampc {
namespace {

std::string format_array_type(Scalar scalar) {
    const HostScalar host(scalar);
    if (host.kind == HostScalar::Kind::Float) return fmt::format("Float{}Array", host.bit_width);
    return fmt::format("{}{}{}Array", host.bit_width == 64 ? "Big" : "",
                       host.kind == HostScalar::Kind::Signed ? "Int" : "Uint", host.bit_width);
}

std::string format_view(const RecordField& field) {
    const uint32_t count = compute_element_count(field);
    if (field.record.empty())
        return fmt::format("new {}(buffer, at + {}, {})", format_array_type(field.scalar), field.offset, count);
    if (field.extents.empty()) return fmt::format("{}(buffer, at + {})", field.record, field.offset);
    return fmt::format("Array.from({{ length: {} }}, (_, i) => {}(buffer, at + {} + i * {}))", count, field.record,
                       field.offset, field.size / count);
}

class TypeScriptHeaderGenerator final : public HeaderGenerator {
    void emit_record(const Record& record) override {
        std::string views;
        emit_text("\nexport interface {} {{\n", record.name);
        for (const RecordField& field : record.fields) {
            if (field.name.empty()) continue;
            const std::string type = field.record.empty() ? format_array_type(field.scalar)
                                                          : field.record + (field.extents.empty() ? "" : "[]");
            emit_text("    readonly {}: {}; {}\n", field.name, type, format_c_comment(field.shader_type));
            views += fmt::format("        {}: {},\n", field.name, format_view(field));
        }
        emit_text("}}\nexport function {0}(buffer: ArrayBufferLike, at = 0): {0} {{\n    return {{\n{1}    }};\n}}\n",
                  record.name, views);
    }

    void emit_alias(const std::string& name, const std::string& record) override {
        emit_text("export type {0} = {1};\nexport const {0} = {1};\n", name, record);
    }

    void emit_constant(const HeaderConstant& constant) override {
        const auto* integer = std::get_if<int64_t>(&constant.value);
        const auto* real = std::get_if<double>(&constant.value);
        emit_text("export const {} = {};\n", constant.name,
                  integer != nullptr     ? fmt::to_string(*integer)
                  : real == nullptr      ? format_json_string(std::get<std::string>(constant.value))
                  : std::isfinite(*real) ? fmt::to_string(*real)
                                         : fmt::format("{} / 0", std::isnan(*real) ? 0 : std::copysign(1, *real)));
    }

    void emit_defaults_function(const HeaderBlock& block) override {
        emit_text("\nexport function {}(): ArrayBuffer {{\n    const bytes = new DataView(new ArrayBuffer({}));\n",
                  block.defaults_function, block.records.back().size);
        for (const DefaultScalar& scalar : block.defaults) {
            const uint32_t bit_width = HostScalar(scalar.scalar).bit_width;
            emit_text("    bytes.set{}Uint{}({}, {:#x}{}{}); /* {} */\n", bit_width == 64 ? "Big" : "", bit_width,
                      scalar.offset, encode_bits(scalar), bit_width == 64 ? "n" : "", bit_width > 8 ? ", true" : "",
                      scalar.value);
        }
        emit_text("    return bytes.buffer as ArrayBuffer;\n}}\n");
    }

    void emit_webgpu_layout(const WebGpuLayout& layout) override {
        emit_text("\n/* The GPUBindGroupLayout entries of each group. */\nexport const {} = [\n", layout.groups_name);
        for (const auto& group : layout.groups) {
            emit_text("    [\n");
            for (const auto& [binding, entry] : group) {
                std::vector<std::string> fields;
                for (const auto& [key, value] : entry.layout.get_fields())
                    fields.push_back(fmt::format("{}: \"{}\"", key, value));
                if (entry.layout.multisampled) fields.emplace_back("multisampled: true");
                // GPUShaderStage flags.
                const int visibility = (entry.visibility.has(Stage::Vertex) ? 1 : 0) |
                                       (entry.visibility.has(Stage::Fragment) ? 2 : 0) |
                                       (entry.visibility.has(Stage::Compute) ? 4 : 0);
                emit_text("        {{ binding: {}, visibility: {}, {}: {{ {} }} }},\n", binding, visibility,
                          entry.layout.kind, fmt::join(fields, ", "));
            }
            emit_text("    ],\n");
        }
        emit_text("] as const;\n\n/* Each GPUVertexAttribute without its offset, and its size in bytes. */\n");
        emit_text("export const {} = {{\n", layout.attributes_name);
        for (const auto& [name, attribute] : layout.attributes)
            emit_text("    {}: {{ shaderLocation: {}, format: \"{}\", size: {} }},\n", name, attribute.location,
                      attribute.format, attribute.size);
        emit_text("}} as const;\n");
    }

    void emit_variant_table(const VariantTable& table) override {
        emit_text("export function {}(variant: number): number {{\n    return [{}][variant] ?? 0;\n}}\n",
                  table.function, fmt::join(table.values, ", "));
    }

    void emit_variant_functions(const HeaderVariants& variants) override {
        std::vector<std::string> parameters;
        std::string body;
        for (const VariantAxis& axis : variants.axes) {
            parameters.push_back(
                fmt::format("{}_value: {}", axis.name.value, has_integer_values(axis) ? "number" : "string"));
            body += fmt::format(
                "    if ((choice = [{}].indexOf(String({}_value))) < 0) return -1;\n    index = index * {} + choice;\n",
                format_literals(axis.values, format_json_string), axis.name.value, axis.values.size());
        }
        emit_text("\nexport function {}({}): number {{\n    let index = 0, choice;\n{}    return index;\n}}\n",
                  variants.index_function, fmt::join(parameters, ", "), body);
        emit_text("\nexport function {}(variant: number): string {{\n    return [{}][variant] ?? \"\";\n}}\n",
                  variants.name_function, format_literals(variants.names, format_json_string));
    }
};

}  // namespace

std::string generate_typescript_header(const HeaderModel& model) {
    return TypeScriptHeaderGenerator().generate_text(model);
}

}  // namespace lampc

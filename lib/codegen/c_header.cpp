#include <fmt/ranges.h>
#include <glm/gtc/packing.hpp>

#include "backend/common/identifiers.h"
#include "codegen/c_syntax.h"
#include "codegen/header_generator.h"

namespace lampc {
namespace {

std::string format_c_type(Scalar scalar) {
    const HostScalar host(scalar);
    if (host.kind == HostScalar::Kind::Float) return std::string(get_info(scalar).name);
    return fmt::format("{}int{}_t", host.kind == HostScalar::Kind::Signed ? "" : "u", host.bit_width);
}

std::string format_c_value(Scalar scalar, double value) {
    if (scalar == Scalar::Float) return format_c_float(static_cast<float>(value));
    if (scalar == Scalar::Double) return format_c_double(value);
    if (scalar == Scalar::Half) return fmt::format("{:#x}", glm::packHalf1x16(static_cast<float>(value)));
    if (value <= -0x1p63) return "INT64_MIN";
    return fmt::format("{:.0f}{}", value, get_info(scalar).is_signed ? "" : "u");
}

std::string format_c_constant(const HeaderConstant::Value& value) {
    if (const auto* integer = std::get_if<int64_t>(&value)) return fmt::to_string(*integer);
    if (const auto* text = std::get_if<std::string>(&value)) return format_c_string(*text);
    const double number = std::get<double>(value);
    return format_c_value(static_cast<float>(number) == number ? Scalar::Float : Scalar::Double, number);
}

// Appends `_` to a reserved name, and to a reserved name followed by underscores, so that the results stay unique.
std::string escape_member_name(std::string_view name) {
    const std::string_view base_name = name.substr(0, name.find_last_not_of('_') + 1);
    return fmt::format("{}{}", name, is_reserved_in_c(base_name) ? "_" : "");
}

std::string format_subscripts(const std::vector<uint32_t>& indices) {
    return indices.empty() ? "" : fmt::format("[{}]", fmt::join(indices, "]["));
}

class CHeaderGenerator final : public HeaderGenerator {
    void emit_variant_table(const VariantTable& table) override {
        emit_text(
            "static inline uint32_t {}(int variant) {{\n    static const uint32_t values[] = {{{}}};\n"
            "    return variant >= 0 && variant < {} ? values[variant] : 0;\n}}\n",
            table.function, fmt::join(table.values, ", "), table.values.size());
    }

    void emit_variant_functions(const HeaderVariants& variants) override {
        std::vector<std::string> parameters;
        std::string body;
        for (const VariantAxis& axis : variants.axes) {
            const bool is_numeric = has_integer_values(axis);
            const std::string parameter = axis.name.value + "_value";
            parameters.push_back((is_numeric ? "int " : "const char* ") + parameter);
            body += fmt::format("    index *= {};\n", axis.values.size());
            for (size_t i = 0; i < axis.values.size(); ++i) {
                const std::string condition =
                    is_numeric ? fmt::format("{} == {}", parameter, axis.values[i])
                               : fmt::format("strcmp({}, {}) == 0", parameter, format_c_string(axis.values[i]));
                body += fmt::format("    {}if ({}) index += {};\n", i > 0 ? "else " : "", condition, i);
            }
            body += "    else return -1;\n";
        }
        emit_text(
            "\n/* Returns the index of the variant with these values, or -1. */\n"
            "static inline int {}({}) {{\n    int index = 0;\n{}    return index;\n}}\n",
            variants.index_function, fmt::join(parameters, ", "), body);
        emit_text(
            "\n/* Returns the name of the variant in file names, or \"\". */\n"
            "static inline const char* {}(int variant) {{\n    static const char* const names[] = {{\n",
            variants.name_function);
        for (const std::string& name : variants.names) emit_text("        {},\n", format_c_string(name));
        emit_text("    }};\n    return variant >= 0 && variant < {} ? names[variant] : \"\";\n}}\n",
                  variants.names.size());
    }

    void emit_constant(const HeaderConstant& constant) override {
        const std::string value = format_c_constant(constant.value);
        emit_text("#define {} {}\n", constant.name, value.starts_with('-') ? fmt::format("({})", value) : value);
    }

    void emit_record(const Record& record) override {
        emit_text("\ntypedef struct {} {{\n", record.name);
        for (const RecordField& field : record.fields) {
            const std::string name =
                field.name.empty() ? fmt::format("lampc_pad{}", field.offset) : escape_member_name(field.name);
            const bool needs_type_comment = !field.name.empty() && (field.scalar == Scalar::Bool ||
                                                                    (field.record.empty() && !field.extents.empty()));
            emit_text("    {} {}{};{}\n", field.record.empty() ? format_c_type(field.scalar) : field.record, name,
                      format_subscripts(field.extents),
                      needs_type_comment ? " " + format_c_comment(field.shader_type) : "");
        }
        emit_text("}} {};\n", record.name);
        for (const RecordField& field : record.fields) {
            if (!field.name.empty())
                emit_text("LAMPC_ASSERT(offsetof({}, {}) == {});\n", record.name, escape_member_name(field.name),
                          field.offset);
        }
        emit_text("LAMPC_ASSERT(sizeof({}) == {});\n", record.name, record.size);
    }

    void emit_alias(const std::string& name, const std::string& record) override {
        emit_text("typedef {} {};\n", record, name);
    }

    void emit_add_light_function(const HeaderBlock& block) override {
        packs_lights_ = true;
        emit_text(
            "\n/* Packs a light as lampc does in a scene's .bin. Returns 0 if `lights` is full. */\n"
            "static inline int {}({}* buffer, const lampc_light* light, const lampc_transform* world) {{\n"
            "    return lampc_add_light(buffer, {}, light, world);\n}}\n",
            block.add_light_function, block.name, block.light_capacity);
    }

    void emit_defaults_function(const HeaderBlock& block) override {
        emit_text("\nstatic inline {0} {1}(void) {{\n    {0} block;\n    memset(&block, 0, sizeof block);\n",
                  block.name, block.defaults_function);
        for (const DefaultScalar& scalar : block.defaults) {
            emit_text("    block");
            for (const auto& [name, indices] : scalar.path)
                emit_text(".{}{}", escape_member_name(name), format_subscripts(indices));
            emit_text(" = {};\n", format_c_value(scalar.scalar, scalar.value));
        }
        emit_text("    return block;\n}}\n");
    }

    std::string wrap_body(const HeaderModel& model, const std::string& body) override {
        return wrap_in_include_guard(model.guard, packs_lights_, body);
    }

    bool packs_lights_ = false;
};

}  // namespace

std::string generate_c_header(const HeaderModel& model) { return CHeaderGenerator().generate_text(model); }

}  // namespace lampc

// Generates C# structs with explicit layout. Every header extends the partial class Lampc, so it needs no `using`.

#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "codegen/c_syntax.h"
#include "codegen/header_generator.h"

namespace lampc {
namespace {

constexpr std::string_view interop = "System.Runtime.InteropServices";

std::string format_scalar_type(HostScalar host) {
    if (host.kind == HostScalar::Kind::Float) return host.bit_width == 32 ? "float" : "double";
    const bool is_signed = host.kind == HostScalar::Kind::Signed;
    if (host.bit_width == 8) return is_signed ? "sbyte" : "byte";
    const std::string name = host.bit_width == 16 ? "short" : host.bit_width == 32 ? "int" : "long";
    return is_signed ? name : 'u' + name;
}

class CSharpHeaderGenerator final : public HeaderGenerator {
    void emit_record(const Record& record) override {
        emit_text("\n[{0}.StructLayout({0}.LayoutKind.Explicit, Size = {1})]\npublic struct {2} {{\n", interop,
                  record.size, record.name);
        for (const RecordField& field : record.fields) {
            if (!field.name.empty()) emit_member(field);
        }
        emit_text("}}\n");
    }

    void emit_member(const RecordField& field) {
        const std::string type = field.record.empty() ? format_scalar_type(HostScalar(field.scalar)) : field.record;
        emit_text("    [{}.FieldOffset({})] ", interop, field.offset);
        if (field.extents.empty()) return emit_text("public {} @{};\n", type, field.name);
        if (field.record.empty())
            return emit_text("public fixed {} @{}[{}]; {}\n", type, field.name, compute_element_count(field),
                             format_c_comment(field.shader_type));
        // A fixed-size buffer must have a primitive element type.
        emit_text(
            "fixed byte lampc_bytes{0}[{1}];\n    public ref {2} @{3}(int i) {{\n"
            "        if ((uint)i >= {4}) throw new System.IndexOutOfRangeException();\n"
            "        fixed (byte* bytes = lampc_bytes{0}) return ref (({2}*)bytes)[i];\n    }}\n",
            field.offset, field.size, type, field.name, compute_element_count(field));
    }

    // A C# `using` alias is not visible in other files.
    void emit_alias(const std::string& name, const std::string& record) override {
        emit_text("/* {} is {} */\n", name, record);
    }

    void emit_constant(const HeaderConstant& constant) override {
        if (const auto* integer = std::get_if<int64_t>(&constant.value)) {
            emit_text("public const {} {} = {};\n", std::in_range<int32_t>(*integer) ? "int" : "long", constant.name,
                      *integer);
        } else if (const auto* real = std::get_if<double>(&constant.value)) {
            emit_text("public const double {} = {};\n", constant.name,
                      std::isfinite(*real) ? fmt::format("{}d", *real)
                                           : fmt::format("{}d / 0", std::isnan(*real) ? 0 : std::copysign(1, *real)));
        } else {
            emit_text("public const string {} = {};\n", constant.name,
                      format_json_string(std::get<std::string>(constant.value)));
        }
    }

    void emit_defaults_function(const HeaderBlock& block) override {
        emit_text("\npublic static {0} {1}() {{\n    var block = new {0}();\n", block.name, block.defaults_function);
        for (const DefaultScalar& scalar : block.defaults) {
            HostScalar unsigned_scalar(scalar.scalar);
            unsigned_scalar.kind = HostScalar::Kind::Unsigned;
            emit_text("    *({}*)((byte*)&block + {}) = {:#x}; /* {} */\n", format_scalar_type(unsigned_scalar),
                      scalar.offset, encode_bits(scalar), scalar.value);
        }
        emit_text("    return block;\n}}\n");
    }

    void emit_variant_table(const VariantTable& table) override {
        emit_text("public static uint {}(int variant) => (uint)variant < {} ? new uint[] {{ {} }}[variant] : 0;\n",
                  table.function, table.values.size(), fmt::join(table.values, ", "));
    }

    void emit_variant_functions(const HeaderVariants& variants) override {
        std::vector<std::string> parameters;
        std::string body;
        for (const VariantAxis& axis : variants.axes) {
            const bool is_numeric = has_integer_values(axis);
            parameters.push_back(fmt::format("{} {}_value", is_numeric ? "int" : "string", axis.name.value));
            const std::string values = is_numeric ? fmt::to_string(fmt::join(axis.values, ", "))
                                                  : format_literals(axis.values, format_json_string);
            body += fmt::format("    if ((choice = System.Array.IndexOf(new[] {{ {} }}, {}_value)) < 0) return -1;\n",
                                values, axis.name.value);
            body += fmt::format("    index = index * {} + choice;\n", axis.values.size());
        }
        emit_text("\npublic static int {}({}) {{\n    int index = 0, choice;\n{}    return index;\n}}\n",
                  variants.index_function, fmt::join(parameters, ", "), body);
        emit_text("\npublic static string {}(int variant) => (uint)variant < {} ? new[] {{ {} }}[variant] : \"\";\n",
                  variants.name_function, variants.names.size(), format_literals(variants.names, format_json_string));
    }

    std::string wrap_body(const HeaderModel& /*model*/, const std::string& body) override {
        return fmt::format("public static unsafe partial class Lampc {{\n{}\n}}\n", body);
    }
};

}  // namespace

std::string generate_csharp_header(const HeaderModel& model) { return CSharpHeaderGenerator().generate_text(model); }

}  // namespace lampc

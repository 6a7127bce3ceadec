#include <cmath>

#include <fmt/format.h>

#include "program/linker.h"
#include "source/syntax_hints.h"
#include "support/strings.h"

namespace lampc {
namespace {

using Kind = ConstantValue::Kind;

bool is_scalar_value(const ConstantValue& value) { return value.kind == Kind::Number || value.kind == Kind::Bool; }

std::string describe_value(const ConstantValue& value) {
    switch (value.kind) {
        case Kind::Number: return "one number";
        case Kind::Bool: return value.number != 0 ? "true" : "false";
        case Kind::List: {
            const std::string_view text =
                value.location.file->get_text().substr(value.location.offset, value.location.length);
            return fmt::format("a list of {}{}", value.elements.size(), get_decimal_comma_hint(text));
        }
        default: break;
    }
    return "an object";
}

std::string describe_expected_value(const TypeLayout& type) {
    if (type.is_array()) return fmt::format("a list of {}", type.dimensions.front().count);
    if (type.is_struct()) return "an object with member names as keys";
    if (type.is_matrix())
        return fmt::format("{} numbers, or {} columns of {}", type.count_scalars(), type.columns, type.rows);
    if (type.scalar == Scalar::Bool)
        return type.rows > 1 ? fmt::format("a list of {} bools", type.rows) : "true or false";
    return type.rows > 1 ? fmt::format("a list of {} numbers", type.rows) : "one number";
}

// Writes one material constant into the flat scalar array of a member.
class ConstantWriter {
public:
    ConstantWriter(const std::function<ResolvedLocation()>& get_declaration_location, Diagnostics& diagnostics)
        : get_declaration_location_(get_declaration_location), diagnostics_(diagnostics) {}

    void write_value(const ConstantValue& value, const TypeLayout& type, const std::string& name,
                     std::span<double> output) {
        const bool is_flat = value.kind == Kind::List && !type.is_struct() && value.elements.size() == output.size() &&
                             (output.size() > 1 || type.is_array()) &&
                             std::ranges::all_of(value.elements, is_scalar_value);
        if (value.kind >= Kind::Vectors) {
            write_vec4_array(value, type, name, output);
        } else if (is_flat) {
            for (size_t i = 0; i < output.size(); ++i)
                output[i] = convert_scalar(value.elements[i], type.scalar, fmt::format("each component of '{}'", name));
        } else if (type.is_array() || type.is_matrix()) {
            write_elements(value, type, name, output);
        } else if (type.is_struct() && value.kind == Kind::Struct) {
            for (const ConstantValue& member : value.elements) write_member(member, type, name, output);
        } else if (!type.is_struct() && output.size() == 1 && is_scalar_value(value)) {
            output[0] = convert_scalar(value, type.scalar, fmt::format("'{}'", name));
        } else {
            report_shape_mismatch(value, type, name);
        }
    }

private:
    void report_error(const ConstantValue& value, std::string message) {
        diagnostics_.add(Code::ConstantType, value.location, std::move(message))
            .add_note(get_declaration_location_(), "declared here");
    }

    void report_shape_mismatch(const ConstantValue& value, const TypeLayout& type, const std::string& name) {
        report_error(value, fmt::format("'{}' is {}, which requires {}, not {}", name, type.get_name(),
                                        describe_expected_value(type), describe_value(value)));
    }

    void write_vec4_array(const ConstantValue& value, const TypeLayout& type, const std::string& name,
                          std::span<double> output) {
        const bool is_matrix = value.kind == Kind::Matrices;
        if (value.kind == Kind::Unknown) return;
        if (type.scalar != Scalar::Float || type.is_matrix() != is_matrix) {
            report_error(value, fmt::format("'{}' is {}, but a constant of this type is {}", name, type.get_name(),
                                            is_matrix ? "mat4" : "vec4"));
            return;
        }
        // The source consists of vec4 values. A shorter vector type uses the leading components of each.
        const size_t source_stride = size_t{4} * (is_matrix ? 4 : 1);
        const size_t size = size_t{type.rows} * type.columns;
        if (value.elements.size() > output.size() / size * source_stride) {
            report_error(value, fmt::format("'{}' is {}, which is too small for this constant's {}", name,
                                            type.get_name(), format_count(value.elements.size() / 4, "value")));
            return;
        }
        for (size_t i = 0; i < output.size(); ++i) {
            const size_t source_index = i / size * source_stride + i % size / type.rows * 4 + i % type.rows;
            if (source_index < value.elements.size())
                output[i] = static_cast<float>(value.elements[source_index].number);
        }
    }

    void write_elements(const ConstantValue& value, const TypeLayout& type, const std::string& name,
                        std::span<double> output) {
        const size_t count = type.is_array() ? type.dimensions.front().count : type.columns;
        if (value.kind != Kind::List || value.elements.size() != count ||
            (!type.is_array() && is_scalar_value(value.elements.front()))) {
            report_shape_mismatch(value, type, name);
            return;
        }
        const TypeLayout element_type =
            type.is_array() ? type.get_element_type() : TypeLayout{.scalar = type.scalar, .rows = type.rows};
        const size_t size = output.size() / count;
        for (size_t i = 0; i < count; ++i)
            write_value(value.elements[i], element_type, fmt::format("{}[{}]", name, i),
                        output.subspan(i * size, size));
    }

    void write_member(const ConstantValue& value, const TypeLayout& structure, const std::string& name,
                      std::span<double> output) {
        std::vector<std::string_view> names;
        for (const Member& member : structure.members) {
            if (member.name == value.name.value) {
                write_value(value, member.type, fmt::format("{}.{}", name, member.name),
                            output.first(member.type.count_scalars()));
                return;
            }
            output = output.subspan(member.type.count_scalars());
            names.emplace_back(member.name);
        }
        diagnostics_.add(Code::UnknownConstant, value.name.location,
                         fmt::format("struct {} has no member '{}'{}", structure.struct_name, value.name.value,
                                     format_suggestion(value.name.value, names)));
    }

    double convert_scalar(const ConstantValue& value, Scalar scalar, const std::string& subject) {
        const ScalarInfo& scalar_info = get_info(scalar);
        const double number = value.number;
        const std::string actual = value.kind == Kind::Bool ? describe_value(value) : fmt::format("{}", number);
        const auto reject_value = [&](std::string_view expected) {
            report_error(
                value, fmt::format("{} is {}, which requires {}, not {}", subject, scalar_info.name, expected, actual));
        };
        constexpr double max_half = 65504;
        if (scalar == Scalar::Bool) {
            if (number != 0 && number != 1) reject_value("true or false");
        } else if (value.kind == Kind::Bool) {
            reject_value("a number");
        } else if (!scalar_info.is_float) {
            const double upper_bound =
                std::ldexp(1, static_cast<int>(scalar_info.size) * 8 - (scalar_info.is_signed ? 1 : 0));
            const double minimum = scalar_info.is_signed ? -upper_bound : 0;
            if (number != std::floor(number) || number < minimum || number >= upper_bound)
                reject_value(fmt::format("an integer from {:.0f} to {:.0f}", minimum, upper_bound - 1));
        } else if (scalar == Scalar::Half && std::abs(number) > max_half) {
            reject_value("a number from -65504 to 65504");
        }
        return scalar == Scalar::Float ? static_cast<float>(number) : number;
    }

    const std::function<ResolvedLocation()>& get_declaration_location_;
    Diagnostics& diagnostics_;
};

}  // namespace

void write_constant(const ConstantValue& value, const TypeLayout& type, std::span<double> output,
                    const std::function<ResolvedLocation()>& get_declaration_location, Diagnostics& diagnostics) {
    ConstantWriter(get_declaration_location, diagnostics).write_value(value, type, value.name.value, output);
}

}  // namespace lampc

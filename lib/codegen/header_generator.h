#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "asset/material.h"
#include "codegen/header_language.h"
#include "codegen/header_model.h"
#include "codegen/records.h"
#include "program/type_layout.h"

namespace lampc {

// Traverses a HeaderModel. Each language overrides the emit_ methods.
class HeaderGenerator {
public:
    virtual ~HeaderGenerator() = default;
    std::string generate_text(const HeaderModel& model);

protected:
    virtual void emit_record(const Record& record) = 0;
    virtual void emit_alias(const std::string& name, const std::string& record) = 0;
    virtual void emit_constant(const HeaderConstant& constant) = 0;
    virtual void emit_defaults_function(const HeaderBlock& block) = 0;
    virtual void emit_add_light_function(const HeaderBlock& /*block*/) {}
    virtual void emit_variant_table(const VariantTable& table) = 0;
    virtual void emit_variant_functions(const HeaderVariants& variants) = 0;
    virtual void emit_webgpu_layout(const WebGpuLayout& /*layout*/) {}
    // Returns the text that follows the banner.
    virtual std::string wrap_body(const HeaderModel& /*model*/, const std::string& body) { return body; }

    template <typename... Values>
    void emit_text(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
    }

private:
    void emit_block(const HeaderBlock& block);

    std::string text_;
};

// The host type that stores a shader scalar. A bool is 32 bits wide; a half or an address is an unsigned integer.
struct HostScalar {
    enum class Kind : uint8_t { Unsigned, Signed, Float };

    explicit HostScalar(Scalar scalar);

    Kind kind;
    uint32_t bit_width;
};

uint32_t compute_element_count(const RecordField& field);
bool has_integer_values(const VariantAxis& axis);
// Returns a string literal that is valid in JavaScript and C#.
std::string format_json_string(const std::string& text);
// Returns the literals for `texts`, separated by commas.
std::string format_literals(const std::vector<std::string>& texts, std::string (*format_literal)(const std::string&));

}  // namespace lampc

#include "asset/material.h"

#include "support/strings.h"

namespace lampc {

std::string format_variant_value(std::string_view value) {
    std::string name(value);
    std::ranges::replace_if(
        name, [](char c) { return !is_identifier_character(c) && c != '.' && c != '-'; }, '_');
    return name;
}

std::vector<Variant> list_variants(const std::vector<VariantAxis>& axes) {
    std::vector<Variant> variants(1);
    for (const VariantAxis& axis : axes) {
        std::vector<Variant> extended_variants;
        for (const Variant& base_variant : variants) {
            for (size_t value_index = 0; value_index < axis.values.size(); ++value_index) {
                Variant& variant = extended_variants.emplace_back(base_variant);
                if (!base_variant.name.empty()) variant.name += '-';
                variant.name += axis.name.value + '_' + format_variant_value(axis.values[value_index]);
                variant.value_indices.push_back(value_index);
            }
        }
        variants = std::move(extended_variants);
    }
    return variants;
}

}  // namespace lampc

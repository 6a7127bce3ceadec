#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>

#include "asset/material.h"
#include "program/linked_program.h"
#include "source/diagnostic.h"

namespace lampc {

// Merges the diagnostics of a material's variants, so that each is reported once, with a note naming a variant.
class VariantDiagnostics {
public:
    VariantDiagnostics(const Material& material, std::span<const LinkedProgram> variants)
        : material_(material), variants_(variants) {}

    void add(size_t variant, const Diagnostics& variant_diagnostics);
    // Returns false if any reported diagnostic is an error.
    bool report_merged(Diagnostics& diagnostics) const;

private:
    struct Entry {
        Diagnostic diagnostic;
        std::set<size_t> variants;
    };

    const Material& material_;
    std::span<const LinkedProgram> variants_;
    std::map<std::tuple<std::string, uint32_t, uint32_t, std::string>, Entry> entries_;
};

}  // namespace lampc

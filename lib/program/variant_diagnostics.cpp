#include "program/variant_diagnostics.h"

#include <fmt/format.h>

#include "support/strings.h"

namespace lampc {

void VariantDiagnostics::add(size_t variant, const Diagnostics& variant_diagnostics) {
    for (const Diagnostic& diagnostic : variant_diagnostics.get_entries()) {
        const ResolvedLocation& location = diagnostic.location;
        entries_.try_emplace({location.file, location.line, location.column, diagnostic.message}, Entry{diagnostic})
            .first->second.variants.insert(variant);
    }
}

bool VariantDiagnostics::report_merged(Diagnostics& diagnostics) const {
    const size_t initial_error_count = diagnostics.get_error_count();
    for (const auto& [key, entry] : entries_) {
        Diagnostic& diagnostic =
            diagnostics.add(entry.diagnostic.code, entry.diagnostic.location, entry.diagnostic.message);
        diagnostic.notes = entry.diagnostic.notes;
        if (entry.variants.size() == variants_.size()) continue;
        const std::string suffix =
            entry.variants.size() > 1 ? fmt::format(" and {}", format_count(entry.variants.size() - 1, "other")) : "";
        const Variant& first = variants_[*entry.variants.begin()].variant;
        diagnostic.add_note(material_.axes.empty() ? SourceLocation() : material_.axes.front().name.location,
                            fmt::format("in the {} {}{}", first.is_pass ? "pass" : "variant", first.name, suffix));
    }
    return diagnostics.get_error_count() == initial_error_count;
}

}  // namespace lampc

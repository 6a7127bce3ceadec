#include "source/code.h"

#include <fmt/format.h>

#include "support/embedded.h"
#include "support/strings.h"

namespace lampc {

std::optional<Code> find_code(std::string_view name) {
    const auto* entry = std::ranges::find(all_codes, replace_all(to_lower_case(name), "_", "-"), &CodeInfo::name);
    return entry != std::end(all_codes) ? std::optional(static_cast<Code>(entry - all_codes)) : std::nullopt;
}

std::string explain_unknown_code(std::string_view name) {
    std::vector<std::string_view> names;
    for (const CodeInfo& code : all_codes) names.push_back(code.name);
    const std::string hint = format_suggestion(name, names);
    return fmt::format("unknown diagnostic code '{}'{}", name, hint.empty() ? "; 'lampc explain' lists them" : hint);
}

std::string_view get_explanation(Code code) {
    const std::string_view page = find_embedded_text("docs/explanations.md").value_or("");
    const std::string_view section = page.substr(page.find(fmt::format("## {}\n", get_code_info(code).name)));
    return section.substr(0, section.find("\n## "));
}

}  // namespace lampc

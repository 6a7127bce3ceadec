#include "asset/builtin_effects.h"

#include <cmath>

#include <fmt/format.h>

#include "support/embedded.h"
#include "support/strings.h"

namespace lampc {

constexpr std::string_view embedded_directory = "effects/";

std::vector<std::string_view> list_builtin_effect_names() {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& file : get_embedded_files()) {
        if (file.path.starts_with(embedded_directory) &&
            (file.path.ends_with(".frag") || file.path.ends_with(".comp"))) {
            names.push_back(split_string(file.path.substr(embedded_directory.size()), ".")[0]);
        }
    }
    return names;
}

std::string normalize_macro_value(std::string_view name, std::string spelling) {
    if (name != "MAX_LIGHT_COUNT" || spelling.find_first_of(".eE") == std::string::npos) return spelling;
    char* end = nullptr;
    const double count = std::strtod(spelling.c_str(), &end);
    return *end == '\0' && count == std::floor(count) ? fmt::format("{:.0f}", count) : spelling;
}

std::vector<StageFile> list_builtin_effect_stages(std::string_view effect, SourceLocation name_location) {
    std::vector<StageFile> stages;
    for (const StageInfo& stage : all_stages) {
        const fs::path path = fs::path(builtin_directory) / fmt::format("{}.{}", effect, stage.extension);
        if (find_builtin_text(path)) stages.push_back({stage.stage, path, {std::string(effect), name_location}});
    }
    return stages;
}

}  // namespace lampc

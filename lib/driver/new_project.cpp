#include "driver/new_project.h"

#include <map>

#include "platform/disk.h"
#include "support/embedded.h"

namespace lampc {

void write_new_project(const fs::path& directory, Diagnostics& diagnostics) {
    constexpr std::string_view starter_prefix = "starter/";
    std::map<fs::path, std::string_view> files;
    for (const EmbeddedFile& file : get_embedded_files()) {
        if (file.path.starts_with(starter_prefix))
            files[directory / file.path.substr(starter_prefix.size())] = file.text;
        if (file.path.starts_with("schemas/")) files[directory / file.path] = file.text;
    }

    for (const auto& [path, text] : files) {
        if (os::get_entry_type(path) == fs::file_type::not_found) continue;
        diagnostics.add(Code::OutputConflict, ResolvedLocation::from_file(path.lexically_normal().generic_string()),
                        "this file already exists, and init does not overwrite files");
    }
    for (const auto& [path, text] : files) {
        if (diagnostics.has_errors()) return;
        if (const std::error_code error = os::write_file(path, text))
            report_io_failure("write", path.generic_string(), error, diagnostics);
    }
}

}  // namespace lampc

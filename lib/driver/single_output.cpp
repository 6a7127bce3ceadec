#include <fmt/format.h>

#include "driver/output_files.h"
#include "platform/disk.h"

namespace lampc {

void write_single_output(BuildSession& session, const fs::path& destination, std::string_view bytes,
                         const FileKind& kind) {
    const fs::path path = session.files.make_absolute(destination);
    if (const bool is_input = session.files.is_input(path); is_input || os::lacks_signature(path, kind.signature)) {
        session.diagnostics.add(Code::Usage, {},
                                fmt::format("this would overwrite '{}', which {}", session.files.get_display_name(path),
                                            is_input ? "is an input" : fmt::format("is not {}", kind.name)));
        return;
    }
    if (os::has_content(path.string(), compute_digest(bytes), bytes.size())) return;
    if (const std::error_code error = os::write_file(path, bytes)) session.report_write_error(path, error);
}

}  // namespace lampc

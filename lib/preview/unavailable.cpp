// Replaces the other sources of this library if the GL or stb headers are missing.

#include "preview/render.h"

namespace lampc {

std::optional<RgbaImage> decode_image(std::string_view /*bytes*/, bool /*top_row_first*/) { return RgbaImage(); }

std::optional<std::string> render_preview(const PreviewJob& /*job*/, Diagnostics& diagnostics) {
    diagnostics.add(Code::Usage, {},
                    "this lampc was built without preview; install the EGL, GL and stb headers, and build it again");
    return std::nullopt;
}

}  // namespace lampc

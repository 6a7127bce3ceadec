#include "frontend/frontend.h"

#include "support/strings.h"

namespace lampc {

extern const Frontend glsl_frontend, hlsl_frontend;

std::span<const Frontend* const> get_frontends() {
    // The first match wins, so the default language is last.
    static constexpr const Frontend* frontends[] = {&hlsl_frontend, &glsl_frontend};
    return frontends;
}

const Frontend& select_frontend(const Material& material, const StageFile& file) {
    const std::string name = to_lower_case(file.written_path.value);
    for (const Frontend* frontend : get_frontends()) {
        if (frontend->declares_programs == material.declares_programs && name.ends_with(frontend->extension))
            return *frontend;
    }
    return *get_frontends().back();
}

}  // namespace lampc

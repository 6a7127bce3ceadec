#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "asset/light.h"
#include "asset/scene.h"
#include "backend/common/built_program.h"
#include "codegen/header_language.h"
#include "codegen/header_model.h"

namespace lampc {

struct Header {
    std::string text;
    // The identifiers defined at file scope, excluding the definitions that all headers share.
    std::vector<std::string> identifiers;
};

Header generate_program_header(const HeaderModel& model, HeaderLanguage language);
// These generate only C.
Header generate_shaders_header(const BuiltProgram& program);
Header generate_light_header(std::string_view name, const Light& light);
// `light_buffer` is the result of `pack_scene`.
Header generate_scene_header(std::string_view name, const Scene& scene, std::string_view light_buffer);

}  // namespace lampc

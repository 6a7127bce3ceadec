#include "program/stage_interface.h"

#include <fmt/format.h>

namespace lampc {
namespace {

std::string_view get_dimension_name(spv::Dim dimension) {
    switch (dimension) {
        case spv::Dim1D: return "1D";
        case spv::Dim3D: return "3D";
        case spv::DimCube: return "Cube";
        case spv::DimRect: return "2DRect";
        case spv::DimBuffer: return "Buffer";
        case spv::DimSubpassData: return "";
        default: return "2D";
    }
}

}  // namespace

std::string_view describe_kind(ResourceKind kind) {
    constexpr std::string_view descriptions[] = {
        "a uniform block",
        "a storage block",
        "a push constant block",
        "a texture with a sampler",
        "a texture",
        "a sampler",
        "an image",
        "a subpass input",
        "an acceleration structure",
        "a texture with a sampler",
    };
    return descriptions[static_cast<size_t>(kind)];
}

uint32_t Resource::get_block_size() const {
    return round_up(layout.get_size(),
                    kind == ResourceKind::UniformBlock ? 16 : std::max(layout.get_max_scalar_size(), 4U));
}

std::string Resource::get_type_name() const {
    if (is_block(kind)) return name;
    if (kind == ResourceKind::Sampler) return "sampler";
    if (kind == ResourceKind::AccelerationStructure) return "accelerationStructureEXT";
    const std::string_view base_name = kind == ResourceKind::Texture        ? "texture"
                                       : kind == ResourceKind::Image        ? "image"
                                       : kind == ResourceKind::SubpassInput ? "subpassInput"
                                                                            : "sampler";
    return fmt::format("{}{}{}{}{}{}", get_info(image.sampled_type).prefix, base_name,
                       get_dimension_name(image.dimension), image.multisampled ? "MS" : "",
                       image.layered ? "Array" : "", image.shadow ? "Shadow" : "");
}

void report_stage_diagnostics(const std::vector<StageDiagnostic>& entries, const TokenStream& source,
                              Diagnostics& diagnostics) {
    for (const StageDiagnostic& entry : entries) {
        if (entry.after_token) {
            Token token = source.tokens[entry.token];
            token.offset += token.length;
            token.length = 0;
            source.report(entry.code, token, entry.message, diagnostics);
        } else {
            source.report(entry.code, entry.token, entry.message, diagnostics);
        }
    }
}

}  // namespace lampc

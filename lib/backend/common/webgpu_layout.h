#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "program/linked_program.h"
#include "program/stage_interface.h"

// The WebGPU bind group and vertex buffer layouts of a program, shared by reflection, headers and the WGSL back end.
namespace lampc {

struct BindingLayout {
    // The key in a GPUBindGroupLayoutEntry: buffer, sampler, texture or storageTexture.
    std::string_view kind;
    // The value of `type`, `sampleType` or `access`, depending on `kind`.
    std::string_view type;
    std::string_view view_dimension;
    // Empty for a storage texture whose format WebGPU lacks.
    std::string_view format;
    bool multisampled = false;

    // Returns the WebGPU name and the value of each applicable field except `multisampled`.
    std::vector<std::pair<std::string_view, std::string_view>> get_fields() const;
};

// Returns the layout of the main slot of `resource`.
BindingLayout get_binding_layout(const Resource& resource, const Slots& slots);
// `resource` is a sampler or a combined texture and sampler.
BindingLayout get_sampler_layout(const Resource& resource);

// One location of a vertex input. A matrix or an array occupies several.
struct VertexAttribute {
    uint32_t location;
    std::string format;
    uint32_t size;
};

std::vector<VertexAttribute> get_vertex_attributes(const StageVariable& input);

}  // namespace lampc

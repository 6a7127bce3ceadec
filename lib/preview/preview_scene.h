#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "asset/light.h"
#include "asset/material.h"
#include "asset/project.h"
#include "asset/scene.h"
#include "preview/naming_conventions.h"
#include "program/linked_program.h"
#include "source/diagnostic.h"

// The preview scene: a sphere of radius 1 on a floor at the origin, and a camera that views both.
namespace lampc {

// Indexed by AttributeRole.
using PreviewVertex = std::array<glm::vec4, 6>;

enum class PreviewScene : uint8_t {
    Default,
    // As Default, but v = 0 is the top of a texture.
    Direct3d,
    // One rectangle that fills the image, with the texture coordinates of Direct3d.
    Sprite,
};

// Returns a triangle list in world space.
std::vector<PreviewVertex> make_preview_mesh(PreviewScene scene_kind);

// A vector value is returned in the first column. `clip_space` is the project's convention.
glm::mat4 compute_preview_uniform(UniformRole role, ClipSpace clip_space);

// The lights for a material that is previewed without a scene.
Scene make_default_lights();
// Positions `light` above the sphere and aims it at the center.
Scene make_single_light_scene(const Light& light);

// Returns the bytes of `block`: the scene's lights for a LightBuffer, and otherwise defaults and camera uniforms.
std::string build_block_contents(const LinkedProgram& program, const LinkedResource& block, const Scene& scene,
                                 ClipSpace clip_space);

// Warns about each input and matrix that the preview does not recognize, and about uniforms that remain zero.
void report_unrecognized_inputs(const LinkedProgram& program, Diagnostics& diagnostics);

}  // namespace lampc

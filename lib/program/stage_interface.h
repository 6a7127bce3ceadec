#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spirv.hpp>

#include "asset/stage.h"
#include "ir/function.h"
#include "ir/module.h"
#include "program/type_layout.h"
#include "source/code.h"
#include "source/diagnostic.h"
#include "source/preprocessor/token.h"
#include "support/blob.h"
#include "support/hash.h"

namespace lampc {

enum class ResourceKind : uint8_t {
    UniformBlock,
    StorageBlock,
    PushConstants,
    // A combined texture and sampler, such as sampler2D.
    SampledTexture,
    Texture,
    Sampler,
    Image,
    SubpassInput,
    AccelerationStructure,
    // The combined sampler that replaces a separate texture and sampler in GL.
    TexturePair,
};

constexpr bool is_block(ResourceKind kind) { return kind <= ResourceKind::PushConstants; }
// Returns a noun phrase for messages, such as "a uniform block".
std::string_view describe_kind(ResourceKind kind);

struct ImageType {
    spv::Dim dimension = spv::Dim2D;
    Scalar sampled_type = Scalar::Float;
    bool layered = false;
    bool multisampled = false;
    bool shadow = false;
    spv::ImageFormat format = spv::ImageFormatUnknown;

    bool operator==(const ImageType&) const = default;
};

// The accesses that the code performs. Resource::readable and writable are the accesses that the declaration permits.
struct ResourceUse {
    // For images.
    bool reads = false;
    bool writes = false;
    // For textures and samplers: used in a depth comparison.
    bool compares = false;

    void add(ResourceUse other) { *this = {reads || other.reads, writes || other.writes, compares || other.compares}; }
};

// A block, texture, sampler or image, either as one stage declares it or merged across the stages of a program.
struct Resource {
    ResourceKind kind = ResourceKind::UniformBlock;
    // For a block, the block name.
    std::string name;
    std::string instance_name;
    Site site;
    std::optional<uint32_t> explicit_set;
    std::optional<uint32_t> explicit_binding;
    // Set for an array of resources; 0 for a runtime array.
    std::optional<uint32_t> array_length;

    // For blocks.
    TypeLayout layout;
    // True for the generated block that contains the uniforms declared outside any block.
    bool is_loose = false;

    ImageType image;
    uint32_t attachment_index = 0;
    bool readable = true;
    bool writable = false;
    bool atomic = false;
    ResourceUse use;

    StageSet stages;
    // The stages whose code references the resource.
    StageSet active_stages;

    uint32_t get_slot_count() const { return std::max(array_length.value_or(1), 1U); }
    // In bytes. A uniform block is rounded up to a multiple of 16, and a runtime array has size 0.
    uint32_t get_block_size() const;
    // The GLSL type name, such as "sampler2DArray" or "uimage3D".
    std::string get_type_name() const;
};

struct Interpolation {
    bool flat = false;
    bool no_perspective = false;
    bool centroid = false;
    bool sample = false;

    bool operator==(const Interpolation&) const = default;
};

// A user-defined input or output of a stage.
struct StageVariable {
    // 0 for a placeholder input, which corresponds to an unread output of the previous stage.
    spirv::Id id = 0;
    // For a block, the block name.
    std::string name;
    // Excludes the per-vertex array dimension of geometry and tessellation stages.
    TypeLayout type;
    Site site;
    std::optional<uint32_t> location;
    uint32_t component = 0;
    // The dual-source blending index.
    uint32_t index = 0;
    bool is_block = false;
    bool per_patch = false;
    bool invariant = false;
    bool is_active = false;
    // One entry for each member of a block; otherwise a single entry.
    std::vector<Interpolation> interpolation;
    // The identifier in GL output. Linking assigns the same one to an output and its matching input.
    std::string gl_name;
};

struct SpecConstant {
    uint32_t id = 0;
    std::string name;
    Scalar scalar = Scalar::Int;
    double default_value = 0;
    Site site;
};

struct StageResource {
    spirv::Id variable = 0;
    Resource resource;
};

// Indices into a resource list. A texture that is only fetched from or queried has no sampler.
struct TexturePair {
    size_t texture = 0;
    std::optional<size_t> sampler;

    bool operator==(const TexturePair&) const = default;
};

// All declarations of a stage, including unused ones.
struct StageInterface {
    Stage stage = Stage::Vertex;
    std::vector<StageResource> resources;
    std::vector<TexturePair> texture_pairs;
    std::vector<StageVariable> inputs;
    std::vector<StageVariable> outputs;
    std::vector<SpecConstant> spec_constants;
    std::array<uint32_t, 3> workgroup_size{};
    bool reads_workgroup_count = false;
    // The total unpadded size of the used `shared` variables, and the site of the last one.
    uint64_t shared_bytes = 0;
    Site shared_site;
};

// A diagnostic that refers to a token index, so it is valid for any source file with the same token sequence.
struct StageDiagnostic {
    Code code;
    TokenIndex token;
    std::string message;
    // The location is the end of the token, as for a missing `;`.
    bool after_token = false;
};

void report_stage_diagnostics(const std::vector<StageDiagnostic>& entries, const TokenStream& source,
                              Diagnostics& diagnostics);

// The front end's result for one stage. The module has no slots or automatic locations yet.
struct CompiledStage {
    // Digest of the input tokens.
    Digest digest;
    std::vector<StageDiagnostic> diagnostics;
    bool succeeded = false;
    // A serialized spirv::Module.
    Blob module;
    uint32_t spirv_version = 0;
    // The stage enables GL_EXT_scalar_block_layout.
    bool scalar_layout = false;
    StageInterface interface;
};

}  // namespace lampc

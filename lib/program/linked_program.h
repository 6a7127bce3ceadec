#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "asset/material.h"
#include "asset/stage.h"
#include "asset/target.h"
#include "ir/function.h"
#include "program/stage_interface.h"
#include "program/type_layout.h"
#include "source/code.h"
#include "source/diagnostic.h"
#include "source/preprocessor/token.h"

namespace lampc {

// The independently numbered slot ranges of targets without descriptor sets. The first four are HLSL's b, u, t and s.
enum class SlotKind : uint8_t { Buffer, Storage, Texture, Sampler, Image };
constexpr size_t slot_kind_count = 5;

struct Slot {
    SlotKind kind = SlotKind::Buffer;
    uint32_t index = 0;
    // The WGSL group, or the HLSL register space of a runtime array.
    uint32_t space = 0;
};

// The slots of one resource in one language.
struct Slots {
    std::optional<Slot> main;
    // For a combined texture and sampler, if the language binds them separately.
    std::optional<Slot> sampler;
    // Metal performs image atomics through the image's backing buffer.
    std::optional<Slot> atomic_buffer;
};

struct LinkedResource : Resource {
    // An identifier that is unique in the program across all variants. Equal to `name` unless that is ambiguous.
    std::string label;
    // Whether `layout` can replace the declaration of every stage. GL requires identical declarations of a block.
    bool has_common_layout = true;
    std::optional<TexturePair> pair;
    std::optional<SamplerSettings> sampler_settings;

    // The slot requested by an effect's `register`, for targets without descriptor sets.
    std::optional<uint32_t> preferred_slot;

    uint32_t set = 0;
    uint32_t binding = 0;
    std::array<Slots, language_count> slots;
    std::string gl_name;
    std::string gl_instance_name;

    bool has_descriptor() const { return kind != ResourceKind::PushConstants && !pair; }
    const Slots& get_slots(Language language) const { return slots[static_cast<size_t>(language)]; }
};

struct LinkedStage {
    // Only diagnostics and debug information need the tokens, so with many variants they are recomputed on demand.
    std::function<std::shared_ptr<const TokenStream>()> get_source;
    std::shared_ptr<const CompiledStage> compiled;
    // For each resource of the stage's interface, its index in LinkedProgram::resources.
    std::vector<size_t> resource_indices;
    // After linking, every variable has a location.
    std::vector<StageVariable> inputs;
    std::vector<StageVariable> outputs;
    // Inputs that are never read and have no matching output.
    std::vector<spirv::Id> dropped_inputs;

    Stage get_stage() const { return compiled->interface.stage; }
};

// One variant of a material, with its stages linked.
struct LinkedProgram {
    Variant variant;
    // In pipeline order.
    std::vector<LinkedStage> stages;
    std::vector<LinkedResource> resources;
    std::vector<SpecConstant> spec_constants;

    const LinkedStage* find_stage(Stage stage) const {
        const auto entry = std::ranges::find(stages, stage, &LinkedStage::get_stage);
        return entry != stages.end() ? &*entry : nullptr;
    }
    std::span<const StageVariable> get_vertex_inputs() const {
        const LinkedStage* vertex = find_stage(Stage::Vertex);
        return vertex != nullptr ? std::span(vertex->inputs) : std::span<const StageVariable>();
    }
    std::span<const StageVariable> get_fragment_outputs() const {
        const LinkedStage* fragment = find_stage(Stage::Fragment);
        return fragment != nullptr ? std::span(fragment->outputs) : std::span<const StageVariable>();
    }

    ResolvedLocation resolve_site(Site site) const {
        return find_stage(site.stage)->get_source()->resolve_location(site.token);
    }
    Diagnostic& add_diagnostic(Code code, Site site, std::string message, Diagnostics& diagnostics) const {
        return find_stage(site.stage)->get_source()->report(code, site.token, std::move(message), diagnostics);
    }
};

}  // namespace lampc

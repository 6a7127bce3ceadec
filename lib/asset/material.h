#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asset/project.h"
#include "asset/stage.h"
#include "asset/target.h"
#include "source/preprocessor/defines.h"
#include "source/source_file.h"

namespace lampc {

struct StageFile {
    Stage stage;
    fs::path path;
    // The path as written in the material. It has no location if the shader was discovered without a material.
    Located<std::string> written_path;
};

// The engine-supplied value of a uniform.
enum class UniformRole : uint8_t {
    World,
    View,
    Projection,
    ViewProjection,
    WorldView,
    WorldViewProjection,
    Normal,
    ViewNormal,
    InverseView,
    InverseProjection,
    InverseViewProjection,
    InverseWorld,
    InverseWorldView,
    InverseWorldViewProjection,
    Time,
    CameraPosition
};

// A uniform's value as written in a material, before it is checked against the uniform's type.
struct ConstantValue {
    enum class Kind : uint8_t {
        Number,
        Bool,
        List,
        Struct,
        // A vec4 or mat4, or an array of them. `elements` holds any number of leading scalars.
        Vectors,
        Matrices,
        // A constant type that the reader does not recognize.
        Unknown,
    };

    Kind kind = Kind::Number;
    SourceLocation location;
    // The name of the constant or struct member.
    Located<std::string> name;
    double number = 0;
    std::vector<ConstantValue> elements;
    // The stage that the material lists the constant under, if its format has per-stage lists.
    Stage stage = Stage::Vertex;
    std::optional<UniformRole> role;
};

enum class Wrap : uint8_t { Repeat, MirroredRepeat, ClampToEdge };
inline constexpr std::string_view wrap_names[] = {"repeat", "mirrored_repeat", "clamp_to_edge"};

enum class Filter : uint8_t {
    Nearest,
    Linear,
    NearestMipmapNearest,
    LinearMipmapNearest,
    NearestMipmapLinear,
    LinearMipmapLinear,
};
inline constexpr std::string_view filter_names[] = {"nearest",
                                                    "linear",
                                                    "nearest_mipmap_nearest",
                                                    "linear_mipmap_nearest",
                                                    "nearest_mipmap_linear",
                                                    "linear_mipmap_linear"};

struct SamplerSettings {
    Located<std::string> name;
    std::optional<Located<fs::path>> texture;
    Wrap wrap_u = Wrap::Repeat;
    Wrap wrap_v = Wrap::Repeat;
    Wrap wrap_w = Wrap::Repeat;
    Filter filter_min = Filter::Linear;
    Filter filter_mag = Filter::Linear;
    float max_anisotropy = 1;
};

struct VariantAxis {
    Located<std::string> name;
    std::vector<std::string> values;
};

// The description of one program, independent of the file format that it was read from.
struct Material {
    // In pipeline order. An effect has one entry: its file.
    std::vector<StageFile> stages;
    // The file in `stages` is an effect, which declares whole programs. Its extension selects the front end.
    bool declares_programs = false;
    Defines defines;
    // Sorted by name.
    std::vector<VariantAxis> axes;
    std::vector<ConstantValue> constants;
    std::vector<SamplerSettings> samplers;
    // If empty, all of the project's targets are built.
    std::vector<Located<Target>> targets;

    // The engine runs the unmodified source on WebGL 1, so a loop that lampc has to rewrite is reported.
    bool requires_webgl1_loops = false;
    // A built-in stage substitutes for the engine's shader, which may declare other constants and samplers.
    bool allows_unknown_builtin_names = false;
    // An entry of `samplers` may name a storage image.
    bool allows_storage_image_samplers = false;
    // A texture may be absent from the project if a library dependency or /builtins/ can supply it.
    bool allows_external_textures = false;
};

// One combination of axis values. A material without axes has one variant, whose name is empty.
struct Variant {
    // Sorted NAME_VALUE pairs joined by `-`. Valid in a file name.
    std::string name;
    // For each axis, an index into its values.
    std::vector<size_t> value_indices;
    // True for a pass of an effect. `name` then ends with the pass name.
    bool is_pass = false;
};

// Returns the Cartesian product of `axes`. The last axis varies fastest.
std::vector<Variant> list_variants(const std::vector<VariantAxis>& axes);
// Replaces each character of `value` that is not valid in a variant name with `_`.
std::string format_variant_value(std::string_view value);

}  // namespace lampc

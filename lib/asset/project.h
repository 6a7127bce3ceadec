#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asset/target.h"
#include "source/code.h"
#include "source/diagnostic.h"
#include "source/preprocessor/defines.h"
#include "source/source_file.h"

namespace lampc {

struct ClipSpace {
    enum class Depth : uint8_t { ZeroToOne, MinusOneToOne };
    enum class Y : uint8_t { Up, Down };

    // nullopt leaves that coordinate as the shader writes it.
    std::optional<Depth> depth;
    std::optional<Y> y;
};

// The fixed binding of one resource name in every program.
struct BindingPin {
    uint32_t set = 0;
    uint32_t binding = 0;
    // Used by the targets that have no descriptor sets.
    uint32_t slot = 0;
    SourceLocation location;
};

// Selects the set of MonoGame macros that is predefined for a .fx file.
enum class FxProfile : uint8_t { OpenGl, Dx11 };
inline constexpr std::string_view fx_profile_names[] = {"opengl", "dx11"};

struct Project {
    fs::path root;
    uint32_t max_light_count = 64;
    std::vector<Target> targets = {{Language::Spirv}, {Language::Glsl}, {Language::Hlsl}, {Language::Msl}};
    std::vector<fs::path> include_dirs;
    Defines defines;
    FxProfile fx_profile = FxProfile::OpenGl;
    ClipSpace clip_space;
    std::map<std::string, BindingPin, std::less<>> bindings;
    // block-padding is opt-in because block members are often ordered to match a host struct.
    WarningLevels warnings = {{Code::BlockPadding, WarningLevel::Off}};
    // Glob patterns, relative to `exclude_base`.
    std::vector<std::string> exclude;
    fs::path exclude_base;

    // Input discovery includes the extensions that unrelated tools also use, such as .material and .go.
    bool discovers_ambiguous_extensions = false;
    // The engine matches LightBuffer members by offset and type, so a shader may rename them.
    bool allows_renamed_light_members = false;
    // The project has library dependencies, whose files are outside `root`.
    bool has_dependencies = false;
    // The --builtins directory, which replaces the embedded /builtins/ files.
    std::optional<fs::path> builtins;
};

}  // namespace lampc

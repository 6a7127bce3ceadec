#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"

namespace lampc::fx {

// The scalar type to which the arguments that determine an intrinsic's type T are converted.
enum class ElementType : uint8_t { Float, Number, Integer, Unchanged };

// One overload of an intrinsic function or texture method.
//
// Each parameter and the result have a one-character type code:
//   T  the common type of all T arguments   V  the same, but not a matrix   O  an output of type T
//   M  a square matrix   1 2 3 4  float to float4   S  a sampler   K  a comparison sampler   i  an int
//   C  texture coordinates   G  their gradient   P  texel coordinates   L  P with a mip level   D  a constant offset
// For results only:
//   s  the scalar type of T   b  a bool   B I U F  T with bool, int, uint or float components   t  T transposed
//   j  int4   x  a texel   g  four gathered texel components   v  void
// `mul` and `GetDimensions` are checked separately, and have the signature `*`.
struct Intrinsic {
    std::string_view name;
    std::string_view parameters;
    char result = 'T';
    // The GLSL formula: $0 to $9 are the arguments, $T is T, $B is T with bool components, and $R is the result type.
    // Empty for the intrinsics that glsl_call.cpp generates.
    std::string_view glsl;
    // Constant folding: `fold` is applied to each component, `fold_vectors` to entire arguments.
    double (*fold)(double x, double y, double z) = nullptr;
    ElementType element = ElementType::Float;
    // Replaces `glsl` in shader models 2 and 3, unless empty.
    std::string_view glsl_for_direct3d9;
    Value (*fold_vectors)(std::span<const Value> x) = nullptr;
    uint32_t glsl_version = 0;
    bool needs_pixel_stage = false;
};

// The names of methods start with a dot.
std::span<const Intrinsic> get_intrinsics();
std::vector<const Intrinsic*> find_intrinsics(std::string_view name);
// Returns the dimension that a texture function such as tex2D samples.
Dim get_sampled_dim(const Intrinsic& intrinsic);

}  // namespace lampc::fx

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include <GLSL.std.450.h>
#include <spirv.hpp>

#include "asset/target.h"
#include "ir/module.h"
#include "source/preprocessor/token.h"

namespace lampc {

constexpr uint32_t unsupported_version = UINT32_MAX;

// Features that some target lacks: X(enumerator, name in messages, minimum GLSL, GLSL ES, shader model, MSL, WGSL).
// 0 means every version, and `none` no version. Desktop GL may provide a feature through an ARB or EXT extension, which
// reflection lists.
#define LAMPC_FEATURES(X)                                                                                       \
    X(ComputeStage, "a compute stage", 430, 310, 0, 0, 0)                                                       \
    X(GeometryStage, "a geometry stage", 0, 320, none, none, none)                                              \
    X(TessellationStage, "a tessellation stage", 400, 320, none, none, none)                                    \
    X(GeometryInvocations, "an instanced geometry stage", 400, 320, none, none, none)                           \
    X(GeometryStreams, "geometry streams", 400, none, none, none, none)                                         \
    X(TransformFeedback, "transform feedback qualifiers", 440, none, none, none, none)                          \
    X(StorageBlock, "a storage block", 430, 310, 0, 0, 0)                                                       \
    X(Image, "an image", 420, 310, 0, 0, 0)                                                                     \
    X(MemoryBarrier, "a memory barrier", 430, 310, 0, 0, 0)                                                     \
    X(VertexBarrier, "a memory barrier in a vertex stage", 0, 0, none, 0, 0)                                    \
    X(DivergentBarrier, "a barrier that some invocations may skip", 0, 0, 60, 0, 0)                             \
    X(RacingWrite, "a write by all invocations to the same address", 0, 0, 60, 0, 0)                            \
    X(LargeArray, "a local array of over 4096 vectors", 0, 0, 60, 0, 0)                                         \
    X(SharedInitializer, "an initializer of a shared variable", 0, 0, none, 0, 0)                               \
    X(DeepStruct, "structs nested more than four deep", 0, 310, 0, 0, 0)                                        \
    X(ShadowLod, "a shadow lookup with a level or bias", 0, 300, none, 23, none)                                \
    X(MixedSampler, "a sampler that is used both with and without depth comparison", none, none, none, 0, none) \
    X(ClipDistanceInput, "reading a clip or cull distance", 0, none, none, 0, none)                             \
    X(DesktopImageFormat, "this image format", 420, none, 0, 0, 0)                                              \
    X(ImageSize, "imageSize", 430, 310, 0, 0, 0)                                                                \
    X(ImageAtomics, "atomics on an image", 420, 320, 0, 0, none)                                                \
    X(ImageWithoutFormat, "reading an image without a format", none, none, 0, 0, none)                          \
    X(CubeImage, "a cube image", 420, 310, none, 0, none)                                                       \
    X(MultisampledImage, "a multisampled image", 420, none, none, none, none)                                   \
    X(Texture1D, "a 1D texture", 0, none, 0, 0, 0)                                                              \
    X(Texture3D, "a 3D texture", 0, 300, 0, 0, 0)                                                               \
    X(TextureArray, "an array texture", 0, 300, 0, 0, 0)                                                        \
    X(CubeArray, "a cube array texture", 400, 320, 0, 0, 0)                                                     \
    X(TexelBuffer, "a buffer texture", 0, 320, 0, 21, none)                                                     \
    X(Multisampled, "a multisampled texture", 0, 310, 0, 0, 0)                                                  \
    X(MultisampledArray, "a multisampled array texture", 0, 320, 0, 21, none)                                   \
    X(IntegerTexture, "an integer texture", 0, 300, 0, 0, 0)                                                    \
    X(IntegerSampling, "filtered reads of an integer texture", 0, 300, none, 0, none)                           \
    X(ShadowSampler, "a shadow sampler", 0, 300, 0, 0, 0)                                                       \
    X(TexelFetch, "texelFetch", 0, 300, 0, 0, 0)                                                                \
    X(SubpassInput, "a subpass input", 0, 300, 0, 0, 0)                                                         \
    X(TextureSize, "textureSize", 0, 300, 0, 0, 0)                                                              \
    X(TextureOffset, "a texel offset", 0, 300, 0, 0, 0)                                                         \
    X(Gather, "textureGather", 400, 310, 0, 0, 0)                                                               \
    X(ShadowGather, "textureGather with a depth comparison", 400, 310, none, 0, 0)                              \
    X(GatherVariableOffset, "a texel offset that is not constant", 400, 320, 0, 0, none)                        \
    X(GatherOffsets, "textureGatherOffsets", 400, 320, none, none, none)                                        \
    X(QueryLod, "textureQueryLod", 400, none, none, 22, none)                                                   \
    X(QueryLevels, "textureQueryLevels", 430, none, 0, 0, 0)                                                    \
    X(QuerySamples, "textureSamples", 450, none, 0, 0, 0)                                                       \
    X(SparseTexture, "sparse texture residency", 450, none, none, none, none)                                   \
    X(LodClamp, "a clamp on the level of detail", 450, none, none, 22, none)                                    \
    X(BlockArray, "an array of uniform blocks", 0, 300, 51, 0, 0)                                               \
    X(SamplerArray, "an array of separate samplers", none, none, 0, 0, 0)                                       \
    X(UnsizedResources, "an unsized array of resources", none, none, 51, none, none)                            \
    X(DynamicResourceIndex, "a non-constant index into an array of resources", 400, 320, 51, 0, 0)              \
    X(NonUniformIndex, "nonuniformEXT", none, none, 51, 0, 0)                                                   \
    X(ArraysOfArrays, "an array of arrays", 430, 310, 0, 0, 0)                                                  \
    X(NonSquareMatrix, "a non-square matrix", 0, 300, 0, 0, 0)                                                  \
    X(Unsigned, "unsigned integers", 0, 300, 0, 0, 0)                                                           \
    X(BitAnd, "the operator '&'", 0, 300, 0, 0, 0)                                                              \
    X(BitOr, "the operator '|'", 0, 300, 0, 0, 0)                                                               \
    X(BitXor, "the operator '^'", 0, 300, 0, 0, 0)                                                              \
    X(BitNot, "the operator '~'", 0, 300, 0, 0, 0)                                                              \
    X(ShiftLeft, "the operator '<<'", 0, 300, 0, 0, 0)                                                          \
    X(ShiftRight, "the operator '>>'", 0, 300, 0, 0, 0)                                                         \
    X(FloatBits, "a bit cast of a float", 0, 300, 0, 0, 0)                                                      \
    X(SizedBits, "a bit cast of a 16- or 64-bit value", 0, 0, none, 0, 0)                                       \
    X(BitFunctions, "bit field and bit counting functions", 400, 310, 0, 0, 0)                                  \
    X(CarryArithmetic, "extended integer arithmetic", 400, 310, none, 0, 0)                                     \
    X(Exponents, "frexp and ldexp", 400, 310, 0, 0, 0)                                                          \
    X(Pack2x16, "the 2x16 packing functions", 420, 300, 0, 0, 0)                                                \
    X(Pack4x8, "the 4x8 packing functions", 400, 310, 0, 0, 0)                                                  \
    X(Double, "doubles", 400, none, 0, none, none)                                                              \
    X(DoubleFunctions, "this built-in function with double operands", 400, none, none, none, none)              \
    X(DoubleVarying, "doubles as inputs or outputs", 0, 0, none, 0, 0)                                          \
    X(DoubleIndex, "a non-constant index into a local variable that contains doubles", 0, 0, 60, 0, 0)          \
    X(Int64, "64-bit integers", 400, none, 60, 23, none)                                                        \
    X(Scalars16, "16-bit types", none, none, 62, 0, none)                                                       \
    X(Scalars8, "8-bit types", none, none, none, 0, none)                                                       \
    X(Precise, "'precise'", 400, 320, 0, 0, none)                                                               \
    X(FineDerivatives, "fine and coarse derivatives", 450, none, 0, 0, 0)                                       \
    X(InterpolateAt, "the interpolateAt functions", 400, 320, none, 23, none)                                   \
    X(PerSample, "per-sample shading", 400, 320, 0, 0, 0)                                                       \
    X(SamplePosition, "gl_SamplePosition", 400, 320, none, 0, none)                                             \
    X(Flat, "'flat' and integer varyings", 0, 300, 0, 0, 0)                                                     \
    X(Centroid, "'centroid'", 0, 300, 0, 0, 0)                                                                  \
    X(NoPerspective, "'noperspective'", 0, none, 0, 0, 0)                                                       \
    X(IntegerAttribute, "an integer vertex input or color output", 0, 300, 0, 0, 0)                             \
    X(ArrayAttribute, "an array as a vertex input", 0, none, 0, 0, 0)                                           \
    X(VaryingBlockArray, "an array of varying blocks", 0, 0, none, 0, 0)                                        \
    X(Component, "the 'component' qualifier", 440, none, none, 0, none)                                         \
    X(DualSource, "dual-source blending", 0, none, 0, 0, none)                                                  \
    X(EarlyTests, "early fragment tests", 420, 310, 0, 0, none)                                                 \
    X(DepthLayout, "a layout for gl_FragDepth", 420, 0, 0, 0, 0)                                                \
    X(VertexIndex, "the vertex or instance index", 0, 300, 0, 0, 0)                                             \
    X(BaseVertex, "gl_BaseVertex and gl_BaseInstance", 460, none, none, 0, none)                                \
    X(DrawIndex, "gl_DrawID", 460, none, none, none, none)                                                      \
    X(PointSize, "a gl_PointSize other than 1", 0, 0, none, 0, none)                                            \
    X(PointCoord, "gl_PointCoord", 0, 0, none, 0, none)                                                         \
    X(ClipDistance, "gl_ClipDistance", 0, none, 0, 0, none)                                                     \
    X(CullDistance, "gl_CullDistance", 450, none, 0, none, none)                                                \
    X(PrimitiveId, "gl_PrimitiveID", 0, 320, 0, 22, none)                                                       \
    X(ViewportIndex, "gl_ViewportIndex", 410, none, none, 0, none)                                              \
    X(LayerInput, "reading gl_Layer", 430, 320, 0, 0, none)                                                     \
    X(EarlyLayerOutput, "gl_Layer before the geometry stage", 410, none, none, 0, none)                         \
    X(HelperInvocation, "gl_HelperInvocation", 450, 310, 66, 23, none)                                          \
    X(Demote, "'demote'", none, none, 0, 23, 0)                                                                 \
    X(Multiview, "gl_ViewIndex", none, none, 61, 0, none)                                                       \
    X(Barycentrics, "barycentric coordinates", 450, none, none, 22, none)                                       \
    X(ShadingRate, "the fragment shading rate", none, none, none, none, none)                                   \
    X(Subgroups, "subgroup operations", none, none, 60, 22, none)                                               \
    X(BufferReference, "a buffer reference", none, none, none, 22, none)                                        \
    X(RayQuery, "ray queries", none, none, 65, 24, none)                                                        \
    X(VulkanExtension, "this Vulkan extension", none, none, none, none, none)

#define LAMPC_ENUMERATOR(enumerator, name, glsl, essl, hlsl, msl, wgsl) enumerator,
enum class Feature : uint8_t { LAMPC_FEATURES(LAMPC_ENUMERATOR) };
#undef LAMPC_ENUMERATOR

std::string_view get_name(Feature feature);
uint32_t get_minimum_version(Feature feature, Language language);

// The feature that a single opcode or enumerant implies. `collect_features` detects the others.
std::optional<Feature> find_required_feature(spv::Capability capability);
std::optional<Feature> find_required_feature(spv::Op op);
std::optional<Feature> find_required_feature(GLSLstd450 operation);
std::optional<Feature> find_required_feature(spv::BuiltIn builtin, spv::ExecutionModel model);
std::optional<Feature> find_required_feature(spv::ImageFormat format);

// Maps each feature that a module uses to the token of its first use, or to `no_index`.
using FeatureUses = std::map<Feature, TokenIndex>;
FeatureUses collect_features(const spirv::Module& module);
// The part of `collect_features` that FXC rejects in a compute shader and DXC accepts: DivergentBarrier and
// RacingWrite.
FeatureUses find_thread_hazards(const spirv::Module& module);

}  // namespace lampc

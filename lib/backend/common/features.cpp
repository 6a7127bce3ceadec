#include "backend/common/features.h"

#include "support/strings.h"

namespace lampc {
namespace {

using F = Feature;

struct FeatureInfo {
    std::string_view name;
    // Indexed by Language.
    uint32_t versions[language_count];
};

constexpr uint32_t none = unsupported_version;
#define LAMPC_INFO(enumerator, name, glsl, essl, hlsl, msl, wgsl) {name, {0, glsl, essl, hlsl, msl, wgsl}},
constexpr FeatureInfo features[] = {LAMPC_FEATURES(LAMPC_INFO)};
#undef LAMPC_INFO

// Capabilities whose uses the feature scan detects from types, variables and instructions.
// clang-format off
constexpr spv::Capability known_capabilities[] = {
    spv::CapabilityMatrix, spv::CapabilityShader, spv::CapabilityGeometry, spv::CapabilityTessellation,
    spv::CapabilityFloat16, spv::CapabilityFloat64, spv::CapabilityInt64, spv::CapabilityInt16, spv::CapabilityInt8,
    spv::CapabilityTessellationPointSize, spv::CapabilityGeometryPointSize, spv::CapabilityImageGatherExtended,
    spv::CapabilityStorageImageMultisample, spv::CapabilityClipDistance, spv::CapabilityCullDistance,
    spv::CapabilityImageCubeArray, spv::CapabilitySampleRateShading, spv::CapabilityInputAttachment,
    spv::CapabilitySparseResidency, spv::CapabilityMinLod, spv::CapabilitySampled1D, spv::CapabilityImage1D,
    spv::CapabilitySampledCubeArray, spv::CapabilitySampledBuffer, spv::CapabilityImageBuffer,
    spv::CapabilityImageMSArray, spv::CapabilityStorageImageExtendedFormats, spv::CapabilityImageQuery,
    spv::CapabilityDerivativeControl, spv::CapabilityInterpolationFunction,
    spv::CapabilityStorageImageReadWithoutFormat, spv::CapabilityStorageImageWriteWithoutFormat,
    spv::CapabilityMultiViewport, spv::CapabilityShaderLayer, spv::CapabilityShaderViewportIndex,
    spv::CapabilityShaderViewportIndexLayerEXT, spv::CapabilityDrawParameters, spv::CapabilityMultiView,
    spv::CapabilityStorageBuffer16BitAccess, spv::CapabilityUniformAndStorageBuffer16BitAccess,
    spv::CapabilityStoragePushConstant16, spv::CapabilityStorageInputOutput16, spv::CapabilityStorageBuffer8BitAccess,
    spv::CapabilityUniformAndStorageBuffer8BitAccess, spv::CapabilityStoragePushConstant8,
    spv::CapabilityFragmentBarycentricKHR, spv::CapabilityFragmentShadingRateKHR,
    spv::CapabilityDemoteToHelperInvocation, spv::CapabilityRayQueryKHR,
};
// clang-format on

constexpr spv::ImageFormat es_image_formats[] = {
    spv::ImageFormatRgba32f,    spv::ImageFormatRgba16f,  spv::ImageFormatR32f,     spv::ImageFormatRgba8,
    spv::ImageFormatRgba8Snorm, spv::ImageFormatRgba32i,  spv::ImageFormatRgba16i,  spv::ImageFormatRgba8i,
    spv::ImageFormatR32i,       spv::ImageFormatRgba32ui, spv::ImageFormatRgba16ui, spv::ImageFormatRgba8ui,
    spv::ImageFormatR32ui};

}  // namespace

std::string_view get_name(Feature feature) { return features[static_cast<size_t>(feature)].name; }

uint32_t get_minimum_version(Feature feature, Language language) {
    return features[static_cast<size_t>(feature)].versions[static_cast<size_t>(language)];
}

std::optional<Feature> find_required_feature(spv::Capability capability) {
    if (capability == spv::CapabilityGeometryStreams) return F::GeometryStreams;
    if (capability == spv::CapabilityTransformFeedback) return F::TransformFeedback;
    if (capability == spv::CapabilityPhysicalStorageBufferAddresses) return F::BufferReference;
    if (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad)
        return F::Subgroups;
    if (capability == spv::CapabilityShaderNonUniform) return F::NonUniformIndex;
    const bool is_descriptor_indexing = capability >= spv::CapabilityRuntimeDescriptorArray &&
                                        capability <= spv::CapabilityStorageTexelBufferArrayNonUniformIndexing;
    return is_descriptor_indexing || contains(known_capabilities, capability) ? std::nullopt
                                                                              : std::optional(F::VulkanExtension);
}

std::optional<Feature> find_required_feature(GLSLstd450 operation) {
    if (operation >= GLSLstd450Frexp && operation <= GLSLstd450Ldexp) return F::Exponents;
    if (operation >= GLSLstd450FindILsb && operation <= GLSLstd450FindUMsb) return F::BitFunctions;
    if (operation >= GLSLstd450InterpolateAtCentroid && operation <= GLSLstd450InterpolateAtOffset)
        return F::InterpolateAt;
    if (operation >= GLSLstd450PackSnorm2x16 && operation <= GLSLstd450PackHalf2x16) return F::Pack2x16;
    if (operation >= GLSLstd450UnpackSnorm2x16 && operation <= GLSLstd450UnpackHalf2x16) return F::Pack2x16;
    switch (operation) {
        case GLSLstd450PackSnorm4x8:
        case GLSLstd450PackUnorm4x8:
        case GLSLstd450UnpackSnorm4x8:
        case GLSLstd450UnpackUnorm4x8: return F::Pack4x8;
        case GLSLstd450PackDouble2x32:
        case GLSLstd450UnpackDouble2x32: return F::DoubleFunctions;
        default: return std::nullopt;
    }
}

std::optional<Feature> find_required_feature(spv::Op op) {
    if (op >= spv::OpBitFieldInsert && op <= spv::OpBitCount) return F::BitFunctions;
    if (op >= spv::OpIAddCarry && op <= spv::OpSMulExtended) return F::CarryArithmetic;
    if (op >= spv::OpDPdxFine && op <= spv::OpFwidthCoarse) return F::FineDerivatives;
    if ((op >= spv::OpImageSparseSampleImplicitLod && op <= spv::OpImageSparseTexelsResident) ||
        op == spv::OpImageSparseRead)
        return F::SparseTexture;
    if (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap) return F::Subgroups;
    switch (op) {
        case spv::OpBitwiseAnd: return F::BitAnd;
        case spv::OpBitwiseOr: return F::BitOr;
        case spv::OpBitwiseXor: return F::BitXor;
        case spv::OpNot: return F::BitNot;
        case spv::OpShiftLeftLogical: return F::ShiftLeft;
        case spv::OpShiftRightLogical:
        case spv::OpShiftRightArithmetic: return F::ShiftRight;
        case spv::OpConvertUToF:
        case spv::OpULessThan:
        case spv::OpULessThanEqual:
        case spv::OpUGreaterThan:
        case spv::OpUGreaterThanEqual: return F::Unsigned;
        case spv::OpImageFetch: return F::TexelFetch;
        case spv::OpImageGather: return F::Gather;
        case spv::OpImageDrefGather: return F::ShadowGather;
        case spv::OpImageQuerySize:
        case spv::OpImageQuerySizeLod: return F::TextureSize;
        case spv::OpImageQueryLod: return F::QueryLod;
        case spv::OpImageQueryLevels: return F::QueryLevels;
        case spv::OpImageQuerySamples: return F::QuerySamples;
        case spv::OpImageTexelPointer: return F::ImageAtomics;
        case spv::OpMemoryBarrier: return F::MemoryBarrier;
        case spv::OpDemoteToHelperInvocation:
        case spv::OpIsHelperInvocationEXT: return F::Demote;
        case spv::OpRayQueryInitializeKHR: return F::RayQuery;
        case spv::OpEmitStreamVertex: return F::GeometryStreams;
        default: return std::nullopt;
    }
}

std::optional<Feature> find_required_feature(spv::BuiltIn builtin, spv::ExecutionModel model) {
    const bool in_fragment = model == spv::ExecutionModelFragment;
    const bool in_geometry = model == spv::ExecutionModelGeometry;
    switch (builtin) {
        case spv::BuiltInVertexIndex:
        case spv::BuiltInInstanceIndex: return F::VertexIndex;
        case spv::BuiltInBaseVertex:
        case spv::BuiltInBaseInstance: return F::BaseVertex;
        case spv::BuiltInDrawIndex: return F::DrawIndex;
        case spv::BuiltInPointCoord: return F::PointCoord;
        case spv::BuiltInClipDistance: return F::ClipDistance;
        case spv::BuiltInCullDistance: return F::CullDistance;
        case spv::BuiltInPrimitiveId: return F::PrimitiveId;
        case spv::BuiltInSampleId:
        case spv::BuiltInSampleMask: return F::PerSample;
        case spv::BuiltInSamplePosition: return F::SamplePosition;
        case spv::BuiltInHelperInvocation: return F::HelperInvocation;
        case spv::BuiltInViewIndex: return F::Multiview;
        case spv::BuiltInBaryCoordKHR:
        case spv::BuiltInBaryCoordNoPerspKHR: return F::Barycentrics;
        case spv::BuiltInShadingRateKHR:
        case spv::BuiltInPrimitiveShadingRateKHR: return F::ShadingRate;
        case spv::BuiltInInvocationId: return in_geometry ? std::optional(F::GeometryInvocations) : std::nullopt;
        case spv::BuiltInViewportIndex: return in_fragment ? F::LayerInput : F::ViewportIndex;
        case spv::BuiltInLayer:
            return in_geometry ? F::GeometryStage : in_fragment ? F::LayerInput : F::EarlyLayerOutput;
        case spv::BuiltInSubgroupSize:
        case spv::BuiltInSubgroupLocalInvocationId: return F::Subgroups;
        default: return std::nullopt;
    }
}

std::optional<Feature> find_required_feature(spv::ImageFormat format) {
    return contains(es_image_formats, format) ? std::nullopt : std::optional(F::DesktopImageFormat);
}

}  // namespace lampc

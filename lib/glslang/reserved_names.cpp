#include "glslang/reserved_names.h"

#include "support/strings.h"

namespace lampc {

const std::vector<std::string_view>& get_glsl_keywords() {
    static const auto names = split_string(
        "float int uint bool double void true false vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 "
        "bvec4 dvec2 dvec3 dvec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 dmat2 "
        "dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4 sampler1D sampler2D "
        "sampler3D samplerCube sampler2DRect sampler1DArray sampler2DArray samplerCubeArray samplerBuffer sampler2DMS "
        "sampler2DMSArray isampler1D isampler2D isampler3D isamplerCube isampler2DRect isampler1DArray "
        "isampler2DArray isamplerCubeArray isamplerBuffer isampler2DMS isampler2DMSArray usampler1D usampler2D "
        "usampler3D usamplerCube usampler2DRect usampler1DArray usampler2DArray usamplerCubeArray usamplerBuffer "
        "usampler2DMS usampler2DMSArray image1D image2D image3D imageCube image2DRect image1DArray image2DArray "
        "imageCubeArray imageBuffer image2DMS image2DMSArray iimage1D iimage2D iimage3D iimageCube iimage2DRect "
        "iimage1DArray iimage2DArray iimageCubeArray iimageBuffer iimage2DMS iimage2DMSArray uimage1D uimage2D "
        "uimage3D uimageCube uimage2DRect uimage1DArray uimage2DArray uimageCubeArray uimageBuffer uimage2DMS "
        "uimage2DMSArray texture1D texture2D texture3D textureCube texture2DRect texture1DArray texture2DArray "
        "textureCubeArray textureBuffer texture2DMS texture2DMSArray itexture1D itexture2D itexture3D itextureCube "
        "itexture2DRect itexture1DArray itexture2DArray itextureCubeArray itextureBuffer itexture2DMS "
        "itexture2DMSArray utexture1D utexture2D utexture3D utextureCube utexture2DRect utexture1DArray "
        "utexture2DArray utextureCubeArray utextureBuffer utexture2DMS utexture2DMSArray sampler1DShadow "
        "sampler2DShadow samplerCubeShadow sampler2DRectShadow sampler1DArrayShadow sampler2DArrayShadow "
        "samplerCubeArrayShadow sampler samplerShadow samplerExternalOES sampler3DRect subpassInput isubpassInput "
        "usubpassInput subpassInputMS isubpassInputMS usubpassInputMS atomic_uint const uniform buffer shared "
        "attribute varying coherent volatile restrict readonly writeonly layout centroid flat smooth noperspective "
        "patch sample invariant precise break continue do for while switch case default if else subroutine in out "
        "inout discard return lowp mediump highp precision struct common partition active asm class union enum "
        "typedef template this resource goto inline noinline public static extern external interface long short half "
        "fixed unsigned superp input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 filter sizeof cast namespace using "
        "packed row_major demote ",
        " ");
    return names;
}

const std::vector<std::string_view>& get_glsl_function_names() {
    static const auto names = split_string(
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt "
        "inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep isnan "
        "isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat fma frexp ldexp packUnorm2x16 "
        "packSnorm2x16 packUnorm4x8 packSnorm4x8 unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 "
        "packHalf2x16 unpackHalf2x16 packDouble2x32 unpackDouble2x32 length distance dot cross normalize ftransform "
        "faceforward reflect refract matrixCompMult outerProduct transpose determinant inverse lessThan lessThanEqual "
        "greaterThan greaterThanEqual equal notEqual any all not uaddCarry usubBorrow umulExtended imulExtended "
        "bitfieldExtract bitfieldInsert bitfieldReverse bitCount findLSB findMSB textureSize textureQueryLod "
        "textureQueryLevels textureSamples texture textureProj textureLod textureOffset texelFetch texelFetchOffset "
        "textureProjOffset textureLodOffset textureProjLod textureProjLodOffset textureGrad textureGradOffset "
        "textureProjGrad textureProjGradOffset textureGather textureGatherOffset textureGatherOffsets texture1DProj "
        "texture1DLod texture1DProjLod texture2DProj texture2DLod texture2DProjLod texture3DProj texture3DLod "
        "texture3DProjLod textureCubeLod texture2DLodEXT texture2DProjLodEXT textureCubeLodEXT texture2DGradEXT "
        "texture2DProjGradEXT textureCubeGradEXT shadow1D shadow2D shadow1DProj shadow2DProj shadow1DLod shadow2DLod "
        "shadow1DProjLod shadow2DProjLod shadow2DEXT shadow2DProjEXT atomicCounterIncrement atomicCounterDecrement "
        "atomicCounter atomicCounterAdd atomicCounterSubtract atomicCounterMin atomicCounterMax atomicCounterAnd "
        "atomicCounterOr atomicCounterXor atomicCounterExchange atomicCounterCompSwap atomicAdd atomicMin atomicMax "
        "atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap imageSize imageSamples imageLoad imageStore "
        "imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor imageAtomicExchange "
        "imageAtomicCompSwap EmitStreamVertex EndStreamPrimitive EmitVertex EndPrimitive dFdx dFdy dFdxFine dFdyFine "
        "dFdxCoarse dFdyCoarse fwidth fwidthFine fwidthCoarse interpolateAtCentroid interpolateAtSample "
        "interpolateAtOffset noise1 noise2 noise3 noise4 barrier memoryBarrier memoryBarrierAtomicCounter "
        "memoryBarrierBuffer memoryBarrierShared memoryBarrierImage groupMemoryBarrier subpassLoad anyInvocation "
        "allInvocations allInvocationsEqual ",
        " ");
    return names;
}

const std::vector<std::string_view>& get_glsl_variable_names() {
    static const auto names = split_string(
        "gl_Position gl_PointSize gl_ClipDistance gl_CullDistance gl_VertexID gl_InstanceID gl_VertexIndex "
        "gl_InstanceIndex gl_FragCoord gl_FrontFacing gl_PointCoord gl_FragDepth gl_PrimitiveID gl_InvocationID "
        "gl_TessCoord gl_TessLevelOuter gl_TessLevelInner gl_Layer gl_ViewportIndex gl_SampleID gl_SamplePosition "
        "gl_SampleMask gl_NumWorkGroups gl_WorkGroupSize gl_WorkGroupID gl_LocalInvocationID gl_GlobalInvocationID "
        "gl_LocalInvocationIndex ",
        " ");
    return names;
}

}  // namespace lampc

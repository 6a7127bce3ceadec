#pragma once

#include <string_view>

// Space-separated lists of reserved identifiers. Those of core GLSL are in glslang/reserved_names.h.
namespace lampc::reserved_words {

// Names from GLSL extensions, and `main`.
inline constexpr std::string_view glsl_extensions =
    "main noise float16_t float32_t float64_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t "
    "float16BitsToInt16 float16BitsToUint16 int16BitsToFloat16 uint16BitsToFloat16 packInt2x16 packInt4x16 "
    "packUint2x16 packUint4x16 unpackInt2x16 unpackInt4x16 unpackUint2x16 unpackUint4x16 nonuniformEXT pervertexEXT "
    "defined f16vec2 f16vec3 f16vec4 f32vec2 f32vec3 f32vec4 f64vec2 f64vec3 f64vec4 i8vec2 i8vec3 i8vec4 i16vec2 "
    "i16vec3 i16vec4 i32vec2 i32vec3 i32vec4 i64vec2 i64vec3 i64vec4 u8vec2 u8vec3 u8vec4 u16vec2 u16vec3 u16vec4 "
    "u32vec2 u32vec3 u32vec4 u64vec2 u64vec3 u64vec4 ";

// C++20 keywords, and the C keywords that clang accepts in C++. Metal and DXC are both based on clang.
inline constexpr std::string_view cpp_keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
    "wchar_t while xor xor_eq NULL _Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Pragma "
    "_Static_assert _Thread_local ";

// C-only keywords, the types that generated headers use, and macros that compilers or windows.h define.
inline constexpr std::string_view c_words =
    "restrict typeof_unqual "
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t errno EOF stdin stdout "
    "stderr math_errhandling unix linux i386 near far small interface pascal cdecl IN OUT OPTIONAL TRUE FALSE ERROR "
    "DELETE OPAQUE TRANSPARENT ";

// Macros of math.h and limits.h, which Metal also defines.
inline constexpr std::string_view c_macros =
    "INFINITY NAN HUGE HUGE_VAL HUGE_VALF HUGE_VALH HUGE_VALL MAXFLOAT MAXHALF M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI "
    "M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN "
    "UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX SIZE_MAX INT32_MAX "
    "INT32_MIN UINT32_MAX HALF_DIG HALF_EPSILON HALF_RADIX ";

// Scalar types of HLSL and Metal. Each is also reserved with a vector or matrix size suffix.
inline constexpr std::string_view scalar_types =
    "bool char uchar short ushort int uint long ulong dword half float double bfloat min10float min16float min12int "
    "min16int min16uint float16_t float32_t float64_t int16_t int32_t int64_t uint16_t uint32_t uint64_t ";

// Keywords, object types, FXC's macros, and the names in the entry point that SPIRV-Cross generates.
inline constexpr std::string_view hlsl_keywords =
    "AppendStructuredBuffer asm_fragment BlendState Buffer ByteAddressBuffer cbuffer column_major compile "
    "compile_fragment CompileShader ComputeShader ConstantBuffer ConsumeStructuredBuffer DepthStencilState "
    "DepthStencilView DomainShader FeedbackTexture2D FeedbackTexture2DArray fxgroup GeometryShader globallycoherent "
    "groupshared HullShader indices InputPatch line lineadj linear LineStream matrix nointerpolation OutputPatch "
    "packoffset payload pixelfragment PixelShader point PointStream primitives RasterizerOrderedBuffer "
    "RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer RasterizerOrderedTexture1D "
    "RasterizerOrderedTexture1DArray RasterizerOrderedTexture2D RasterizerOrderedTexture2DArray "
    "RasterizerOrderedTexture3D RasterizerState RayDesc RayQuery RaytracingAccelerationStructure RenderTargetView "
    "RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray "
    "RWTexture2DMS RWTexture2DMSArray RWTexture3D samplerCUBE sampler_state SamplerComparisonState SamplerState snorm "
    "stateblock stateblock_state string StructuredBuffer tbuffer technique10 technique11 textureCUBE Texture "
    "Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer "
    "TextureCube TextureCubeArray triangle triangleadj TriangleStream unorm vector vertexfragment VertexShader "
    "vertices center export dx hlsl std vk stage_input stage_output vert_main DIRECT3D D3DX D3DX_VERSION "
    "D3D10_COMPILER HLSL_VERSION frag_main comp_main ";

// Listed in lower case.
inline constexpr std::string_view hlsl_case_insensitive =
    "asm decl pass technique dword float vector matrix string texture pixelshader vertexshader ";

// Intrinsics that GLSL lacks.
inline constexpr std::string_view hlsl_functions =
    "abort AllMemoryBarrier AllMemoryBarrierWithGroupSync asdouble asfloat asfloat16 asint asint16 asuint asuint16 "
    "atan2 CheckAccessFullyMapped clip countbits D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine "
    "DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync dot2add dst errorf EvaluateAttributeAtCentroid "
    "EvaluateAttributeAtSample EvaluateAttributeCentroid EvaluateAttributeSnapped f16tof32 f32tof16 firstbithigh "
    "firstbitlow fmod frac GetRenderTargetSampleCount GetRenderTargetSamplePosition GroupMemoryBarrier "
    "GroupMemoryBarrierWithGroupSync InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore "
    "InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor isfinite IsHelperLane lerp lit "
    "log10 mad msad4 mul NonUniformResourceIndex printf QuadReadAcrossDiagonal QuadReadAcrossX QuadReadAcrossY "
    "QuadReadLaneAt rcp reversebits rsqrt saturate select sincos tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D "
    "tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias "
    "texCUBEgrad texCUBElod texCUBEproj WaveActiveAllEqual WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot "
    "WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WaveActiveCountBits WaveActiveMax WaveActiveMin "
    "WaveActiveProduct WaveActiveSum WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane WavePrefixCountBits "
    "WavePrefixProduct WavePrefixSum WaveReadLaneAt WaveReadLaneFirst ";

// Qualifiers, and the types, namespaces and macros of metal_stdlib.
inline constexpr std::string_view msl_keywords =
    "kernel vertex fragment compute visible device constant thread threadgroup threadgroup_imageblock ray_data "
    "object_data metal simd std fast raytracing access address array array_ref as_type assert atomic atomic_bool "
    "atomic_float atomic_int bias border_color compare_func component coord depth2d depth2d_array depth2d_ms "
    "depth2d_ms_array depthcube depthcube_array gradient2d gradient3d gradientcube imageblock interpolant "
    "interpolation is_function_constant_defined level mag_filter matrix mem_flags memory_order memory_order_relaxed "
    "memory_scope min_filter min_lod_clamp mip_filter numeric_limits packed_vec ptrdiff_t ray simd_vote size_t "
    "texture1d texture1d_array texture2d texture2d_array texture2d_ms texture2d_ms_array texture3d texture_buffer "
    "texturecube texturecube_array vec main0 main0_in main0_out STATIC_DATA_TRACEPOINT STATIC_DATA_TRACEPOINT_V "
    "VARIABLE_TRACEPOINT ";

// Functions of metal_stdlib that GLSL lacks.
inline constexpr std::string_view msl_functions =
    "absdiff addsat atan2 atomic_compare_exchange_weak_explicit atomic_exchange_explicit atomic_fetch_add_explicit "
    "atomic_fetch_and_explicit atomic_fetch_max_explicit atomic_fetch_min_explicit atomic_fetch_or_explicit "
    "atomic_fetch_sub_explicit atomic_fetch_xor_explicit atomic_load_explicit atomic_store_explicit clz copysign "
    "cospi ctz dfdx dfdy discard_fragment distance_squared divide exp10 extract_bits fabs fdim fmax fmax3 fmedian3 "
    "fmin fmin3 fmod get_num_samples get_sample_position hadd ilogb insert_bits isfinite isnormal isordered "
    "isunordered length_squared log10 mad24 madhi madsat max3 median3 min3 mul24 mulhi nextafter "
    "pack_float_to_snorm2x16 pack_float_to_snorm4x8 pack_float_to_unorm2x16 pack_float_to_unorm4x8 popcount powr "
    "quad_broadcast quad_shuffle quad_shuffle_xor reverse_bits rhadd rint rotate rsqrt saturate select signbit "
    "simd_active_threads_mask simd_all simd_and simd_any simd_ballot simd_broadcast simd_broadcast_first "
    "simd_is_first simd_is_helper_thread simd_max simd_min simd_or simd_prefix_exclusive_product "
    "simd_prefix_exclusive_sum simd_prefix_inclusive_product simd_prefix_inclusive_sum simd_product simd_shuffle "
    "simd_shuffle_down simd_shuffle_up simd_shuffle_xor simd_sum simd_xor simdgroup_barrier sincos sinpi subsat tanpi "
    "threadgroup_barrier unpack_snorm2x16_to_float unpack_snorm4x8_to_float unpack_unorm2x16_to_float "
    "unpack_unorm4x8_to_float ";

inline constexpr std::string_view wgsl_keywords =
    "alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if "
    "let loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm "
    "asm_fragment async attribute auto await become binding_array cast catch class co_await co_return co_yield "
    "coherent column_major common compile compile_fragment concept const_cast consteval constexpr constinit crate "
    "debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external "
    "fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements import inline "
    "instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new "
    "nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package "
    "packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref "
    "regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static "
    "static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef "
    "typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with "
    "writeonly yield";

}  // namespace lampc::reserved_words

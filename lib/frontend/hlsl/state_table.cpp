#include "frontend/hlsl/states.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

struct StateGroup {
    StateOwner owner;
    std::string_view names;
    std::string_view keywords;
    StateValueKind value_kind = StateValueKind::Integer;
};

constexpr std::string_view address_modes = "wrap mirror clamp border mirroronce mirror_once";
constexpr std::string_view filter_types = "none point linear anisotropic pyramidalquad gaussianquad";
// The Direct3D 10 keywords, and those of Direct3D 9, which have no underscores.
constexpr std::string_view comparisons =
    "never less equal less_equal greater not_equal greater_equal always lessequal notequal greaterequal";

// clang-format off
constexpr StateGroup state_groups[] = {
    {StateOwner::Sampler, "Texture", "", StateValueKind::Object},
    {StateOwner::Sampler, "AddressU AddressV AddressW", address_modes},
    {StateOwner::Sampler, "MinFilter MagFilter MipFilter", filter_types},
    {StateOwner::Sampler, "Filter",
     "none point linear anisotropic min_mag_mip_point min_mag_point_mip_linear min_point_mag_linear_mip_point "
     "min_point_mag_mip_linear min_linear_mag_mip_point min_linear_mag_point_mip_linear min_mag_linear_mip_point "
     "min_mag_mip_linear comparison_min_mag_mip_point comparison_min_mag_point_mip_linear "
     "comparison_min_point_mag_linear_mip_point comparison_min_point_mag_mip_linear "
     "comparison_min_linear_mag_mip_point comparison_min_linear_mag_point_mip_linear "
     "comparison_min_mag_linear_mip_point comparison_min_mag_mip_linear comparison_anisotropic text_1bit"},
    {StateOwner::Sampler, "ComparisonFunc", comparisons},
    {StateOwner::Sampler, "BorderColor MaxAnisotropy MaxMipLevel SRGBTexture"},
    {StateOwner::Sampler, "MipMapLodBias MipLodBias MinLOD MaxLOD", "", StateValueKind::Float},

    {StateOwner::Pass,
     "VertexShader PixelShader GeometryShader SetVertexShader SetPixelShader SetGeometryShader SetHullShader "
     "SetDomainShader SetComputeShader SetBlendState SetDepthStencilState SetRasterizerState Texture Sampler",
     "", StateValueKind::Object},
    {StateOwner::Pass, "SrcBlend DestBlend SrcBlendAlpha DestBlendAlpha",
     "zero one srccolor invsrccolor srcalpha invsrcalpha destalpha invdestalpha destcolor invdestcolor srcalphasat "
     "bothsrcalpha bothinvsrcalpha blendfactor invblendfactor"},
    {StateOwner::Pass, "BlendOp BlendOpAlpha", "add subtract revsubtract min max"},
    {StateOwner::Pass, "ZFunc AlphaFunc StencilFunc CCW_StencilFunc",
     "never less equal lessequal greater notequal greaterequal always"},
    {StateOwner::Pass, "StencilPass StencilFail StencilZFail CCW_StencilPass CCW_StencilFail CCW_StencilZFail",
     "keep zero replace incrsat decrsat invert incr decr"},
    {StateOwner::Pass, "CullMode", "none cw ccw"},
    {StateOwner::Pass, "FillMode", "point wireframe solid"},
    {StateOwner::Pass, "ShadeMode", "flat gouraud phong"},
    {StateOwner::Pass, "ColorWriteEnable ColorWriteEnable1 ColorWriteEnable2 ColorWriteEnable3",
     "red green blue alpha all none"},
    {StateOwner::Pass, "FogTableMode FogVertexMode", "none exp exp2 linear"},
    {StateOwner::Pass, "ColorOp AlphaOp",
     "disable selectarg1 selectarg2 modulate modulate2x modulate4x add addsigned addsigned2x subtract addsmooth "
     "blenddiffusealpha blendtexturealpha blendfactoralpha blendtexturealphapm blendcurrentalpha premodulate "
     "modulatealpha_addcolor modulatecolor_addalpha modulateinvalpha_addcolor modulateinvcolor_addalpha bumpenvmap "
     "bumpenvmapluminance dotproduct3 multiplyadd lerp"},
    {StateOwner::Pass, "ColorArg1 ColorArg2 AlphaArg1 AlphaArg2",
     "constant current diffuse selectmask specular temp texture tfactor complement alphareplicate"},
    {StateOwner::Pass, "Wrap0 Wrap1", "coord_0 coord_1 coord_2 coord_3 u v w"},
    {StateOwner::Pass, "AddressU AddressV", address_modes},
    {StateOwner::Pass, "MinFilter MagFilter MipFilter", filter_types},
    {StateOwner::Pass,
     "AlphaBlendEnable AlphaTestEnable AlphaRef AntialiasedLineEnable BlendFactor Clipping ClipPlaneEnable "
     "DitherEnable FogEnable FogColor Lighting MultiSampleAntiAlias MultiSampleMask NormalizeNormals "
     "PointSpriteEnable PointScaleEnable ScissorTestEnable SeparateAlphaBlendEnable SpecularEnable SRGBWriteEnable "
     "StencilEnable StencilMask StencilRef StencilWriteMask TwoSidedStencilMode ZEnable ZWriteEnable"},
    {StateOwner::Pass, "DepthBias SlopeScaleDepthBias FogStart FogEnd FogDensity PointSize PointSize_Min PointSize_Max",
     "", StateValueKind::Float},

    {StateOwner::Object, "SrcBlend DestBlend SrcBlendAlpha DestBlendAlpha",
     "zero one src_color inv_src_color src_alpha inv_src_alpha dest_alpha inv_dest_alpha dest_color inv_dest_color "
     "src_alpha_sat blend_factor inv_blend_factor src1_color inv_src1_color src1_alpha inv_src1_alpha"},
    {StateOwner::Object, "BlendOp BlendOpAlpha", "add subtract rev_subtract min max"},
    {StateOwner::Object, "DepthFunc FrontFaceStencilFunc BackFaceStencilFunc", comparisons},
    {StateOwner::Object,
     "FrontFaceStencilFail FrontFaceStencilDepthFail FrontFaceStencilPass BackFaceStencilFail "
     "BackFaceStencilDepthFail BackFaceStencilPass",
     "keep zero replace incr_sat decr_sat invert incr decr"},
    {StateOwner::Object, "DepthWriteMask", "zero all"},
    {StateOwner::Object, "FillMode", "wireframe solid"},
    {StateOwner::Object, "CullMode", "none front back"},
    {StateOwner::Object,
     "AlphaToCoverageEnable BlendEnable RenderTargetWriteMask DepthEnable StencilEnable StencilReadMask "
     "StencilWriteMask FrontCounterClockwise DepthBias DepthClipEnable ScissorEnable MultisampleEnable "
     "AntialiasedLineEnable"},
    {StateOwner::Object, "DepthBiasClamp SlopeScaledDepthBias", "", StateValueKind::Float},
};
// clang-format on

}  // namespace

bool StateInfo::has_keyword(std::string_view keyword) const { return contains(keywords, to_lower_case(keyword)); }

std::span<const StateInfo> get_state_table() {
    static const std::vector<StateInfo> table = [] {
        std::vector<StateInfo> states;
        for (const StateGroup& group : state_groups) {
            for (const std::string_view name : split_string(group.names, " "))
                states.push_back({group.owner, name, split_string(group.keywords, " "), group.value_kind});
        }
        return states;
    }();
    return table;
}

const StateInfo* find_state(std::string_view name, StateOwner owner) {
    for (const StateInfo& state : get_state_table()) {
        if (state.owner == owner && equals_ignoring_case(state.name, name)) return &state;
    }
    return nullptr;
}

}  // namespace lampc::fx

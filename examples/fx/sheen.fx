// Wrapped diffuse light with a sheen at the rim, and a sprite pass that fades an image to one tone.

float4x4 World : WORLD;
float4x4 ViewProjection : VIEWPROJECTION;
float3 CameraPosition;

float3 ToLight = {0.5, 0.8, 0.6};
float3 Cloth = float3(0.55, 0.12, 0.2);
float3 SheenColor < string UIWidget = "Color"; > = float3(1, 0.75, 0.8);
float Fade < float UIMin = 0; float UIMax = 1; > = 0.7;

texture Weave;
sampler WeaveSampler = sampler_state
{
    Texture = <Weave>;
    AddressU = Wrap;
    AddressV = Wrap;
};

struct Surface
{
    float4 Position : POSITION0;
    float2 Uv : TEXCOORD0;
    float3 Normal : TEXCOORD1;
    float3 ToCamera : TEXCOORD2;
};

Surface Place(float4 position : POSITION0, float3 normal : NORMAL0, float2 uv : TEXCOORD0)
{
    float4 inWorld = mul(position, World);
    Surface surface = {mul(inWorld, ViewProjection), uv, mul(normal, (float3x3)World), CameraPosition - inWorld.xyz};
    return surface;
}

float4 Shade(Surface surface, uniform float sheen) : COLOR0
{
    float3 normal = normalize(surface.Normal);
    float wrapped = saturate(dot(normal, normalize(ToLight)) * 0.6 + 0.4);
    float rim = pow(1 - saturate(dot(normal, normalize(surface.ToCamera))), 3);
    return float4(Cloth * tex2D(WeaveSampler, surface.Uv).rgb * wrapped + SheenColor * rim * sheen, 1);
}

float4 FadeSprite(float4 tint : COLOR0, float2 uv : TEXCOORD0) : COLOR0
{
    float4 color = tex2D(WeaveSampler, uv) * tint;
    color.rgb = lerp(color.rgb, Cloth * dot(color.rgb, 0.6), Fade);
    return color;
}

technique Velvet
{
    pass Lit
    {
        CullMode = None;
        VertexShader = compile vs_3_0 Place();
        PixelShader = compile ps_3_0 Shade(0.6);
    }
}

technique Sprite
{
    pass Faded
    {
        AlphaBlendEnable = true;
        PixelShader = compile ps_3_0 FadeSprite();
    }
}

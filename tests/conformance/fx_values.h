#pragma once

#include <string_view>

#include <glm/vec4.hpp>

namespace test {

// The body of a function that returns float4. `I` is 1: a literal in one run, and a parameter in the other.
struct FxValue {
    std::string_view body;
    glm::vec4 expected;
    std::string_view globals;
    std::string_view profile = "3_0";
};

// The expected values follow from the HLSL reference and from arithmetic. Those of `pow`, `round` and the integer
// intrinsics were read from the code that Microsoft's compiler generates.
inline const FxValue fx_values[] = {
    // Matrices.
    {"float2x2 m = float2x2(1, 2, 3, 4) * I; return m * m;", {1, 4, 9, 16}},
    {"float2x2 m = float2x2(1, 2, 3, 4) * I; return mul(m, m);", {7, 10, 15, 22}},
    {"float2x2 m = {I, 2, 3, 4}; return float4(mul(float2(5, 6), m), mul(m, float2(5, 6)));", {23, 34, 17, 39}},
    {"float2x3 m = {I, 2, 3, 4, 5, 6}; return float4(m[1], transpose(m)[2][0]);", {4, 5, 6, 3}},
    {"float2x3 m = {I, 2, 3, 4, 5, 6}; return mul(m, float3x2(1, 0, 0, 1, 1, 1));", {4, 5, 10, 11}},
    {"return (M * I)._11_22_33_44;",
     {1, 6, 11, 16},
     "static const float4x4 M = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};"},
    {"float2x2 m = 0; m._m01 = 5 * I; m._11_22 = float2(2, 3); m._21_22 += I; return m;", {2, 5, 1, 4}},
    {"float3x3 m = (float3x3)M; return float4(m[2], determinant((float2x2)M));",
     {9, 10, 11, -4},
     "float4x4 M = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};"},
    {"return mul(float3(1, 0, 2) * I, M);",
     {19, 22, 25, 28},
     "float4x4 M = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};"},
    {"return float4(mul(float4(1, 0, 0, 2), M), 0);",
     {21, 24, 27, 0},
     "float4x3 M = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};"},
    {"int2x2 m = int2x2(7, 2, 3, 4) * I; return mul(m, m) / 2;", {27, 11, 16, 11}},
    {"return mul(float2x1(I, 2), float1x2(3, 4));", {3, 4, 6, 8}},
    {"float2x2 m = float2x2(-1, 2, -3, 4) * I; return abs(m) + (m > 0);", {1, 3, 3, 5}},

    // Numbers.
    {"return float4(fmod(-5 * I, 3), -5.0 * I % 3.0, (int)(-5 * I) % 3, (int)(5 * I) % -3);", {-2, -2, -2, 2}},
    {"return float4(all(float4(1, 1, 1, I)), any(0.5 * I), all(float2(I, 0)), any(float3(0, 0, -I)));", {1, 1, 0, 1}},
    {"int i = 3 * I; i *= 1.5; int j = 7 * I; j /= 2; float f = -5 * I; f %= 3; return float4(i, j, f, (int)(-2.7 * "
     "I));",
     {4, 3, -2, -2}},
    {"return float4(sign(3.0 * I) / 2, sign(-3.0 * I), ldexp(3 * I, 2), floor(7 * I) / 2);", {0, -1, 12, 3.5}},
    {"return lit(0.5 * I, 0.25, 2) + lit(-I, 0.5, 2);", {2, 0.5, 0.0625, 2}},
    {"return float4(-I, 2, 0, 3) > 0 ? float4(1, 2, 3, 4) : 9;", {9, 2, 9, 4}},
    {"return (float4(I, 0, I, 0) && float4(1, 1, 0, 0)) + 2 * !float4(0, I, 0, I);", {3, 0, 2, 0}},
    {"return float4(pow(-2 * I, b), sqrt(-4 * I), rsqrt(-4 * I), log2(-8 * I));", {8, 2, 0.5, 3}, "float b = 3;"},
    {"return float4(pow(-2 * I, 3), pow(-2 * I, 2), pow(-2 * I, -2), pow(-2 * I, 0));", {-8, 4, 0.25, 1}, "", "4_0"},
    {"return round(float4(0.5, 2.5, -0.5, -1.6) * One);", {1, 3, 0, -2}},
    {"return round(float4(0.5, 2.5, 1.5, -1.6) * One);", {0, 2, 2, -2}, "", "4_0"},
    {"return float4(smoothstep(1, 0, 0.25 * I), step(2, 2 * I), frac(-0.25 * I), clamp(I, 3, 2));",
     {0.84375, 1, 0.75, 2}},
    {"float s, c; sincos(0 * I, s, c); int integer; float part = modf(-2.75 * I, integer); return float4(s, c, part, "
     "integer);",
     {0, 1, -0.75, -2}},
    {"float e; return float4(frexp(12 * I, e), e, log10(1000 * I), atan2(I, -I));", {0.75, 4, 3, 2.35619}},
    {"return float4(cross(float3(I, 2, 3), float3(4, 5, 6)), dot(int2(2, 3) * I, int2(4, 5)));", {-3, 6, -3, 23}},
    {"uint u = 13 * I; return float4(u >> 1, u & 6, (u << 2) % 5, asuint(1.0 * I) >> 23);", {6, 4, 2, 127}, "", "4_0"},
    {"return float4(0.5.xx * I, 010, 0x1F) + (1, 2, 3);", {3.5, 3.5, 11, 34}},
    {"return float4(normalize(float3(3e17, 0, 4e17) * I), 1e-999);", {0.6, 0, 0.8, 0}},

    // Variables.
    {"const float t[2] = {3, 4}; static float s = t[One]; return float4(s, Make().a, 0, 0) * I;",
     {4, 7, 0, 0},
     "struct S { float a; } Make() { S s = {7}; return s; }"},
    {"return b + I;", {1, 1, 1, 1}, "static float b;"},
    {"return C * I + float4(V[3], V[2], V[1], V[0]) * 10;",
     {41, 32, 23, 14},
     "float4 C = float4(1, 2, 3, 4); float V[4] = {1, 2, 3, 4};"},
    {"return K * I;", {7, 7, 7, 7}, "const float K = 7;"},
    {"return float4(k[1], k[0]) * I;", {3, 4, 1, 2}, "float2 k[2] = {1, 2, 3, 4};"},
    {"return float4(p.a, p.on, p.b[1], D);",
     {1, 1, 4, 5},
     "struct P { float a; bool on; float b[2]; }; P p = {1, true, {3, 4}}; float D = sqrt(2) * sqrt(8) + 1;"},
    {"float4 v = float4(I, 2, 3, 4); float a = v; float3 b = v; return float4(b.zy, a, Twice(v));",
     {3, 2, 1, 2},
     "float Twice(float x) { return x * 2; }"},
    {"for (int i = 0; i < 3 * I; ++i) {} float a = i; for (int i = 5; i < 7; ++i) {} return float4(a, i, 0, 0);",
     {3, 7, 0, 0}},
    {"W += I; Add(); return W;", {13, 13, 13, 13}, "float W = 2; void Add() { W += 10; }"},
    {"Next(); return float4(Next(), A, B, 0);",
     {2, 2, 6, 0},
     "static float A = One + 1; static float B = A * 3; int Next() { static int n = 0; return ++n; }"},
    {"S s = (S)(2 * I); s.b.y = 5; float t[4] = (float[4])s; return float4(t[0], t[2], ((float3)s).zx);",
     {2, 5, 5, 2},
     "struct S { float a; int3 b; };"},
    {"float2 a; int b; float c; float4(a, b, c) = float4(1, 2, 3.5, 4) * I; (float1)a = 9; return float4(a, b, c);",
     {9, 2, 3, 4}},
    {"float input = I, output = 2, mix = 3, gl_Position = 4; { float input = 9; } return float4(input, output, mix, "
     "gl_Position) * _a__b;",
     {1, 2, 3, 4},
     "float _a__b = 1;"},

    // Calls and control flow.
    {"return float4(F(1.5 * I), F((int)I), F(float2(I, I)), G(I));",
     {1, 2, 3, 6},
     "float F(float x) { return 1; } float F(int x) { return 2; } float F(float2 x) { return 3; } float G(float a, "
     "float b = 5) { return a + b; }"},
    {"int n = 3 * I; float2 part; Half(n, part.yx); return float4(n, part, 0);",
     {1, 8, 7, 0},
     "void Half(inout float x, out int2 y) { x /= 2; y = int2(7, 8); }"},
    {"bool a = I < 0 && Count(); float b = I > 0 ? 5 : Count(); return float4(n, a, b, 0);",
     {2, 0, 5, 0},
     "static int n; bool Count() { ++n; return true; }"},
    {"int i = 0; float t[2] = {5, 7}; t[i++] %= 3 * I; return float4(t[0], t[1], i, T[2.9 * One]);",
     {2, 7, 1, 30},
     "static const float T[] = {10, 20, 30};"},
    {"float sum = 0; for (int i = 0; i < 5; ++i) { switch (i * I) { case 0: case 1: sum += 1; break; case 2: continue; "
     "default: sum += 10; break; } sum += 100; } return sum / 100;",
     {4.22, 4.22, 4.22, 4.22},
     "",
     "4_0"},
    {"clip(float2(0, I)); return 3;", {3, 3, 3, 3}},
};

}  // namespace test

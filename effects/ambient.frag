#version 140
#define LAMPC_DIRECTIONAL 0
#define LAMPC_SPECULAR 0
#include "parts/basic_fragment.glsl"

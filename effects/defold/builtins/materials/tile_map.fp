#version 140
#define TINTED
#include "../../flat_fragment.glsl"

#version 140
#define TINTED
#define COLORED
#include "../../flat_fragment.glsl"

#version 140
#define COLORED
#include "../../flat_fragment.glsl"

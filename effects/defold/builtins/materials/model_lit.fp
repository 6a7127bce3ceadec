#version 140
#define LIT
#include "../../model_fragment.glsl"

#version 140
#define DISTANCE_FIELD
#include "../../font_fragment.glsl"

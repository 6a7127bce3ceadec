#version 140
#include "../../font_fragment.glsl"

#version 140
#include "../../model_fragment.glsl"

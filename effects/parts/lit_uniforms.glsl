// Define NORMAL_MAP as 1 for a tangent-space normal map, which needs the vertex input `tangent`.
#ifndef NORMAL_MAP
#define NORMAL_MAP 0
#endif

uniform mat4 world = mat4(1.0);
uniform mat4 view_projection = mat4(1.0);
uniform mat3 normal_matrix = mat3(1.0);
uniform vec4 base_color = vec4(1.0);
uniform vec3 specular_color = vec3(1.0);
uniform float shininess = 32.0;
uniform vec3 camera_position;
uniform bool texture_enabled = false;

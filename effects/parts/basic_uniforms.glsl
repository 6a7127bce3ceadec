// The uniforms of ambient, lambert and phong. LAMPC_DIRECTIONAL and LAMPC_SPECULAR select the effect.
uniform mat4 world = mat4(1.0);
uniform mat4 view = mat4(1.0);
uniform mat4 projection = mat4(1.0);
uniform vec3 diffuse_color = vec3(1.0);
uniform bool texture_enabled = false;
uniform vec3 ambient_color = vec3(0.1);
#if LAMPC_DIRECTIONAL
// Toward the light.
uniform vec3 light_direction = vec3(1.0);
uniform vec3 light_color = vec3(0.9);
#endif
#if LAMPC_SPECULAR
uniform vec3 specular_color = vec3(1.0);
uniform float specular_power = 32.0;
uniform vec3 camera_position;
#endif

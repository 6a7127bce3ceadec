#version 310 es
// With shared.frag: each stage declares a subset of the shared blocks and uniforms.
layout(binding = 1) uniform Frame { vec4 first; };
layout(binding = 4) uniform Lists { vec4 list[1]; } lists;
uniform float gain;
uniform vec2 both;
layout(location = 3) in vec4 position;
layout(location = 0) out vec4 unused;
layout(location = 2) out vec3 vertex_values;
void main() {
    unused = position;
    vertex_values = vec3(first.x, lists.list[0].y, gain + both.x);
    gl_Position = position;
}

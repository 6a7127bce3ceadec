#version 450
layout(binding = 1) uniform Frame { layout(offset = 32) mediump vec4 third; };
layout(binding = 4) uniform Lists { vec4 list[2]; } lists;
uniform vec3 fragment_only;
uniform vec2 both;
layout(set = 1, binding = 0) uniform texture2D color_map;
layout(set = 1, binding = 1) uniform sampler linear_sampler;
layout(location = 2) in vec3 fragment_values;
out vec4 result;
void main() {
    if (gl_FragCoord.x < 16.0) result = vec4(fragment_values, third.z);
    else if (gl_FragCoord.x < 32.0) result = vec4(lists.list[1].w, fragment_only.y, both.y, 1.0);
    else result = texture(sampler2D(color_map, linear_sampler), both);
}

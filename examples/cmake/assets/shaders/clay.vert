#version 330

uniform mat4 view_projection;

in vec3 position;
in vec3 normal;
out vec3 world_position;
out vec3 world_normal;

void main() {
    world_position = position;
    world_normal = normal;
    gl_Position = view_projection * vec4(position, 1.0);
}

#version 450

uniform mat4 world;
uniform mat4 view_projection;

in vec3 position;
in vec3 normal;
out vec3 world_position;
out vec3 world_normal;

void main() {
    world_position = vec3(world * vec4(position, 1.0));
    world_normal = mat3(world) * normal;
    gl_Position = view_projection * vec4(world_position, 1.0);
}

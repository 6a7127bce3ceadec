#version 450
in vec4 position;
out vec2 screen_uv;
void main() {
    screen_uv = position.xy * 0.5 + 0.5;
    gl_Position = position;
}

#version 450
// Renders every scalar of both blocks, in declaration order, four per color band.
struct Particle { vec3 position; float age; vec2 spin; };

layout(std430) readonly buffer Stress {
    float weights[3];
    vec2 taps[2];
    mat2 rotation;
    layout(row_major) mat2x3 rows;
    Particle particles[];
} s;

layout(push_constant) uniform Push { vec3 tint; layout(offset = 32) vec2 far; } push;

in vec2 screen_uv;
out vec4 result;

void main() {
    int band = int(screen_uv.x * 16.0);
    Particle particle = s.particles[1];
    result = vec4(0.0);
    if (band == 0) result = vec4(s.weights[0], s.weights[1], s.weights[2], s.taps[0].x);
    if (band == 1) result = vec4(s.taps[0].y, s.taps[1], s.rotation[0].x);
    if (band == 2) result = vec4(s.rotation[0].y, s.rotation[1], s.rows[0].x);
    if (band == 3) result = vec4(s.rows[0].yz, s.rows[1].xy);
    if (band == 4) result = vec4(s.rows[1].z, particle.position);
    if (band == 5) result = vec4(particle.age, particle.spin, push.tint.x);
    if (band == 6) result = vec4(push.tint.yz, push.far);
}

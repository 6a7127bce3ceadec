#version 450
// Renders every scalar of the block, in declaration order, four per color band.
struct Inner { float a; };
struct Cone { float inner; vec2 falloff; };
struct Lamp { int kind; vec3 position; float range; vec3 color; Inner tail; float after; };

layout(std140) uniform Stress {
    vec3 ambient;
    float fog;
    mat2 spin;
    mat3 basis;
    layout(row_major) mat3 rows;
    bool on;
    bool off;
    float splits[3];
    float bias;
    vec2 taps[2];
    Cone cones[2];
    Lamp lamps[2];
} u;

in vec2 screen_uv;
out vec4 result;

void main() {
    int band = int(screen_uv.x * 16.0);
    Lamp lamp = u.lamps[1];
    result = vec4(0.0);
    if (band == 0) result = vec4(u.ambient, u.fog);
    if (band == 1) result = vec4(u.spin[0], u.spin[1]);
    if (band == 2) result = vec4(u.basis[0], u.basis[1].x);
    if (band == 3) result = vec4(u.basis[1].yz, u.basis[2].xy);
    if (band == 4) result = vec4(u.basis[2].z, u.rows[0]);
    if (band == 5) result = vec4(u.rows * vec3(0.0, 1.0, 0.0), u.rows[2].x);
    if (band == 6) result = vec4(u.rows[2].yz, u.on ? 1.0 : 0.25, u.off ? 1.0 : 0.25);
    if (band == 7) result = vec4(u.splits[0], u.splits[1], u.splits[2], u.bias);
    if (band == 8) result = vec4(u.taps[0], u.taps[1]);
    if (band == 9) result = vec4(u.cones[0].inner, u.cones[0].falloff, u.cones[1].inner);
    if (band == 10) result = vec4(u.cones[1].falloff, float(lamp.kind) / 255.0, lamp.position.x);
    if (band == 11) result = vec4(lamp.position.yz, lamp.range, lamp.color.r);
    if (band == 12) result = vec4(lamp.color.gb, lamp.tail.a, lamp.after);
}

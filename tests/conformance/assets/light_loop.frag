#version 140
// A typical light loop: an early break, and the counter as an array index, also inside a helper function.
#define MAX_LIGHT_COUNT 4
struct Light { vec4 position; vec4 color; vec4 direction_range; vec4 params; };
uniform LightBuffer { vec4 light_info; Light lights[MAX_LIGHT_COUNT]; };

in vec2 screen_uv;
out vec4 result;

vec3 get_radiance(int index) {
    if (lights[index].params.y <= 0.0) return vec3(0.0);
    return lights[index].color.rgb * lights[index].params.y;
}

void main() {
    vec3 sum = light_info.xyz;
    int count = int(light_info.w);
    for (int i = 0; i < MAX_LIGHT_COUNT; ++i) {
        if (i >= count) break;
        int type = int(lights[i].params.x);
        if (type == 0) sum += get_radiance(i) * screen_uv.x;
        else sum += get_radiance(i) * screen_uv.y * 0.1;
    }
    result = vec4(sum, 1.0);
}

# shellcheck shell=bash
# Generated projects. Sourced, not run. Each function fills the directory $1 with $2 distinct items.

write_lighting() {
    mkdir -p "$1"
    cat >"$1/surface.glsl" <<'END'
struct Lamp { vec4 position_range; vec4 color; vec4 direction_cone; };
layout(std140, binding = 0) uniform Frame { mat4 view_projection; vec4 eye; vec4 ambient; Lamp lamps[16]; };
layout(std140, binding = 1) uniform Object { mat4 world; vec4 tint; float shininess; int lamp_count; };

vec3 shade(Lamp lamp, vec3 position, vec3 normal, vec3 albedo) {
    vec3 offset = lamp.position_range.xyz - position;
    vec3 to_lamp = normalize(offset);
    float fade = clamp(1.0 - length(offset) / lamp.position_range.w, 0.0, 1.0);
    fade *= smoothstep(lamp.direction_cone.w, 1.0, dot(-to_lamp, lamp.direction_cone.xyz));
    float facing = dot(normal, to_lamp);
    if (facing <= 0.0) return vec3(0.0);
    float gloss = pow(max(dot(normal, normalize(to_lamp + normalize(eye.xyz - position))), 0.0), shininess);
    return lamp.color.rgb * fade * (albedo * facing + gloss);
}
END
}

# Writes $1.vert and $1.frag, which use the numeric expression $2.
write_stages() {
    local start='#version 450
#extension GL_GOOGLE_include_directive : require
#include "../surface.glsl"'
    printf '%s\n' "$start
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 surface_position;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec2 surface_uv;
void main() {
    surface_position = (world * vec4(position + normal * ($2), 1.0)).xyz;
    surface_normal = mat3(world) * normal;
    surface_uv = uv;
    gl_Position = view_projection * vec4(surface_position, 1.0);
}" >"$1.vert"
    printf '%s\n' "$start
layout(binding = 2) uniform sampler2D albedo;
layout(location = 0) in vec3 surface_position;
layout(location = 1) in vec3 surface_normal;
layout(location = 2) in vec2 surface_uv;
layout(location = 0) out vec4 result;
void main() {
    vec4 color = tint * texture(albedo, surface_uv * ($2));
    vec3 normal = normalize(surface_normal);
    vec3 sum = ambient.rgb * color.rgb;
    for (int i = 0; i < lamp_count; ++i) sum += shade(lamps[i], surface_position, normal, color.rgb);
    result = vec4(sum, color.a);
}" >"$1.frag"
}

generate_materials() {
    local i
    write_lighting "$1"
    for ((i = 0; i < $2; ++i)); do
        ((i % 50)) || mkdir -p "$1/set$((i / 50))"
        write_stages "$1/set$((i / 50))/m$i" "$i.5"
        echo "{ \"vertex\": \"m$i.vert\", \"fragment\": \"m$i.frag\", \"constants\": { \"shininess\": $i } }" \
            >"$1/set$((i / 50))/m$i.material.json"
    done
}

# One material. The count is a multiple of 100.
generate_variants() {
    write_lighting "$1"
    mkdir "$1/set"
    write_stages "$1/set/m" 'float(A * 100 + B) + 0.5'
    echo "{ \"vertex\": \"m.vert\", \"fragment\": \"m.frag\",
            \"variants\": { \"A\": [$(seq -s, "$(($2 / 100))")], \"B\": [$(seq -s, 0 99)] } }" >"$1/set/m.material.json"
}

generate_lights() {
    local i
    for ((i = 0; i < $2; ++i)); do
        ((i % 200)) || mkdir -p "$1/set$((i / 200))"
        echo "{ \"type\": \"spot\", \"color\": [1, 0.$i, 0.8], \"intensity\": 2.$i, \"range\": $((i % 90 + 1)),
  \"inner_cone_angle\": 20, \"outer_cone_angle\": 45.$i }" >"$1/set$((i / 200))/l$i.light.json"
    done
}

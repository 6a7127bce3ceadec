#!/usr/bin/env bash
# What lampc_add_effects rebuilds after each kind of edit, with the generator $1.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"
install_lampc

mkdir -p "app/my assets" "app/shared code" app/effects
cd app
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(app LANGUAGES C)
find_package(lampc 0.1 REQUIRED)
add_subdirectory(effects)
add_executable(app main.c layout.c scene.c shader.c)
target_link_libraries(app PRIVATE effects)
END
cat >effects/CMakeLists.txt <<'END'
lampc_add_effects(effects SOURCES "../my assets" TARGETS spirv glsl INCLUDE_DIRS "../shared code"
                  DEFINES "GAIN=(1.0 + 2.0)" EMBED STRICT)
END
assets="my assets"
echo '{ "light": { "max_count": 2 } }' >"$assets/lampc.json"
echo '{ "type": "ambient", "color": [1, 1, 1], "intensity": 2 }' >"$assets/sky.light.json"
echo '{ "objects": [{ "lights": ["sky.light.json"] }] }' >"$assets/room.scene.json"
# math.frag belongs to the material, so no math.h is generated to shadow the system header.
echo '{ "fragment": "math.frag" }' >"$assets/flat.material.json"
cat >"$assets/math.frag" <<'END'
#version 330
#include "tint.glsl"
out vec4 color;
void main() { color = tint * GAIN * 0.25; }
END
echo 'uniform vec4 tint;' >"shared code/tint.glsl"
cat >layout.c <<'END'
#include <flat.h>
int block_size(void) { return flat_Uniforms_size; }
END
cat >scene.c <<'END'
#include <room.scene.h>
int ambient(void) { return (int)room_scene_buffer[0]; }
int scene_size(void) { return sizeof room_scene_buffer; }
END
cat >shader.c <<'END'
#include <flat.shaders.h>
const char* shader(void) { return flat_shader("glsl", "frag", "")->data; }
END
cat >main.c <<'END'
#include <math.h>
#include <stdio.h>
int block_size(void), ambient(void), scene_size(void);
const char* shader(void);
int main(void) { printf("block %d ambient %d scene %d %s", block_size(), ambient(), scene_size(), shader()); }
END

build_dir="$sandbox/app build"
output="$build_dir/effects/lampc/effects"

# Builds, and expects exactly the steps in $1, and then none from a second build.
expect_build_steps() {
    local expected steps
    for expected in "$1" ""; do
        run_command cmake --build "$build_dir"
        steps=$(sed -nE 's/.*Building (effects) .*/\1/p; s|.*Building C .*/([a-z]+)\.c\.o|\1|p' "$sandbox/log" | sort | xargs)
        expect_true test "$steps" = "$expected"
    done
    expect_false is_logged Linking
    expect_false is_logged Configuring
}

expect_output() {
    run_command "$build_dir/app"
    expect_true is_logged "$1"
}

run_command cmake -S . -B "$build_dir" -G "$1" "-DCMAKE_PREFIX_PATH=$sandbox/prefix"
expect_build_steps "effects layout main scene shader"
expect_output "block 16 ambient 2 scene 144 #version 330"
expect_true test -f "$output/spirv/flat.frag.spv"
expect_false test -e "$output/hlsl"

echo '// A comment changes no header.' >>"shared code/tint.glsl"
expect_build_steps effects

sed -i 's/0.25/0.5/' "$assets/math.frag"
expect_build_steps "effects shader"

echo 'uniform vec4 more;' >>"shared code/tint.glsl"
expect_build_steps "effects layout shader"
expect_output "block 32"

sed -i 's/"intensity": 2/"intensity": 3/' "$assets/sky.light.json"
expect_build_steps "effects scene"
expect_output "ambient 3"

sed -i 's/2/3/' "$assets/lampc.json"
expect_build_steps "effects scene"
expect_output "scene 208"

# A failure repeats until the input is fixed.
cp "$assets/sky.light.json" good
sed -i 's/"intensity": 3/"intensity": -1/' "$assets/sky.light.json"
expect_failure cmake --build "$build_dir"
expect_failure cmake --build "$build_dir"
expect_true is_logged "sky.light.json:1:"
cp good "$assets/sky.light.json"
expect_build_steps effects

cp good "$assets/new.light.json"
expect_build_steps effects
expect_true test -f "$output/include/new.light.h"
rm "$assets/new.light.json"
expect_build_steps effects
expect_false test -e "$output/include/new.light.h"

# Without its material, a shader is a program of its own.
cp "$assets/math.frag" "$assets/loose.frag"
echo '{ "fragment": "loose.frag" }' >"$assets/owner.material.json"
expect_build_steps effects
expect_false test -f "$output/include/loose.h"
rm "$assets/owner.material.json"
expect_build_steps effects
expect_true test -f "$output/include/loose.h"

run_command cmake --build "$build_dir" --target clean
expect_build_steps "effects layout main scene shader"
expect_output "block 32 ambient 3 scene 208"

#!/usr/bin/env bash
# FetchContent from a git URL, a host lampc for a cross build, and invalid calls of lampc_add_effects.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p repository app/assets
cp -r "$LAMPC_SOURCE_DIR"/{CMakeLists.txt,cmake,docs,effects,lib,schemas,starter,tools,tests} repository
run_command git init -b main repository
run_command git -C repository add .
run_command git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -m Test

echo '{ "effect": "lambert" }' >app/assets/wood.material.json
write_project() {
    cat >app/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(app LANGUAGES C)
enable_testing()
include(FetchContent)
FetchContent_Declare(lampc GIT_REPOSITORY "file://$sandbox/repository" GIT_TAG main)
FetchContent_MakeAvailable(lampc)
lampc_add_effects(effects $1)
END
}
write_project "SOURCES assets TARGETS spirv"

run_command cmake -S app -B native -G Ninja
run_command ninja -C native -t commands effects_build
expect_true is_logged "tools/lampc/main.cpp"
expect_true is_logged "--root \"$sandbox/app\""
run_command ninja -C native -t targets all
expect_false is_logged lampc_integration_tests
run_command ctest --test-dir native -N
expect_true is_logged "Total Tests: 0"
run_command cmake --install native --prefix installed
expect_false test -e installed

expect_failure cmake -S app -B cross -G Ninja -DCMAKE_SYSTEM_NAME=Linux
expect_true is_logged "set LAMPC_EXECUTABLE"
run_command cmake cross "-DLAMPC_EXECUTABLE=$LAMPC_PROGRAM" -DFETCHCONTENT_FULLY_DISCONNECTED=ON
run_command cmake --build cross
expect_false is_logged "Building CXX"
expect_true test -f cross/lampc/effects/include/assets/wood.h

write_project "SOURCES assets"
run_command cmake --build cross
echo '{ "targets": ["essl"] }' >app/lampc.json
run_command cmake --build cross
expect_true test -f cross/lampc/effects/essl/assets/wood.frag.glsl

write_project "SOURCES assets ROOT assets OUTPUT_DIR out OPTIONS -t msl"
run_command cmake --build cross
expect_true test -f cross/out/msl/wood.frag.metal

write_project "TARGETS spirv"
expect_failure cmake cross
expect_true is_logged "SOURCES must name a file or a directory"
write_project "SOURCE assets"
expect_failure cmake cross
expect_true is_logged "unknown arguments: SOURCE;assets"
write_project "SOURCES ../repository ROOT assets"
expect_failure cmake cross
expect_true is_logged "is outside the root"

#!/usr/bin/env bash
# examples/cmake, built against an installed lampc, draws a sphere lit orange from the left and blue from the right.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"
install_lampc
expect_false grep -rqF "$LAMPC_SOURCE_DIR/" prefix/share/cmake

cp -r "$LAMPC_SOURCE_DIR/examples/cmake" example
run_command cmake -S example -B build -G Ninja "-DCMAKE_PREFIX_PATH=$sandbox/prefix" "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
run_command cmake --build build
rm -r example prefix build/lampc
run_command build/lit_scene image.ppm

read_pixel() { od -An -tu1 -N3 -j $((15 + 3 * (256 * $2 + $1))) image.ppm; }
read -r red _ blue < <(read_pixel 88 95)
expect_true test "$red" -gt $((blue + 40))
read -r red _ blue < <(read_pixel 168 95)
expect_true test "$blue" -gt $((red + 40))

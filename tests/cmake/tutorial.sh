#!/usr/bin/env bash
# Runs every command of docs/tutorial.md against an installed lampc, and checks the output that the page describes.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"
install_lampc
tutorial=$LAMPC_SOURCE_DIR/docs/tutorial.md

# An `sh` block contains commands, a `text` block contains expected output, and any other block contains the file that
# is named on a line before it.
awk '
    /^```/ && language != "" { if (is_file) print "END_OF_FILE"; language = ""; next }
    /^```/ {
        language = substr($0, 4)
        is_file = language != "sh" && language != "text"
        if (is_file) print "cat >" file " <<\"END_OF_FILE\""
        next
    }
    language == "text" { print >"expected_output"; next }
    language != "" { print; next }
    /^`[^` ]+`$/ { file = substr($0, 2, length($0) - 2) }
' "$tutorial" >commands.sh
run_command env "PATH=$sandbox/prefix/bin:$PATH" CXXFLAGS="-Wall -Wextra -Werror" bash -e commands.sh

expect_true test -s expected_output
while IFS= read -r line; do expect_true is_logged "$line"; done <expected_output
expect_true test -s triangle/clay.png
expect_true test "$(wc -c <triangle/triangle.ppm)" = $((15 + 256 * 256 * 3))

# The lamp is sqrt(16.5) from the center, so it adds 3 * (1 - sqrt(16.5) / 10)^2 * 2.5 / sqrt(16.5) = 0.651 times its
# color to the ambient light. The total, (0.771, 0.693, 0.591), is multiplied by each material color and by 255.
expected_pixels=("157 80 45" "39 88 136")
mapfile -t actual_pixels < <(sed -n 's/^center pixel: //p' log)
expect_true test "${#actual_pixels[@]}" = 2
for index in 0 1; do
    expect_true grep -qF "center pixel: ${expected_pixels[index]}" "$tutorial"
    read -ra expected <<<"${expected_pixels[index]}"
    read -ra actual <<<"${actual_pixels[index]}"
    for channel in 0 1 2; do expect_true test $(((actual[channel] - expected[channel]) ** 2)) -le 1; done
done

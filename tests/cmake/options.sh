#!/usr/bin/env bash
# Every command and option that --help lists is in the man page and in each shell's completions.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"
packaging=$LAMPC_SOURCE_DIR/packaging

sed -E 's/\\f[BIR]//g; s/\\-/-/g' "$packaging/lampc.1" >manual
sed -E 's/ -s (.) / -\1 /; s/ -l / --/' "$packaging/lampc.fish" >fish
cp "$packaging/lampc.zsh" zsh
# shellcheck source=packaging/lampc.bash
source "$packaging/lampc.bash"

# Writes bash's completions for the last of its arguments to the file `bash`.
get_completions() {
    COMP_WORDS=(lampc "$@")
    COMP_CWORD=$#
    _lampc "$LAMPC_PROGRAM" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" >bash
}

expect_documented() {
    local file
    for file in manual bash zsh fish; do
        grep -qE -- "(^|[^a-z-])$1([^a-z-]|\$)" "$file" || fail_test "$file lacks $1"
    done
}

mapfile -t commands < <("$LAMPC_PROGRAM" --help | sed -nE '/^subcommands/I,$ s/^  ([a-z]+) .*/\1/p')
expect_true test "${#commands[@]}" -ge 7
for command in "${commands[@]}"; do
    get_completions ""
    expect_documented "$command"
    mapfile -t options < <("$LAMPC_PROGRAM" "$command" --help | grep -oE '^ {1,10}-[a-zA-Z-]+(, *--[a-z-]+)?' |
        grep -oE -- '-[a-zA-Z-]+' | sort)
    expect_true test "${#options[@]}" -ge 2
    get_completions "$command" -
    expect_true test "$(sort bash | xargs)" = "${options[*]}"
    for option in "${options[@]}"; do expect_documented "$option"; done
done

get_completions build -t spirv,h
expect_true test "$(cat bash)" = spirv,hlsl
get_completions explain cone-o
expect_true test "$(cat bash)" = cone-order

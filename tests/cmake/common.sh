# shellcheck shell=bash
# Changes to a temporary directory whose name contains a space. Sourced, not run.
set -euo pipefail
: "${LAMPC_SOURCE_DIR:?}" "${LAMPC_BUILD_DIR:?}" "${LAMPC_PROGRAM:?}"

sandbox=$(mktemp -d "${TMPDIR:-/tmp}/lampc test.XXXXXX")
trap 'rm -rf "$sandbox"' EXIT
cd "$sandbox"
touch log

fail_test() {
    cat "$sandbox/log"
    echo "FAILED at line ${BASH_LINENO[-2]}: $*"
    exit 1
}

# Both save the command's output for `is_logged`.
run_command() { "$@" >"$sandbox/log" 2>&1 || fail_test "$*"; }
expect_failure() { ! "$@" >"$sandbox/log" 2>&1 || fail_test "should have failed: $*"; }

# CMake wraps its messages, so line breaks are ignored.
is_logged() { [[ $(tr -s ' \n' ' ' <"$sandbox/log") == *"$1"* ]]; }
expect_true() { "$@" || fail_test "expected: $*"; }
expect_false() { ! "$@" || fail_test "did not expect: $*"; }

# The prefix is moved afterwards, so nothing can rely on where it was installed.
install_lampc() {
    run_command cmake --install "$LAMPC_BUILD_DIR" --prefix "$sandbox/first"
    mv "$sandbox/first" "$sandbox/prefix"
}

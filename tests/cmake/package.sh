#!/usr/bin/env bash
# The archive bundles its libraries, and the .deb depends on them.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

# Checks the files under the prefix $1, and builds a material with its lampc.
check_installation() {
    local file
    for file in lampc/schemas/light.schema.json man/man1/lampc.1 cmake/lampc/lampcConfig.cmake \
        bash-completion/completions/lampc fish/vendor_completions.d/lampc.fish; do
        expect_true test -f "$1/share/$file"
    done
    echo '{ "effect": "lit" }' >wood.material.json
    run_command "$1/bin/lampc" build wood.material.json -o out
    expect_true test -s out/spirv/wood.frag.spv
    rm -r out
}

run_command cpack --config "$LAMPC_BUILD_DIR/CPackConfig.cmake" -B packages -G TGZ
mkdir archive
run_command tar -xf packages/*.tar.gz -C archive --strip-components=1
check_installation archive
expect_true test -f archive/share/zsh/site-functions/_lampc
run_command ldd archive/bin/lampc
expect_false grep -vE "$sandbox/archive/|linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so" log

if [[ ! -f /etc/debian_version ]]; then
    echo "The .deb is not tested, because this is not Debian or Ubuntu."
    exit 77
fi
run_command cpack --config "$LAMPC_BUILD_DIR/CPackConfig.cmake" -B packages -G DEB
run_command dpkg-deb -x packages/*.deb deb
check_installation deb/usr
expect_true test -f deb/usr/share/zsh/vendor-completions/_lampc
expect_false test -e deb/usr/lib
run_command dpkg-deb -f packages/*.deb Depends
expect_true is_logged "libc6 (>="
expect_true is_logged libinih
expect_false is_logged libegl
run_command dpkg-deb -f packages/*.deb Recommends
expect_true is_logged libegl1

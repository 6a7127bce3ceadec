# shellcheck shell=bash
# The Debian and Ubuntu packages that each script needs. Sourced, not run.

# shellcheck disable=SC2034
build_packages=(
    g++ cmake ninja-build glslang-dev glslang-tools spirv-tools libspirv-cross-c-shared-dev
    nlohmann-json3-dev libcli11-dev libfmt-dev libglm-dev libxxhash-dev libmimalloc-dev
    libegl-dev libgl-dev libstb-dev libgl1-mesa-dri libprotobuf-dev libinih-dev pkg-config
)
test_packages=(
    doctest-dev clang python3-jsonschema libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers
    make git procps dpkg-dev file libopengl-dev spirv-cross
)
large_test_packages=(chromium node-typescript nodejs mono-mcs rustc)
sanitizer_packages=(libclang-rt-dev llvm)
lint_packages=(clang-format clang-tidy-22 shellcheck)
bench_packages=(glslc spirv-cross hyperfine time inotify-tools)

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed; docs/building.md lists what is needed." >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

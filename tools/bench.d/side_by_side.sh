# shellcheck shell=bash disable=SC2016,SC2154
# Sourced by tools/bench. Each method produces optimized SPIR-V, GLSL, HLSL, MSL and reflection, on all cores.

cross_compile() {
    spirv-cross "$1" --version 450 --no-es --output "$1.glsl" &&
        spirv-cross "$1" --hlsl --shader-model 50 --output "$1.hlsl" &&
        spirv-cross "$1" --msl --msl-version 20200 --output "$1.metal" &&
        spirv-cross "$1" --reflect --output "$1.json"
}

compile_file() {
    local out=${1##*/}
    glslangValidator --quiet -V -R --aml --amb "$1" -o "$out.raw" && spirv-opt -O "$out.raw" -o "$out.spv" &&
        cross_compile "$out.spv"
}

compile_batch() { glslc -O -c -fauto-bind-uniforms -fauto-map-locations "$@"; }

run_per_file() { cd out && xargs -d '\n' -P "$(nproc)" -n 1 bash -c 'compile_file "$0"' <../shaders; }

run_hand_batched() {
    local cores batch_size
    cores=$(nproc)
    batch_size=$((($(wc -l <shaders) + cores - 1) / cores))
    cd out && xargs -d '\n' -P "$cores" -n "$batch_size" bash -c 'compile_batch "$@"' - <../shaders &&
        printf '%s\n' *.spv | xargs -d '\n' -P "$cores" -n $((batch_size < 32 ? batch_size : 32)) \
            bash -c 'for file; do cross_compile "$file" || exit; done' -
}

# Keeps in in/ only the shaders that all three methods build, and lists them in `shaders` under unique names,
# because glslc writes every output into the working directory.
choose_shaders() {
    local shader extension count=0
    find in \( -name game.project -o -name '*.json' -o -name '*_light' -o -name '*.geom' -o -name '*.tes[ce]' \) -type f -delete
    for extension in vp:vert fp:frag cp:comp; do
        find in -name "*.${extension%:*}" -type f -exec bash -c 'mv "$0" "${0%.*}.$1"' {} "${extension#*:}" \;
    done
    cp -R in stock
    lampc build in -o built 2>/dev/null || true
    mkdir out
    : >shaders
    while IFS= read -r shader; do
        local copy
        copy=$work/stock/$(dirname "$shader")/$((++count)).${shader##*.}
        cp "in/$shader" "$copy"
        if [[ -e built/spirv/$shader.spv || -e built/spirv/$shader.comp.spv ]] &&
            (cd out && compile_file "$copy" && compile_batch "$copy" && cross_compile "${copy##*/}.spv") >/dev/null 2>&1; then
            echo "$copy" >>shaders
        else
            rm "in/$shader"
        fi
    done < <(find in -regextype egrep -regex '.*\.(vert|frag|comp)' -type f -printf '%P\n' | sort)
    echo "All three methods build $(wc -l <shaders) of the $count vertex, fragment and compute shaders. $(nproc) cores."
    [[ -s shaders ]]
}

count_spirv_bytes() { find out -name '*.spv' -exec cat {} + | wc -c; }

# Alternates cold builds with lampc and with $LAMPC_BASELINE, so that a change in machine load affects both equally.
compare_with_baseline() {
    local i current_ms baseline_ms
    for ((i = 0; i < 21; ++i)); do
        echo "$(measure_median_ms 1 'rm -rf out' 'lampc build in -o out')" \
            "$(measure_median_ms 1 'rm -rf out' "${LAMPC_BASELINE@Q} build in -o out")"
    done >pairs
    current_ms=$(cut -d' ' -f1 pairs | sort -n | sed -n 11p)
    baseline_ms=$(cut -d' ' -f2 pairs | sort -n | sed -n 11p)
    print_row "lampc build, alternating with the baseline" \
        "$current_ms ms against $baseline_ms ms: $(format_ratio "$current_ms" "$baseline_ms")x its time"
}

compare_side_by_side() {
    cd "$work" || exit
    export -f cross_compile compile_file compile_batch run_per_file run_hand_batched
    choose_shaders
    local empty='rm -rf out; mkdir out' build='lampc build in -o out' lampc_ms lampc_size method time
    lampc_ms=$(measure_median_ms 7 "$empty" "$build")
    print_row "lampc build" "$lampc_ms ms, $(measure_peak_mb "$empty" "$build") MB"
    lampc_size=$(count_spirv_bytes)
    time=$(measure_median_ms 7 : "$build")
    print_row "lampc build, nothing changed" "$time ms"
    [[ -z ${LAMPC_BASELINE:-} ]] || compare_with_baseline
    for method in hand-batched per-file; do
        time=$(measure_median_ms 5 "$empty" "run_${method/-/_}")
        print_row "$method script" "$time ms, $(measure_peak_mb "$empty" "run_${method/-/_}") MB: $(format_ratio "$time" "$lampc_ms")x lampc's time"
    done
    print_row "lampc's SPIR-V against spirv-opt -O" "$(format_ratio "$lampc_size" "$(count_spirv_bytes)")x the bytes"
}

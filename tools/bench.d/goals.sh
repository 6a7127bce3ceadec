# shellcheck shell=bash disable=SC2154
# Sourced by tools/bench. Everything here runs on generated projects.

measure_cold_build_ms() { measure_median_ms "$1" 'rm -rf out' "lampc build $2 -o out"; }

measure_one_material() {
    local lampc_ms glslang_ms command
    generate_materials one 1
    lampc_ms=$(measure_cold_build_ms 20 one)
    glslang_ms=$(measure_median_ms 20 : 'glslangValidator -V one/set0/m0.frag -o one.spv')
    print_row "cold build of one material" "$lampc_ms ms: $(format_ratio "$lampc_ms" "$glslang_ms")x one glslangValidator, at $glslang_ms ms"
    for command in check reflect header 'preview -o one.png'; do
        lampc_ms=$(measure_median_ms 20 : "lampc $command one")
        print_row "${command%% *} of it, without and with --cache" "$lampc_ms ms, $(measure_median_ms 20 : "lampc $command one --cache cache") ms"
    done
}

# Saves a fragment shader by rename 41 times, and waits each time until the last of its outputs is replaced.
measure_watch_ms() {
    local shader=$1/set0/m0.frag i start line watcher listener events
    mkfifo events
    lampc build "$1" -o out
    lampc build "$1" -o out --watch 2>/dev/null &
    watcher=$!
    inotifywait -qm -e moved_to --format %f out/msl/set0 >events &
    listener=$!
    exec {events}<events
    sleep 2
    for ((i = 0; i < 41; ++i)); do
        sed "s/surface_uv \* (.*));/surface_uv * ($i.25));/" "$shader" >"$shader.new"
        start=${EPOCHREALTIME/[.,]/}
        mv "$shader.new" "$shader"
        read -r -t 10 -u "$events" line && [[ $line == m0.frag.metal ]] && echo $((${EPOCHREALTIME/[.,]/} - start))
        sleep 0.5
    done | sort -n | awk '{ us[NR] = $1 } END { if (NR == 41) printf "%.1f", us[21] / 1000; else printf "FAILED" }'
    kill "$watcher" "$listener"
    rm -r events out
}

measure_cmake_edit_ms() {
    mkdir host
    cat >host/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(host NONE)
include("$repository/cmake/LampcEffects.cmake")
lampc_add_effects(effects SOURCES "$work/$1" ROOT "$work/$1")
END
    cmake -S host -B host/build -G Ninja "-DLAMPC_EXECUTABLE=$(command -v lampc)" >/dev/null
    measure_median_ms 10 "sed -i \"s/surface_uv \* (.*));/surface_uv * (\$RANDOM.75));/\" $1/set0/m0.frag" 'cmake --build host/build'
}

measure_many_materials() {
    local cold single warm
    generate_materials many 1000
    single=$(measure_cold_build_ms 3 'many -j 1')
    cold=$(measure_cold_build_ms 3 'many -j 2')
    print_row "cold build of 1,000 materials, two threads" "$cold ms: $(format_ratio "$single" "$cold")x as fast as one"
    warm=$(measure_median_ms 10 : 'lampc build many -o out -j 2')
    print_row "the same, nothing changed" "$warm ms: $(format_ratio "$cold" "$warm")x as fast as cold"
    print_row "the same, into an empty directory from a shared cache" "$(measure_cold_build_ms 3 'many --cache cache') ms"
    print_row "one shader edited, through CMake and Ninja" "$(measure_cmake_edit_ms many) ms"
    rm -rf out
    print_row "from save to outputs with --watch, among 1 and 1,000" "$(measure_watch_ms one) ms, $(measure_watch_ms many) ms"
}

measure_variants() {
    local count time
    for count in 1000 10000; do
        generate_variants "variants$count" "$count"
        time=$(measure_cold_build_ms 1 "variants$count")
        print_row "$count variants" "$(format_ratio "$time" "$count") ms each, $(measure_peak_mb 'rm -rf out' "lampc build variants$count -o out") MB"
    done
}

measure_lights() {
    local lampc_ms ajv
    generate_lights lights 20000
    npm install --silent --prefix ajv ajv-cli@5
    lampc_ms=$(measure_median_ms 10 : 'lampc check lights')
    ajv=$(measure_median_ms 3 : "ajv/node_modules/.bin/ajv --strict=false -s '$repository/schemas/light.schema.json' -d 'lights/*/*.json'")
    print_row "check on 20,000 lights" "$lampc_ms ms, $(measure_peak_mb : 'lampc check lights') MB: $(format_ratio "$ajv" "$lampc_ms")x as fast as ajv-cli"
    print_row "check on one light" "$(measure_median_ms 200 : 'lampc check lights/set0/l0.light.json') ms"
    print_row "--version" "$(measure_median_ms 200 : 'lampc --version') ms"
}

measure_goals() {
    cd "$work" || exit
    measure_one_material
    measure_lights
    measure_many_materials
    measure_variants
}

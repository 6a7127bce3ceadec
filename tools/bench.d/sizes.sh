# shellcheck shell=bash disable=SC2154
# Sourced by tools/bench: how cost grows with size, and the cost of rejecting input that exceeds a limit.
# Each generator fills the directory $1.

# print_lines COUNT FORMAT: prints COUNT lines with awk's printf, passing the arguments i, i + 1 and i + 1.
print_lines() { awk -v count="$1" -v format="$2" 'BEGIN { for (i = 0; i < count; ++i) printf format "\n", i, i + 1, i + 1 }'; }

generate_scene() {
    echo '{ "light": { "max_count": 65535 } }' >"$1/lampc.json"
    local light='{ "type": "point", "color": [1, 1, 1], "intensity": 2, "range": 9 }'
    echo "{ \"objects\": [$(print_lines "$2" "{ \"id\": \"lamp%d\", \"position\": [%d, 2, 0], \"lights\": [$light] },") {}] }" >"$1/a.scene.json"
}

create_defold_project() {
    printf '[light]\nmax_count = 65535\n' >"$1/game.project"
    cp -R "$repository/examples/defold/lights" "$repository/examples/defold/main/lantern.go" "$1"
}

generate_collection() {
    create_defold_project "$1"
    print_lines "$2" 'instances { id: "lamp%d" prototype: "/lantern.go" position { x: %d } }' >"$1/a.collection"
}

# write_fragment DIR GLOBALS BODY
write_fragment() { printf '#version 450\nlayout(location = 0) out float x;\n%s\nvoid main() { x = gl_FragCoord.x;\n%s }\n' "$2" "$3" >"$1/a.frag"; }

generate_statements() { write_fragment "$1" '' "$(print_lines "$2" 'x = sin(x * %d.5) + cos(x - %d.0);')"; }

generate_techniques() {
    echo 'float4 shade(float2 uv : TEXCOORD0, uniform float k) : COLOR0 { return sin(uv.xyxy * k); }' >"$1/a.fx"
    print_lines "$2" 'technique T%d { pass P { PixelShader = compile ps_3_0 shade(%d); } }' >>"$1/a.fx"
}

# measure_time_and_memory STATUS COMMAND...: runs COMMAND once, and expects the exit status STATUS.
measure_time_and_memory() {
    local status=0
    command time -f '%e s, %M' -o "$work/usage" "${@:2}" >"$work/output" 2>&1 || status=$?
    ((status == $1)) || { cat "$work/output" >&2 && exit 1; }
    tail -1 "$work/usage" | awk '{ printf "%s %s %.0f MB", $1, $2, $3 * 1024 / 1e6 }'
}

measure_growth() {
    local scenario count size results
    for scenario in materials:500 lights:5000 scene:6000 collection:6000 statements:300 techniques:30; do
        count=${scenario#*:} results=
        for size in "$count" "$((count * 10))"; do
            rm -rf in out && mkdir in && "generate_${scenario%:*}" in "$size"
            results+="$size: $(measure_time_and_memory 0 lampc build in -o out)   "
        done
        print_row "cold build: ${scenario%:*}" "$results"
    done
}

exceed_file_size() { head -c 17M /dev/zero >"$1/a.light.json"; }
exceed_json_nesting() { print_lines 5000000 '[' >"$1/a.light.json"; }
exceed_json_values() { { echo '[' && print_lines 3000000 '[1],'; } >"$1/a.light.json"; }
exceed_expression_nesting() { write_fragment "$1" '' "x = $(print_lines 500000 '(')"; }
exceed_macro_expansion() { write_fragment "$1" "$(print_lines 60 '#define M%d M%d M%d')" M0; }
exceed_array_size() { write_fragment "$1" 'float a[100000000], b[100000000];' 'x = float(a == b);'; }
exceed_variants() { echo "{ \"effect\": \"lit\", \"variants\": { $(print_lines 40 '"V%d": [0, 1],') \"W\": [0] } }" >"$1/a.material.json"; }

exceed_include_expansion() {
    local i
    for ((i = 0; i < 40; ++i)); do print_lines 2 "#include <$((i + 1)).glsl>" >"$1/$i.glsl"; done
    touch "$1/40.glsl"
    write_fragment "$1" '#include <0.glsl>' ''
}

exceed_collection_instances() {
    generate_collection "$1" 1000
    print_lines 1000 'collection_instances { id: "%d" collection: "/a.collection" }' >"$1/b.collection"
}

measure_limit_errors() {
    local generator usage
    for generator in $(compgen -A function exceed_); do
        rm -rf in && mkdir in && "$generator" in
        usage=$(ulimit -v 1000000 && measure_time_and_memory 1 lampc check in -I in)
        grep -q '\[limit\]$' "$work/output"
        print_row "limit error: ${generator//_/ }" "$usage"
    done
}

measure_sizes() {
    cd "$work" || exit
    measure_limit_errors
    measure_growth
}

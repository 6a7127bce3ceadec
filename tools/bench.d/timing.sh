# shellcheck shell=bash disable=SC2154
# Sourced by tools/bench, which sets $work.

# measure_median_ms RUNS PREPARE COMMAND: excludes one warm-up run.
measure_median_ms() {
    hyperfine --shell bash --warmup 1 --runs "$1" --prepare "$2" --export-csv "$work/times" -n command "$3" >/dev/null 2>&1 || {
        echo "Command failed: $3" >&2
        exit 1
    }
    awk -F, 'NR == 2 { printf "%.1f", $4 * 1000 }' "$work/times"
}

# measure_peak_mb PREPARE COMMAND: prints the peak resident size of COMMAND's largest process.
measure_peak_mb() {
    bash -c "$1"
    command time -f %M -o "$work/memory" bash -c "$2" >/dev/null 2>&1
    awk '{ printf "%.0f", $1 * 1024 / 1e6 }' "$work/memory"
}

format_ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f", a / b }'; }

print_row() { printf '%-58s %s\n' "$1" "$2"; }

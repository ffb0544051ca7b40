# a round of monitor on a stand-in SDK: packed counters against one call a field
# shellcheck shell=bash
compile "$BUILD" standin_sdk_7 >&2

# round_cost FIELD...: a round's reads for each of eight GPUs, and the sampler's CPU seconds for all.
round_cost() {
    ROCM_PATH=$BUILD/tests/sdk/rocm-7 STANDIN_SYSFS=$SCRATCH/sys "$WAVEPROF" monitor -q \
        --sysfs "$SCRATCH/sys" --fields "$@" --count 501 --interval 0 --window 0.000001 \
        --format json | jq -rs 'if all(.[].gpus[]; .counted) then .[0].sampler as $first |
            .[-1].sampler | "\((.reads - $first.reads) / 500 / 8) \((.cpu_s - $first.cpu_s) / 500)"
            else error("a round failed") end'
}

# shellcheck source=../../tests/support/sysfs.sh disable=SC2153
(source "$ROOT/tests/support/sysfs.sh" && sysfs_machine "$SCRATCH/sys" mi300x 8)
packed=$(round_cost 800-817)
single=$(for field in {800..817}; do round_cost "$field"; done |
    awk '{ reads += $1; cpu += $2 } END { print reads, cpu }')
end_row
ROW="monitor: sampler CPU for a round of RDC's fields 800-817 | 8 synthetic MI300X |"
ROW+=" $(duration "${packed#* }") | "
BESIDE="; ${packed% *} reads a GPU; one call a field takes ${single% *} reads and"
BESIDE+=" $(calculate %.1f "${single#* } / ${packed#* }") × the CPU time ($(duration "${single#* }"))"
target "3 reads" "${packed% *} <= 3"

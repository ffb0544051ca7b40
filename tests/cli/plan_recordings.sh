#!/usr/bin/env bash
# `devices` on real sysfs trees, and `plan` on real input files and AMD's own table of registers.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/sysfs.sh
source "$TESTS/support/sysfs.sh"

unpack() {
    need_recordings
    tar xzf "$SHARED/recordings/topology/$1.tar.gz"
    wp devices --sysfs "$1" --format json
}

test_eight_mi210_are_in_another_order_on_the_bus() {
    unpack mi210
    check '[.devices[].pci_index] == [3, 2, 0, 1, 7, 6, 4, 5]'
    check 'all(.devices[]; [.gpu_model, .gpu_arch, .cu_per_gpu] == ["MI210", "gfx90a", 104])'
    # This recording has no gpu_id files.
    check 'all(.devices[]; .kfd_gpu_id == null)'
}

test_eight_mi308x_are_32_partitions() {
    unpack mi308x-cpx
    check '[.devices[] | 4 * .package + .partition] == [range(32)]'
    check '[.devices[].kfd_gpu_id] | unique | length == 32'
    check '.devices[0] | [.kfd_node, .kfd_gpu_id, .cu_per_gpu, .num_xcd, .compute_partition] ==
        [2, 24248, 20, 1, "CPX"]'
    check '[.devices[0].caches[] | [.level, .type, .size_kib, .shared_by_cus, .count]] == [
        [1, "data", 32, 1, 20], [1, "data", 16, 2, 8], [1, "data", 16, 1, 4],
        [1, "instruction", 64, 2, 8], [1, "instruction", 64, 1, 4],
        [2, "data", 4096, 20, 1], [3, "data", 65536, 20, 1]]'
}

# Prints the passes in `out` that overfill a block or name an unknown counter, by the reference.
overfull() {
    awk -v arch="$1" '
        BEGIN { split("SQ 8 TA 2 TD 2 TCP 4 TCC 4 SPI 6 CPC 2 CPF 2 GRBM 2", pairs)
                for (i = 1; i in pairs; i += 2) slots[pairs[i]] = pairs[i + 1] }
        FS == "\t" { if ($1 == arch) registers[$2] = $6; next }
        { delete seen; delete used
          for (i = 2; i <= NF; i++) {
              name = $i; sub(/\[.*/, "", name)
              if (!(name in registers)) sub(/_sum$/, "", name)
              if (!(name in registers)) print FNR, $i
              for (n = split(registers[name], list, ","); n; n--) {
                  block = list[n]; sub(/C?_.*/, "", block)
                  if (block != "SQ") { block = list[n]; sub(/_.*/, "", block) }
                  if (!seen[list[n]]++ && ++used[block] > slots[block]) print FNR, block
              } } }' FS='\t' "$SHARED/reference/counters.tsv" FS=' ' out
}

test_full_reports_fit_by_the_reference_table() {
    need_recordings
    for arch in gfx908 gfx90a gfx942 gfx950; do
        wp plan --arch "$arch" --format pmc
        same "$(overfull "$arch")" ""
    done
    echo 'pmc: FETCH_SIZE WRITE_SIZE' >out
    same "$(overfull gfx942)" "1 TCC"
}

run_tests "$@"

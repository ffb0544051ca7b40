# the full report on 3 and on 10,000 dispatches
# shellcheck shell=bash
synth mi300x-3 --arch gfx942 --dispatches 3 --kernels 1
RUNS=$((5 * RUNS)) ours "full report, 3 dispatches, MI300X" analyze "$INPUT"
beside_peer 1000

synth mi200-10k --arch gfx90a --dispatches 10000 --kernels 100
ours "full report, 10,000 dispatches, MI200" analyze "$INPUT"
beside_peer 1000
memory_within 150

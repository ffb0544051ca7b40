# the long form, a row for each dispatch and counter
# shellcheck shell=bash
synth long-2k --arch gfx942 --dispatches 2000 --kernels 100 --form long
ours "full report, 2,000 dispatches in long form" analyze "$INPUT"
beside_wc 5
beside_peer 300
memory_within 200

# joining the passes of 100,000 dispatches
# shellcheck shell=bash
synth mi200-passes --arch gfx90a --dispatches 100000 --kernels 100 --form passes
ours "\`join\`, 100,000 dispatches" join "$INPUT" -o "$SCRATCH/out"
beside_wc -
beside_peer_join 50
memory_within 600

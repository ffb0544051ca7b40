# a million dispatches within 1 GiB; needs 10 GB of disk (only when named)
# shellcheck shell=bash
synth mi200-100k --arch gfx90a --dispatches 100000 --kernels 100
tenth=$INPUT
synth mi200-1m --arch gfx90a --dispatches 1000000 --kernels 100
ours "full report, 1,000,000 dispatches, \`--memory 1G\`" analyze "$INPUT" --memory 1G
at_most 11 "100,000" "$WAVEPROF" analyze "$tenth"
memory_within 1074

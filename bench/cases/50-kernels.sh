# a report for each of 10,000 kernels, against a quarter as many
# shellcheck shell=bash
synth kernels-2500 --arch gfx90a --dispatches 5000 --kernels 2500 -b 2
quarter=$INPUT
synth kernels-10k --arch gfx90a --dispatches 20000 --kernels 10000 -b 2
ours "\`-b 2 --by kernel\`, 10,000 kernels" analyze "$INPUT" -b 2 --by kernel
at_most 5 "a quarter as many" "$WAVEPROF" analyze "$quarter" -b 2 --by kernel

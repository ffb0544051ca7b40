# the HTML report of 100,000 dispatches and 100 kernels: its time and size
# shellcheck shell=bash
synth mi200-100k --arch gfx90a --dispatches 100000 --kernels 100
ours "\`report\`, 100,000 dispatches" report "$INPUT" -o "$SCRATCH/page.html"
at_most - "\`analyze\`" "$WAVEPROF" analyze "$INPUT"
page_bytes=$(wc -c <"$SCRATCH/page.html")
target "a page of $(calculate %.1f "$page_bytes / 1e6") MB, under 10" "$page_bytes < 1e7"

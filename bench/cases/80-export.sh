# exports of 10,000 dispatches with every metric
# shellcheck shell=bash
synth mi200-10k --arch gfx90a --dispatches 10000 --kernels 100
ours "CSV export, 10,000 dispatches" export "$INPUT" --to csv
faster - "one thread" "$WAVEPROF" export "$INPUT" --to csv --threads 1
ours "SQLite export, 10,000 dispatches" export "$INPUT" --to sqlite -o "$SCRATCH/out"

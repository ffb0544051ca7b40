# 100,000 dispatches beside wc, Polars and DuckDB; two threads against one
# shellcheck shell=bash
synth mi200-100k --arch gfx90a --dispatches 100000 --kernels 100
ours "full report, 100,000 dispatches" analyze "$INPUT"
beside_wc 12
beside_polars 3
beside_duckdb -
memory_within 400

ours "the same on two threads" analyze "$INPUT" --threads 2
faster 1.8 "one thread" "$WAVEPROF" analyze "$INPUT" --threads 1

ours "\`analyze -b 2\`, 100,000 dispatches" analyze "$INPUT" -b 2
beside_wc 6

ours "\`diagnose\`, 100,000 dispatches" diagnose "$INPUT"
beside_wc 6

# 1,024 ranks of 1,000 dispatches each, raw and as summaries; needs 7 GB of disk (only when named)
# shellcheck shell=bash
summarize_job() {
    "$WAVEPROF" summarize -q "$job" -o "$1"
}

synth ranks-1024 --arch gfx90a --ranks 1024 --slow-rank 517 --dispatches 1000
job=$INPUT
ours "full report, 1,024 ranks of 1,000 dispatches, \`--memory 900M\`" analyze "$job" --memory 900M
memory_within 1000
ours "\`diagnose\` on the same" diagnose "$job"
memory_within 1000
input ranks-1024-summaries summarize_job
ours "full report from their summaries" analyze "$INPUT"
memory_within 1000

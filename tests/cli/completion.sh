#!/usr/bin/env bash
# Completion in the three shells, and the manual page.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

# offers "CANDIDATE..." WORD...
offers() {
    wp completion -- "${@:2}"
    same "$(cut -f1 out | xargs)" "$1"
}

test_candidates_come_from_the_tables_and_the_catalogue() {
    offers "plan profile" p
    offers diagnose -q dia
    offers --normal-unit analyze run --norm
    offers "per_wave" analyze -n per_w
    offers "--format=json" analyze --format=j
    offers "text json" devices --format =
    offers "l2.hit_rate l2.hits" analyze -b sol l2.hit
    has out "l2.hit_rate"$'\t'"L2 Cache Hit Rate"
    offers sol analyze --block so
    offers lds.conflict_share explain lds.conflict_s
    offers triage profile --set tri
    offers "SQ_WAIT_ANY" plan --counters sq_wait_a
    offers "gfx950" plan --arch gfx95
}

test_files_are_left_to_the_shell() {
    offers "" analyze ""
    offers "" analyze -n per_wave per
    offers "" analyze -b sol workloads/
    offers "" explain l2.hit_rate l
    offers "" profile -- ./app --he
    offers "" analyze --raw=x
}

test_bash() {
    wp completion bash
    # shellcheck disable=SC2016
    bash -c 'source out; COMP_WORDS=("$1" analyze --format = ma run) COMP_CWORD=4
        _waveprof "$1"; echo "${COMPREPLY[*]}"' - "$WAVEPROF" >found
    same "$(cat found)" markdown
    exits 2 completion csh
}

# zsh completes only on a terminal, so it is given one, and a line is typed into it.
test_zsh() {
    need_program zsh
    mkdir functions workload
    "$WAVEPROF" completion zsh >functions/_waveprof
    cat >typist <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'fpath=(functions $fpath); autoload compinit; compinit -u -D; echo rea""dy'
zpty -r shell seen '*ready*'
zpty -w shell $'waveprof anal\tworkl\t -b l2.hit_r\t\C-aprint >found \C-e; exit'
zpty -r shell >/dev/null
END
    PATH=$BUILD:$PATH TERM=vt100 timeout 60 zsh -f typist
    same "$(cat found)" "waveprof analyze workload -b l2.hit_rate"
}

test_fish() {
    need_program fish
    mkdir workload
    "$WAVEPROF" completion fish >script
    HOME=$PWD PATH=$BUILD:$PATH fish --no-config -c 'source script
        complete -C "waveprof analyze -b l2.hit_r"; complete -C "waveprof analyze workl"' >found
    same "$(cut -f1 found | xargs)" "l2.hit_rate workload/"
}

test_the_manual_page_has_every_command_and_option() {
    need_program groff
    wp manual
    groff -man -ww -Tutf8 -P-cbou -rLL=1000n out >page 2>err
    same "$(cat err)" ""
    local command
    for command in $("$WAVEPROF" completion -- "" | cut -f1); do
        grep -qx "waveprof $command" page || fail "no section for $command"
        "$WAVEPROF" completion -- "$command" -- >>options
    done
    cut -f2 options | sort -u >wanted
    grep -oFf wanted page | sort -u >found
    same "$(comm -23 wanted found)" ""
    has page "-b, --block ID..."
    has page 'waveprof profile -n solver --launcher "srun -n 8" -- ./solver'
}

run_tests "$@"

# shellcheck shell=bash
# Completion for waveprof in bash. The program lists the candidates; without any, bash offers files.
_waveprof() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" completion -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null |
        cut -f1)
}
complete -o default -F _waveprof waveprof

#compdef waveprof
# Completion for waveprof in zsh. The program lists the candidates; without any, files are offered.
_waveprof() {
    local -a found
    found=(${(f)"$(${~words[1]} completion -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
    found=(${found%$'\t'})
    if (( $#found )); then
        found=(${found/$'\t'/:})
        _describe waveprof found -M 'm:{a-zA-Z}={A-Za-z}'
    else
        _files
    fi
}

if [[ $funcstack[1] == _waveprof ]]; then
    _waveprof "$@"
else
    compdef _waveprof waveprof
fi

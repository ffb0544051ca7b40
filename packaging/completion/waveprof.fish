# Completion for waveprof in fish. The program lists the candidates; without any, files are offered.
function __waveprof_candidates
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    set -l found ($words[1] completion -- $words[2..-1] "$last" 2>/dev/null)
    if set -q found[1]
        string join \n -- $found
    else
        __fish_complete_path "$last"
    end
end
complete -c waveprof -f -a '(__waveprof_candidates)'

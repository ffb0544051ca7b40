#!/usr/bin/env bash
# Usage: check-layers.sh SOURCE_FOLDER CORE_ARCHIVE
#
# Checks that each folder of the source includes only itself, base and the folders named beside it
# below, and that the core, which is all but cli and tui, neither prints nor exits.
set -euo pipefail

LIBRARY="format expr catalog run ingest eval insight plan device collect monitor view"
declare -A USES=(
    [base]=""
    [format]=""
    [expr]=""
    [catalog]="expr format"
    [run]=""
    [ingest]="run catalog format"
    [eval]="run catalog expr"
    [insight]="eval run catalog"
    [plan]="catalog expr"
    [device]="catalog"
    [collect]="plan device catalog format"
    [monitor]="plan device eval run catalog format"
    [view]="insight eval run catalog format"
    [api]="$LIBRARY waveprof"
    [tui]="$LIBRARY waveprof api"
    [cli]="$LIBRARY waveprof api tui"
)

# _exit is left to a child between fork and exec.
FORBIDDEN='stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|v?(err|warn)x?|error|(quick_)?exit'

wrong_includes() {
    local path folder file line included
    for path in "$1"/*/; do
        folder=$(basename "$path")
        if [ -z "${USES[$folder]+listed}" ]; then
            echo "$path: the table in ${0##*/} does not list this folder"
            continue
        fi
        while IFS=: read -r file line included; do
            included=${included#*\"}
            [[ " base $folder ${USES[$folder]} " == *" ${included%/} "* ]] ||
                echo "$file:$line: $folder may not include $included"
        done < <(grep -rnoE --include='*.[ch]' '^\s*#\s*include\s*"[^"/]*/' "${path%/}")
    done
}

wrong_calls() {
    nm --print-file-name --undefined-only "$1" |
        sed -nE "s/^(.*): +U ($FORBIDDEN)\$/\1: uses \2, but only cli and tui may print or exit/p"
}

if [ $# != 2 ] || [ ! -d "$1/base" ]; then
    echo "usage: $0 SOURCE_FOLDER CORE_ARCHIVE" >&2
    exit 2
fi
faults=$(wrong_includes "$1" && wrong_calls "$2")
[ -z "$faults" ] || echo "$faults" >&2
[ -z "$faults" ]

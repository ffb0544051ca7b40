#!/usr/bin/env bash
# Compares src/device/sdk_abi.h with AMD's headers, where those are installed: under ROCM_PATH or
# /opt/rocm, or in the include folders that WAVEPROF_SDK_INCLUDE lists with colons between.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

IFS=: read -ra folders <<<"${WAVEPROF_SDK_INCLUDE:-${ROCM_PATH:-/opt/rocm}/include}"

# compiles FOLDER_WITH_OUR_HEADER
compiles() {
    "${CC:-cc}" -std=c17 -fsyntax-only -w -I"$1" "${folders[@]/#/-I}" -x c "$TESTS/sdk/abi.inc"
}

test_sizes_offsets_and_constants_are_amds() {
    compiles "$ROOT/src"
}

test_a_wrong_offset_is_caught() {
    mkdir device
    sed 's/before_gpu_id\[172\]/before_gpu_id[164]/' "$ROOT/src/device/sdk_abi.h" >device/sdk_abi.h
    ! compiles . 2>err || fail "it compiled"
    has err "wp_sdk_agent.gpu_id"
}

# No distribution that CI uses packages them, so this skips there too.
if [ ! -f "${folders[0]}/rocprofiler-sdk/device_counting_service.h" ]; then
    echo "AMD's headers are not in ${folders[0]}"
    exit 77
fi
run_tests "$@"

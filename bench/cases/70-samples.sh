# one and ten million PC samples
# shellcheck shell=bash

# made_up_samples HUNDRED_THOUSANDS FOLDER: synthetic samples of 20 kernels with 500 instructions each.
made_up_samples() {
    local copy
    mkdir "$2"
    awk -v trace="$2/kernel_trace.csv" 'BEGIN {
        print "Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp" >trace
        for (d = 1; d <= 10000; d++) printf "%d,synthetic_%d,%d,%d\n", d, d % 20, 1000 * d, 1000 * d + 900 >trace
        prefix = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_"
        for (i = 0; i < 100000; i++) {
            d = 1 + int(i / 10); at = int(500 * rand()); issued = at % 4 == 0
            printf "390705261%06d,18446744073709551615,%d,\"v_fma_f32 v%d, v1, v2, v3\",", i, d, at
            printf "\"/home/user/synthetic/src/kernel_%d.cpp:%d\",%d,%d,", d % 20, at / 4, d, issued
            printf "\"%sTYPE_VALU\",\"%sNOT_ISSUED_REASON_ALU_DEPENDENCY\",8\n", prefix, prefix
        }
    }' >"$2/rows"
    {
        printf '%s' Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id,
        echo Wave_Issued_Instruction,Instruction_Type,Stall_Reason,Wave_Count
        for ((copy = 0; copy < $1; copy++)); do cat "$2/rows"; done
    } >"$2/pc_sampling_stochastic.csv"
    rm "$2/rows"
}

input samples-1m made_up_samples 10
ours "hot spots, 1,000,000 PC samples" samples "$INPUT"
one_million=$OUR_TIME

input samples-10m made_up_samples 100
ours "hot spots, 10,000,000 PC samples" samples "$INPUT"
takes_at_most 12 "a tenth of them" "$one_million"
at_most - "wc -l" wc -l "$INPUT/pc_sampling_stochastic.csv"
memory_within 50

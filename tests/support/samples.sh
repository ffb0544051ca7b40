# shellcheck shell=bash
# Writes small files of PC samples, laid out as rocprofv3 lays them out. The samples are made up.

# Each line of standard input is COUNT|DISPATCH|OFFSET|INSTRUCTION|SOURCE|MASK|STATE, where the
# state is a stall reason, or + and an instruction type.
demo_samples() {
    cat <<'END'
6|1|4096|s_waitcnt vmcnt(0)|/build/src/a.cpp:7|18446744073709551615|WAITCNT
2|1|4100|v_add_f32 v0, v1, v2|/build/src/a.cpp:7|4294967295|+VALU
1|1|4104|s_barrier|/build/src/a.cpp:20|18446744073709551615|BARRIER_WAIT
3|3|4112|s_waitcnt vmcnt(0)|/build/src/a.cpp:7|18446744073709551615|WAITCNT
4|2|8192|s_load_dword s0, s[4:5], 0x0|/build/inc/b.h:2|1|+SCALAR
END
}

# sample_table [host_trap]: the CSV of the samples on standard input.
sample_table() {
    awk -F'|' -v trap="${1:-}" '
        BEGIN {
            printf "\"Sample_Timestamp\",\"Exec_Mask\",\"Dispatch_Id\",\"Instruction\",\"Instruction_Comment\",\"Correlation_Id\""
            print trap ? "" : ",\"Wave_Issued_Instruction\",\"Instruction_Type\",\"Stall_Reason\",\"Wave_Count\""
            prefix = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_"
        }
        {
            issued = sub(/^\+/, "", $7)
            rest = sprintf(",%d,\"%sTYPE_%s\",\"%sNOT_ISSUED_REASON_%s\",8", issued, prefix,
                           issued ? $7 : "NO_INST", prefix, issued ? "OTHER_WAIT" : $7)
            for (i = 0; i < $1; i++)
                printf "%d,%s,%d,\"%s\",\"%s\",%d%s\n", ++now, $6, $2, $4, $5, $2 + 100, trap ? "" : rest
        }'
}

# The kernel first(float*) runs as dispatches 1 and 3, on the GPUs 0 and 1; second() runs as
# dispatch 2, and takes the most time.
sample_trace() {
    cat <<'END'
"Kind","Agent_Id","Queue_Id","Dispatch_Id","Kernel_Name","Correlation_Id","Start_Timestamp","End_Timestamp"
"KERNEL_DISPATCH","GPU 0",1,2,"_Z6secondv.kd",102,2000,9000
"KERNEL_DISPATCH","GPU 0",1,1,"first(float*)",101,1000,2000
"KERNEL_DISPATCH","GPU 1",2,3,"first(float*)",103,9000,9500
END
}

# The JSON of the samples on standard input, with the same trace. The kernels start at the offsets
# 4096 and 8192; as in real files, kernel_code_entry_byte_offset is not that offset.
sample_json() {
    jq -Rnc '
        def launch($id; $kernel; $agent; $start; $stop): {start_timestamp: $start, end_timestamp: $stop,
            dispatch_info: {dispatch_id: $id, kernel_id: $kernel, agent_id: {handle: $agent}}};
        def symbol($id; $name; $offset; $entry): {kernel_id: $id, code_object_id: 2, kernel_name: $name,
            kernel_code_entry_byte_offset: $entry, kernel_address: {handle: (1000000 + $offset)}};
        "ROCPROFILER_PC_SAMPLING_INSTRUCTION_" as $prefix | [inputs | split("|")] as $rows |
        {"rocprofiler-sdk-tool": [{
            agents: [{id: {handle: 50}, type: 1}, {id: {handle: 51}, type: 2}, {id: {handle: 52}, type: 2}],
            strings: {pc_sample_instructions: $rows | map(.[3]), pc_sample_comments: $rows | map(.[4])},
            code_objects: [{code_object_id: 2, load_base: 1000000}],
            kernel_symbols: [symbol(8; "_Z6secondv.kd"; 8192; 4100), symbol(7; "_Z5firstPf.kd"; 4096; 68)],
            buffer_records: {
                kernel_dispatch: [launch(2; 8; 51; 2000; 9000), launch(1; 7; 51; 1000; 2000),
                                  launch(3; 7; 52; 9000; 9500)],
                pc_sample_host_trap: [],
                pc_sample_stochastic: [$rows | keys[] as $i | .[$i] | range(.[0] | tonumber) as $_ |
                    (.[6] | startswith("+")) as $issued |
                    {record: {pc: {code_object_id: 2, code_object_offset: (.[2] | tonumber)},
                              exec_mask: .[5], dispatch_id: (.[1] | tonumber),
                              wave_issued: (if $issued then 1 else 0 end), wave_cnt: 8,
                              inst_type: ($prefix + "TYPE_" + if $issued then .[6][1:] else "NO_INST" end),
                              snapshot: {stall_reason: ($prefix + "NOT_ISSUED_REASON_" +
                                                        if $issued then "OTHER_WAIT" else .[6] end)}},
                     inst_index: (if .[3] == "" then -1 else $i end)}]}}]}'
}

# jq cannot hold 64 bits, so masks stay text until the file is written.
bare_masks() {
    sed -E 's/"exec_mask":"([0-9]+)"/"exec_mask":\1/g'
}

# sampled_process PREFIX: all the files of one process.
sampled_process() {
    mkdir -p "$(dirname "$1x")"
    demo_samples | sample_table "" >"$1pc_sampling_stochastic.csv"
    demo_samples | sample_json | bare_masks >"$1results.json"
    sample_trace >"$1kernel_trace.csv"
}

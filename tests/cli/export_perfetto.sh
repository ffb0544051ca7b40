#!/usr/bin/env bash
# waveprof export --to perfetto.
# shellcheck source=tests/support/harness.sh
. "$(dirname "$0")/../support/harness.sh"
# shellcheck source=tests/support/workload.sh
. "$TESTS/support/workload.sh"

# shellcheck disable=SC2016
JQ_FILTERS+='
def slices($cat): . as $all | [.traceEvents[] | select(.cat == $cat) | . as $e | . + {track:
    [$all.traceEvents[] | select(.ph == "M" and .pid == $e.pid and (.tid // $e.tid) == $e.tid).args.name | strings]}];
def counter($name): [.traceEvents[] | select(.ph == "C" and .name == $name) | [.ts, .args[]]];'

# Timestamps that a double cannot hold: a stamp is these digits and five more.
T=133867422346

traced_process() {
    mkdir r
    cat >r/9_agent_info.csv <<'END'
Node_Id,Logical_Node_Id,Agent_Type,Name
0,0,CPU,cpu
1,1,GPU,gfx90a
2,2,GPU,gfx90a
END
    cat >r/9_kernel_trace.csv <<END
Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,Grid_Size_X,Grid_Size_Y,Grid_Size_Z
KERNEL_DISPATCH,Agent 1,1,1,"a<""x"">\\",1,${T}02001,${T}03002,64,2,1
KERNEL_DISPATCH,Agent 1,2,2,b,2,${T}02501,${T}04001,64,1,1
KERNEL_DISPATCH,Agent 1,1,3,c,3,${T}03001,${T}05001,64,1,1
KERNEL_DISPATCH,Agent 2,1,4,d,4,${T}06001,${T}07001,64,1,1
KERNEL_DISPATCH,Agent 2,1,5,e,5,${T}08001,${T}08001,64,1,1
END
    cat >r/9_memory_copy_trace.csv <<END
Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp
MEMORY_COPY,MEMORY_COPY_HOST_TO_DEVICE,Agent 0,Agent 2,7,${T}01501,${T}01751
END
    # The free of 0xa0 comes before its allocation in the file, and 0xa0 is used again on another GPU.
    cat >r/9_memory_allocation_trace.csv <<END
Kind,Operation,Agent_Id,Allocation_Size,Address,Correlation_Id,Start_Timestamp,End_Timestamp
MEMORY_ALLOCATION,MEMORY_ALLOCATION_FREE,,0,0x00a0,1,${T}09001,${T}09101
MEMORY_ALLOCATION,MEMORY_ALLOCATION_ALLOCATE,Agent 1,100,0x00a0,1,${T}00901,${T}01001
MEMORY_ALLOCATION,MEMORY_ALLOCATION_VMEM_ALLOCATE,Agent 1,20,0x00b0,1,${T}01901,${T}02001
MEMORY_ALLOCATION,MEMORY_ALLOCATION_ALLOCATE,Agent 2,7,0x00a0,1,${T}09901,${T}10001
MEMORY_ALLOCATION,MEMORY_ALLOCATION_FREE,,0,0x00c0,1,${T}10501,${T}10601
MEMORY_ALLOCATION,MEMORY_ALLOCATION_FREE,0,0,0x00a0,1,${T}11001,${T}11101
END
}

check_memory() {
    check 'counter("Allocated on GPU 0") == [[0, 100], [1, 120], [8, 20]]'
    check 'counter("Allocated on GPU 1") == [[9, 7], [10, 0]]'
    check 'slices("memory_copy") | map([.name, .ts, .dur, .args.from, .args.to, .track]) ==
        [["HOST_TO_DEVICE", 0.5, 0.25, "CPU 0", "GPU 1", ["Memory", "Copies HOST_TO_DEVICE"]]]'
    has err "1 call frees memory whose allocation was not traced"
}

test_kernels_have_a_track_for_each_gpu_and_queue() {
    traced_process
    wp export r --to perfetto
    check 'slices("kernel") | map([.name, .ts, .dur] + .track) == [
        ["a<\"x\">\\", 1, 1.001, "GPU 0", "Queue 1"], ["b", 1.5, 1.5, "GPU 0", "Queue 2"],
        ["c", 2, 2, "GPU 0", "Queue 1 (overlap 1)"], ["d", 5, 1, "GPU 1", "Queue 1"]]'
    check 'slices("kernel")[0].args | .dispatch == 1 and .grid_size == 128'
    has out "\"origin_ns\":${T}01001"
    has err "1 dispatch or copy has no usable timestamps"
}

test_frees_are_matched_by_address() {
    traced_process
    wp export r --to perfetto
    check_memory
    check 'slices("memory_copy")[0].args.bytes == null'
    sed -i 's/0x00b0/b0?/' r/9_memory_allocation_trace.csv
    exits 1 export r --to perfetto
    has err "9_memory_allocation_trace.csv:4: Address holds 'b0?'"
}

test_memory_in_json() {
    jq -n 'def at($a; $b): {start_timestamp: $a, end_timestamp: $b};
        def change($op; $agent; $size; $address; $time): at($time; $time) +
            {operation: $op, agent_id: {handle: $agent}, allocation_size: $size, address: $address};
        {"rocprofiler-sdk-tool": [{metadata: {pid: 9},
            agents: [{id: {handle: 50}, type: 1}, ({id: {handle: (51, 52)}, type: 2, name: "gfx90a"})],
            kernel_symbols: [{kernel_id: 1, kernel_name: "k", formatted_kernel_name: "k"}],
            buffer_records: {
                kernel_dispatch: [at(2000; 3000) + {dispatch_info: {dispatch_id: 1, kernel_id: 1, agent_id: {handle: 51}}}],
                memory_copy: [at(1500; 1750) + {operation: 2, src_agent_id: {handle: 50}, dst_agent_id: {handle: 52}, bytes: 1000}],
                memory_allocation: [change(3; 0; 0; "0xa0"; 9000), change(1; 51; 100; "0xa0"; 1000),
                    change(2; 51; 20; "0xb0"; 2000), change(1; 52; 7; "0xa0"; 10000),
                    change(4; 0; 0; "0xc0"; 10500), change(3; 0; 0; "0xa0"; 11000)]}}]}' >9_results.json
    wp export 9_results.json --to perfetto
    check_memory
    check 'slices("memory_copy")[0].args | .bytes == 1000 and .gb_per_second == 4'
}

test_metrics_are_arguments_and_counter_tracks() {
    workload w TCC_HIT_sum,TCC_MISS_sum synthetic=1 <<<$'0,A,3000,3,1\n1,B,2000,0,0\n2,A,1000,1,1'
    wp export w --to perfetto -b l2.hit_rate fabric.read_bytes
    check 'slices("kernel") | map(.args["l2.hit_rate"]) == [75, null, 50] and .[0].track[0] == "GPU 0 (synthetic)"'
    check 'counter("l2.hit_rate (%, last measured)") == [[0, 75], [7, 50]]'
    check 'counter("l2.hit_rate is missing") == [[0, 0], [4, 1], [7, 0]]'
    check '[.traceEvents[] | select(.ph == "C").name] | unique | length == 2'
    wp export w --to perfetto -b l2.hit_rate -k A
    check '[.traceEvents[] | select(.ph == "C").name] | unique == ["l2.hit_rate (%, last measured)"]'
}

# What viewers need of each phase; a thread belongs to one process, and its slices do not overlap.
test_events_follow_the_format() {
    traced_process
    "$BUILD/waveprof-synth" job --ranks 2 --dispatches 20 -b l2.hit_rate
    wp export r job --to perfetto --raw
    check '.traceEvents | all((.name | type) == "string" and (.pid | type) == "number" and
        if .ph == "X" then .ts >= 0 and .dur > 0 and (.tid | type) == "number"
        elif .ph == "C" then .ts >= 0 and (.args | length == 1 and all(type == "number"))
        else .ph == "M" and (.args | length == 1) end)'
    # shellcheck disable=SC2016
    check '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) | length > 4 and
        all(sort_by(.ts) | . as $s | all(range(1; length);
            $s[.].pid == $s[0].pid and $s[.].ts + 0.0005 > $s[. - 1].ts + $s[. - 1].dur))'
}

test_a_slice_has_the_times_of_one_pass() {
    sysinfo w
    pass_file w/pmc_perf_0.csv SQ_WAVES <<<$'0,A,1000,1\n1,B,1000,1'
    pass_file w/pmc_perf_1.csv SQ_INSTS_VALU <<<$'0,A,9000,1\n1,B,1000,1'
    wp export w --to perfetto
    check 'slices("kernel") | map([.dur, .args.mean_duration_ns, .track[1]]) ==
        [[1, 5000, "Queue 0"], [1, null, "Queue 0"]]'
}

test_several_runs_keep_apart() {
    abc_workload one
    abc_workload two
    wp export one two --to perfetto
    check '[slices("kernel")[].track[0]] | unique ==
        ["GPU 0, run one", "GPU 0, run two", "GPU 1, run one", "GPU 1, run two"]'
    workload untimed SQ_WAVES <<<'0,A,0,1'
    exits 1 export one untimed --to perfetto -o trace.json
    has err "there is no timeline"
    [ ! -e trace.json ]
}

run_tests "$@"

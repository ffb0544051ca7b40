# shellcheck shell=bash
# Writes small workloads for tests/cli. Their numbers are made up, and round enough to check by hand.
#
#     workload w SQ_WAVES,TCC_HIT_sum <<'END'
#     0,copy,1000,64,300
#     1,copy,3000,64,100
#     END

# sysinfo FOLDER [NAME=VALUE...]: the sysinfo.csv of one die of an MI250, with those facts changed.
sysinfo() {
    local folder=$1 fact names=() values=() IFS=,
    local -A changed=()
    shift
    for fact in "$@"; do changed[${fact%%=*}]=${fact#*=}; done
    for fact in workload_name=test command=./app version=3 hostname=host gpu_series=MI200 \
        gpu_model=MI250 gpu_arch=gfx90a compute_partition=NA memory_partition=NA gpu_l1=16 \
        gpu_l2=8192 cu_per_gpu=104 simd_per_cu=4 se_per_gpu=8 wave_size=64 workgroup_max_size=1024 \
        max_waves_per_cu=32 max_sclk=1700 max_mclk=1600 cur_sclk=1700 cur_mclk=1600 \
        total_l2_chan=32 lds_banks_per_cu=32 sqc_per_gpu=56 pipes_per_gpu=4 num_xcd=1 \
        num_hbm_channels=32; do
        [ -n "${changed[${fact%%=*}]+set}" ] || { names+=("${fact%%=*}") && values+=("${fact#*=}"); }
    done
    for fact in "$@"; do names+=("${fact%%=*}") && values+=("${fact#*=}"); done
    mkdir -p "$folder"
    printf '%s\n%s\n' "${names[*]}" "${values[*]}" >"$folder/sysinfo.csv"
}

# pass_file FILE COUNTERS: a wide file of counters. COUNTERS is a list of columns with commas, and
# each line of standard input is ID,KERNEL,DURATION_NS,VALUE... A kernel's name may be quoted as in
# CSV, on one line. Among the columns, GPU_ID, Grid_Size and the like replace their defaults.
pass_file() {
    mkdir -p "$(dirname "$1")"
    awk -F, -v counters="$2" '
        BEGIN {
            count = split(counters, names, ",")
            for (i = 1; i <= count; i++) given[names[i]]
            usual = split("GPU_ID=0 Grid_Size=4096 Workgroup_Size=256 LDS_Per_Workgroup=0 " \
                          "Scratch_Per_Workitem=0 Arch_VGPR=8 Accum_VGPR=0 SGPR=16", pairs, " ")
            for (i = 1; i <= usual; i++) {
                split(pairs[i], pair, "=")
                if (!(pair[1] in given)) { heads = heads "," pair[1]; defaults = defaults "," pair[2] }
            }
            print "Dispatch_ID,Kernel_Name" heads ",Start_Timestamp,End_Timestamp" (count ? "," counters : "")
            now = 1000000
        }
        {
            line = $1
            for (i = 2; i < NF - count; i++) line = line "," $i
            line = line defaults sprintf(",%.0f,%.0f", now, now + $(NF - count))
            for (i = NF - count + 1; i <= NF; i++) line = line "," $i
            print line
            now += 1000 + ($(NF - count) > 0 ? $(NF - count) : 0)
        }' >"$1"
}

# workload FOLDER COUNTERS [NAME=VALUE...]: both of the above.
workload() {
    sysinfo "$1" "${@:3}"
    pass_file "$1/pmc_perf.csv" "$2"
}

# abc_workload FOLDER: kernels A, B and C on GPUs 0, 1 and 0, with ids 0 to 2. They last 3, 2 and
# 1 us, launch 10, 20 and 40 waves, and hit in the L2 75%, 50% and 10% of the time.
abc_workload() {
    workload "$1" GPU_ID,SQ_WAVES,GRBM_GUI_ACTIVE,SQ_INSTS_VALU,TCC_HIT_sum,TCC_MISS_sum <<'END'
0,A,3000,0,10,3000,240,300,100
1,B,2000,1,20,2000,480,100,100
2,C,1000,0,40,1000,960,40,360
END
}

# shellcheck shell=bash
# Small sets of passes for the tests of input, and ways to damage them. Source it after workload.sh.

# kernel_rows NAMES: turns lines of DURATION,VALUE... into those of pass_file, with ids from 0.
kernel_rows() {
    local IFS=, line id=0 kernels
    read -ra kernels <<<"$1"
    while IFS= read -r line; do
        echo "$id,${kernels[id]},$line"
        id=$((id + 1))
    done
}

# passes FOLDER [NAMES]: three passes of three dispatches, of the kernels K,K,K or those named. The
# dispatches last 3000, 2000 and 1000 ns on average. Each counter is 1, 2 and 4 times its first value:
#
#     pmc_perf_0      TCC_HIT_sum 100
#     pmc_perf_1      TCC_MISS_sum 10, SQ_WAVES 64
#     SQ_LEVEL_WAVES  SQ_ACCUM_PREV_HIRES 7000, and GRBM_GUI_ACTIVE, which is always 1000
passes() {
    local launched=${2:-K,K,K}
    sysinfo "$1"
    printf '%s\n' 2900,100 1900,200 900,400 | kernel_rows "$launched" |
        pass_file "$1/pmc_perf_0.csv" TCC_HIT_sum
    printf '%s\n' 3100,10,64 2100,20,128 1100,40,256 | kernel_rows "$launched" |
        pass_file "$1/pmc_perf_1.csv" TCC_MISS_sum,SQ_WAVES
    level_pass "$1" "$launched"
}

level_pass() {
    printf '%s\n' 3000,7000,1000 2000,14000,1000 1000,28000,1000 | kernel_rows "$2" |
        pass_file "$1/SQ_LEVEL_WAVES.csv" SQ_ACCUM_PREV_HIRES,GRBM_GUI_ACTIVE
}

# joined FOLDER [NAMES]: the same run as a recorded pmc_perf.csv with its level file.
joined() {
    local launched=${2:-K,K,K}
    printf '%s\n' 3000,100,10,110,64,1000 2000,200,20,220,128,1000 1000,400,40,440,256,1000 |
        kernel_rows "$launched" |
        workload "$1" TCC_HIT_sum,TCC_MISS_sum,TCC_REQ_sum,SQ_WAVES,GRBM_GUI_ACTIVE
    level_pass "$1" "$launched"
}

# edit FILE PROGRAM: runs awk over the rows. `row` counts from 0, and $c["NAME"] is that column.
edit() {
    awk -F, -v OFS=, -v CONVFMT=%.0f -v OFMT=%.0f \
        "NR == 1 { for (i = 1; i <= NF; i++) c[\$i] = i; print; next } { row = NR - 2 } $2 1" \
        "$1" >edited
    mv edited "$1"
}

# set_cells FILE COLUMN VALUE...: one for each row, or a dot to leave it. A new column comes first.
set_cells() {
    head -n 1 "$1" | tr , '\n' | grep -qxF -- "$2" || sed -i "1s/^/$2,/; 2,\$s/^/,/" "$1"
    edit "$1" "{ split(\"$(IFS=, && echo "${*:3}")\", v); if (v[row + 1] != \".\") \$c[\"$2\"] = v[row + 1] }"
}

drop_column() {
    local number
    number=$(head -n 1 "$1" | tr , '\n' | grep -nxF -- "$2")
    cut -d, --complement -f "${number%%:*}" "$1" >edited
    mv edited "$1"
}

drop_row() {
    sed -i "$(($2 + 2))d" "$1"
}

# reorder FILE ROW...
reorder() {
    local row
    for row in -1 "${@:2}"; do sed -n "$((row + 2))p" "$1"; done >edited
    mv edited "$1"
}

renumber() {
    edit "$1" "{ \$c[\"Dispatch_ID\"] = row }"
}

# cells FILE COLUMN: its values, with blanks between them and a dash for none.
cells() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
        { printf "%s%s", (NR > 2 ? " " : ""), ($at == "" ? "-" : $at) }' "$1"
}

# v3_pass FILE PID [START_NS]: rocprofv3's table of counters, from lines of
# ID,AGENT,KERNEL,DURATION_NS,COUNTER,VALUE.
v3_pass() {
    mkdir -p "$(dirname "$1")"
    awk -F, -v pid="$2" -v start="${3:-1000000}" 'BEGIN {
            print "\"Correlation_Id\",\"Dispatch_Id\",\"Agent_Id\",\"Queue_Id\",\"Process_Id\"," \
                  "\"Grid_Size\",\"Kernel_Name\",\"Workgroup_Size\",\"LDS_Block_Size\",\"Scratch_Size\"," \
                  "\"VGPR_Count\",\"Accum_VGPR_Count\",\"SGPR_Count\",\"Counter_Name\"," \
                  "\"Counter_Value\",\"Start_Timestamp\",\"End_Timestamp\"" }
        { printf "%d,%d,\"Agent %d\",1,%d,4096,\"%s\",256,0,0,8,0,16,\"%s\",%f,%.0f,%.0f\n",
                 $1, $1, $2, pid, $3, $5, $6, start + $1 * 10000, start + $1 * 10000 + $4 }' >"$1"
}

# agent_file FILE [GPU...]: a CPU and then GPUs, each NAME,PRODUCT,CHIP,CUS; two MI210 by default.
agent_file() {
    local file=$1 gpu node=0
    shift
    [ $# -gt 0 ] || set -- gfx90a,MI210,29711,104 gfx90a,MI210,29711,104
    mkdir -p "$(dirname "$file")"
    {
        echo Node_Id,Logical_Node_Id,Agent_Type,Num_Shader_Banks,Max_Engine_Clk_Fcompute,Name,Product_Name,Device_Id,Cu_Count
        echo 0,0,CPU,0,0,EPYC,EPYC,0,64
        for gpu in "$@"; do node=$((node + 1)) && echo "$node,$node,GPU,8,1700,$gpu"; done
    } >"$file"
}

# look INPUT [OPTION...]: kernel times, raw counters and the speed-of-light panel, as JSON in `out`.
look() {
    wp analyze "$@" --raw --format json -b 2
}

# Further filters for `check`, on the first run.
# shellcheck disable=SC2016
JQ_FILTERS+='
def run: .runs[0];
def total($counter): run.counters[$counter].sum;
def recorded($counter): run.counters[$counter] | [.sum, .dispatches];
def avg($m): metric($m).values.avg;
def occupancy: metric("2.1.15");
def bandwidth: metric("2.1.21");
def kernel_time($name): first(run.kernels[] | select(.name == $name)).mean_ns;
def has_code($code): any(.notices[]; .code == $code);
def says($code; $text): any(.notices[]; .code == $code and (.message | contains($text)));'

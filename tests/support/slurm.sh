# shellcheck shell=bash
# A real Slurm of one node for the tests of a script, which ends with
#
#     need_slurm "$@"
#     run_tests "$@"
#
# The script is started again in a network namespace of its own, where loopback is all there is, so
# no daemon can be reached from outside and no port is taken. srun, sbatch and the rest then work as
# on a cluster. The node is "localhost" and claims 8 CPUs. The daemons end with the script.

# need_private_network "$@": the namespace alone, as for mpirun, which listens on every address.
need_private_network() {
    need_program ip
    if [ -z "${WAVEPROF_PRIVATE_NETWORK:-}" ]; then
        unshare --net --uts true 2>/dev/null || skip "making a network namespace needs root"
        WAVEPROF_PRIVATE_NETWORK=1 exec unshare --net --uts bash "$0" "$@"
    fi
    hostname localhost
    ip link set lo up
    # With no address but 127.0.0.1, getaddrinfo takes the machine to have no IPv4 at all.
    ip address replace 127.0.0.2/8 dev lo
}

slurm_configuration() {
    cat <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$1/munge.socket
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=test Nodes=localhost Default=YES
END
}

# slurm_await WHAT COMMAND...: for at most a minute, until the command succeeds.
slurm_await() {
    local deadline=$((SECONDS + 60))
    until "${@:2}" 2>/dev/null; do
        [ "$SECONDS" -lt "$deadline" ] || fail "Slurm: $1: $(tail -n 5 "$CLUSTER"/*.log)"
        sleep 0.1
    done
}

slurm_node_is() {
    [ "$(sinfo --noheader --format=%t)" = "$1" ]
}

slurm_queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [ -z "$jobs" ]
}

# Until every job has ended. It notices sooner than sbatch --wait.
slurm_await_jobs() {
    slurm_await "the jobs did not end" slurm_queue_is_empty
}

slurm_daemon() {
    "$@" >"$CLUSTER/$1.log" 2>&1 </dev/null &
    DAEMONS+=($!)
}

slurm_stop() {
    if slurm_node_is mix || slurm_node_is alloc; then
        scancel --partition=test && (slurm_await_jobs)
    fi 2>/dev/null
    kill -KILL "${DAEMONS[@]}" 2>/dev/null
    wait "${DAEMONS[@]}" 2>/dev/null
    rm -rf "$CLUSTER"
}

need_slurm() {
    local program
    PATH=$PATH:/usr/sbin
    for program in munged slurmctld slurmd srun; do need_program "$program"; done
    need_private_network "$@"
    unset "${!SLURM_@}" "${!SBATCH_@}"
    CLUSTER=$(mktemp -d) DAEMONS=()
    trap slurm_stop EXIT
    chmod 755 "$CLUSTER"
    export SLURM_CONF=$CLUSTER/slurm.conf
    slurm_configuration "$CLUSTER" >"$SLURM_CONF"
    (umask 077 && head -c 128 /dev/urandom >"$CLUSTER/munge.key")
    slurm_daemon munged --foreground --key-file="$CLUSTER/munge.key" \
        --socket="$CLUSTER/munge.socket" --pid-file="$CLUSTER/munge.pid" \
        --seed-file="$CLUSTER/munge.seed"
    slurm_await "munged did not start" test -S "$CLUSTER/munge.socket"
    slurm_daemon slurmctld -D
    slurm_daemon slurmd -D
    slurm_await "the node did not come up" slurm_node_is idle
}

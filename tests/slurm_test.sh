#!/bin/bash
# The Slurm recipe on a real one-node cluster, which has its own key, sockets and ports on 127.0.0.1.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

PATH=$PATH:/usr/sbin
for tool in munged slurmctld slurmd sbatch ss; do
  command -v "$tool" >/dev/null || skip "$tool is not installed"
done
# The daemons listen on the address of the host's name, so where that is another, the test takes a name of its own.
if [[ $(getent ahostsv4 "$(uname -n)" | awk 'NR == 1 { print $1 }') != 127.0.0.1 ]]; then
  [[ $(uname -n) != localhost ]] || skip "localhost is not 127.0.0.1"
  unshare --uts true || skip "the host's name is not 127.0.0.1, and only root can give the test another"
  unshare --uts bash -c 'hostname localhost && exec "$@"' - "$root/tests/slurm_test.sh" "$build" || exit
  exit
fi

cluster=$scratch/cluster
daemons=()
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export SLURM_CONF=$cluster/slurm.conf SLIPCHECK=$build/slipcheck

# Below the range from which the kernel hands out ports.
free_port() {
  local port=$(($1 + RANDOM % 5000))
  while [[ -n $(ss -Htan "sport = :$port") ]]; do ((++port)); done
  echo "$port"
}

wait_until() {
  local deadline=$((SECONDS + 240))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for $*"
    sleep 0.2
  done
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { local jobs && jobs=$(squeue --noheader) && [[ -z $jobs ]]; }

start_daemon() {
  "$@" &>"$cluster/$1.log" &
  daemons+=($!)
}

start_cluster() {
  mkdir -p "$cluster"/{state,spool}
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port 20000)
SlurmdPort=$(free_port 26000)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
MessageTimeout=60
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
END
  mungekey --create --keyfile="$cluster/munge.key"
  start_daemon munged --foreground --force --origin=127.0.0.1 --key-file="$cluster/munge.key" \
    --socket="$cluster/munge.socket" --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed"
  wait_until test -S "$cluster/munge.socket"
  start_daemon slurmctld -D
  start_daemon slurmd -D -N node
  wait_until node_is_idle
}

stop_cluster() {
  local status=$? index
  ((status == 0)) || tail -n 15 "$cluster"/*.log ./*/*.log >&2 || true
  ((${#daemons[@]} < 3)) || timeout 20 scancel --partition=all || true
  for ((index = ${#daemons[@]} - 1; index >= 0; index--)); do
    kill "${daemons[index]}" || true
    wait "${daemons[index]}" || true
  done
  rm -rf "$scratch"
}

# run_campaign STATUS SHARDS FOLDER ARGUMENT...: the merge job must exit with STATUS.
run_campaign() {
  local merge
  merge=$("$root/examples/campaign/slurm.sh" "${@:2}")
  wait_until queue_is_empty
  expect 0 scontrol show job "$merge"
  printed "ExitCode=$1:0"
}

trap stop_cluster EXIT
start_cluster

work=(fuzz --engine float:lever_arm=midpoint --law rolling-end-state --law isotropy --trials 150 --seed 5)
run_campaign 1 3 "100% sharded" "${work[@]}"
expect 1 "$SLIPCHECK" "${work[@]}" --out whole
[[ $(jq '.results | length' whole/results.json) == 2 ]] || fail "the whole run lacks a law"
verdicts='.results[] | [.name, .verdict, .trials, .worst, .counterexample]'
expect 0 diff <(jq "$verdicts" whole/results.json) <(jq "$verdicts" "100% sharded/report/results.json")

# A shard that cannot write its folder is missed by name.
mkdir lossy && touch lossy/shard-1
run_campaign 2 2 lossy check --law isotropy --trials 20
expect 0 grep 'missing shard 1/2' lossy/report.log

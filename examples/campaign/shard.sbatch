#!/bin/bash
# One task of the array that slurm.sh submits. A minute before its time is up it gets SIGTERM, on which
# slipcheck writes what it has.
#SBATCH --job-name=slipcheck
#SBATCH --time=4:00:00
#SBATCH --cpus-per-task=1
#SBATCH --signal=B:TERM@60
#SBATCH --requeue

shards=$1
folder=$2
exec "$SLIPCHECK" "${@:3}" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "$SLURM_CPUS_PER_TASK" \
  --out "$folder/shard-$SLURM_ARRAY_TASK_ID"

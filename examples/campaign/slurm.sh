#!/bin/bash
# Submits a campaign as a Slurm job array, and a job that merges its shards into FOLDER/report.
# Prints the merge job's id. Submitting the same again resumes the shards that were stopped.
#
#   slurm.sh SHARDS FOLDER fuzz|check [OPTION...]
#
# FOLDER must be on a file system that the nodes share. SLIPCHECK names the program if it is not on PATH.
# Slurm's own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT, override the job files.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: ${0##*/} SHARDS FOLDER fuzz|check [OPTION...]" >&2
  exit 2
fi
shards=$1
folder=$(realpath -m "$2")
here=$(dirname "$(realpath "$0")")
logs=${folder//%/%%} # Slurm gives % a meaning in the names of logs
export SLIPCHECK=${SLIPCHECK:-slipcheck}

mkdir -p "$folder"
array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.log" \
  "$here/shard.sbatch" "$shards" "$folder" "${@:3}")
# afterany, since a shard that finds a violation exits 1.
sbatch --parsable --dependency="afterany:${array%;*}" --output="$logs/report.log" "$here/merge.sbatch" "$folder"

#!/bin/bash
# Merges the shards that slurm.sh submitted, and names any that is missing. Its exit status is the campaign's.
#SBATCH --job-name=slipcheck-report
#SBATCH --time=30

folder=$1
exec "$SLIPCHECK" report "$folder"/shard-*/ --out "$folder/report"

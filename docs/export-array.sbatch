#!/bin/bash
#SBATCH --job-name=metamarch
#SBATCH --array=0-7
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
#SBATCH --output=metamarch-%A-%a.log
#
# Spreads `metamarch export` over an array job, whose task numbers must be consecutive:
#   sbatch --array=0-31 export-array.sbatch 'run/frame_####.vtk' -o 'meshes/frame_####.ply'
set -euo pipefail

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))
exec "${METAMARCH:-metamarch}" export --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --resume \
  --threads "${SLURM_CPUS_PER_TASK:-0}" "$@"

#!/bin/sh
# Usage: slurm.sh SHARDS OUT COMMAND...
# Runs `pairbound COMMAND...` as a Slurm job array, and merges the shards into the folder OUT, which
# the nodes must share. Choose a partition or a time limit with SBATCH_PARTITION or SBATCH_TIMELIMIT.
set -eu

shards=$1
out=$2
shift 2
mkdir -p "$out"
cat >"$out/task.sh" <<'END'
#!/bin/sh
out=$1
shift
exec pairbound "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --resume --out "$out/shard-$SLURM_ARRAY_TASK_ID"
END
# A shard whose claim fails has status 1. The merge reports that, and refuses a missing shard.
sbatch --wait --array="1-$shards" --output="$out/shard-%a.log" "$out/task.sh" "$out" "$@" || true
pairbound merge "$out"/shard-*/result.json --out "$out"

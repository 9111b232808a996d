#!/bin/sh
# Usage: slurm.sh SHARDS OUT COMMAND...
# Runs `pairbound COMMAND...` as a Slurm job array, and merges the shards into the folder OUT, which
# the nodes must share. Choose a partition or a time limit with SBATCH_PARTITION or SBATCH_TIMELIMIT.
set -eu

shards=$1
out=$2
shift 2
mkdir -p "$out"
# Only results of this command may be merged.
for k in $(seq "$shards"); do rm -f "$out/shard-$k/result.json" "$out/shard-$k.log"; done
# A shard whose claim fails has status 1, which the merge reports. Any other failure ends the recipe.
cat >"$out/task.sh" <<'END'
#!/bin/sh
out=$1
shift
pairbound "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --resume --out "$out/shard-$SLURM_ARRAY_TASK_ID" || [ $? = 1 ]
END
sbatch --wait --array="1-$shards" --output="$out/shard-%a.log" "$out/task.sh" "$out" "$@" || {
    for k in $(seq "$shards"); do
        [ -e "$out/shard-$k/result.json" ] || tail -v -n 3 "$out/shard-$k.log" >&2 || true
    done
    echo "A shard did not finish, so nothing was merged." >&2
    exit 2
}
set --
for k in $(seq "$shards"); do set -- "$@" "$out/shard-$k/result.json"; done
pairbound merge --out "$out" -- "$@"

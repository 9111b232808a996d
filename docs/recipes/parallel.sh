#!/bin/sh
# Usage: parallel.sh SHARDS OUT COMMAND...
# Runs `pairbound COMMAND...` as shards under GNU parallel, and merges them into the folder OUT.
# Run it again after an interruption, and each shard goes on from its finished work.
set -eu

shards=$1
out=$2
shift 2
# Only results of this command may be merged.
for k in $(seq "$shards"); do rm -f "$out/shard-$k/result.json"; done
# A shard whose claim fails has status 1, which the merge reports. Any other failure ends the recipe.
# shellcheck disable=SC2016
seq "$shards" | parallel --quote sh -c '"$@" || [ $? = 1 ]' shard \
    pairbound "$@" --shard "{}/$shards" --threads 1 --resume --out "$out/shard-{}" >/dev/null || {
    echo "A shard did not finish, so nothing was merged." >&2
    exit 2
}
set --
for k in $(seq "$shards"); do set -- "$@" "$out/shard-$k/result.json"; done
pairbound merge --out "$out" -- "$@"

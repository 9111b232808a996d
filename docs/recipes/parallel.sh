#!/bin/sh
# Usage: parallel.sh SHARDS OUT COMMAND...
# Runs `pairbound COMMAND...` as shards under GNU parallel, and merges them into the folder OUT.
# Run it again after an interruption, and each shard goes on from its finished work.
set -eu

shards=$1
out=$2
shift 2
# A shard whose claim fails has status 1. The merge reports that, and refuses a missing shard.
seq "$shards" | parallel --quote \
    pairbound "$@" --shard "{}/$shards" --threads 1 --resume --out "$out/shard-{}" >/dev/null || true
pairbound merge "$out"/shard-*/result.json --out "$out"

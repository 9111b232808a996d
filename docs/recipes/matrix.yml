# A GitHub Actions workflow that runs `verify --effort thorough` as four shards, and merges them.
# Shards merge only if one build made them, so every job runs on the same system.
name: thorough
on: workflow_dispatch

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: make verify ARGS='--effort thorough --shard ${{ matrix.shard }}/4'
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: pairbound-out/result.json

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: make && build/pairbound merge shard-*/result.json
      - run: cat pairbound-out/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: pairbound-out

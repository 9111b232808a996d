name: CI
on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
      - run: cat pairbound-out/summary.md >> "$GITHUB_STEP_SUMMARY" || true
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports
          path: |
            pairbound-out
            build/coverage/html
            build/tests.xml

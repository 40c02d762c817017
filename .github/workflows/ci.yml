name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/run
      - name: Try the action
        id: gate
        uses: ./
        with:
          file: fixtures/faults/review-payload.jsonl
          flags: --assert-output '.blockers | length == 0'
      - run: test "$VERDICT" = pass
        env:
          VERDICT: ${{ steps.gate.outputs.verdict }}

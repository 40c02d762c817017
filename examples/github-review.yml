# Copy this to .github/workflows/, and review.schema.json to the root of the repository.
name: Review

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the merge, and the branch that it goes into
          persist-credentials: false
      - run: npm install -g @anthropic-ai/claude-code
      - id: review
        uses: streamq/streamq@main
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          run: git diff HEAD^ | claude -p "Review this change" --json-schema "$(cat review.schema.json)"
          flags: --log run.jsonl --retry 2 --idle-timeout 5m --max-cost 2 --assert-output '.blockers | length == 0'
      - if: always()
        run: streamq report run.jsonl > report.html
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.html

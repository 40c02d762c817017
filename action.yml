name: streamq
description: Run a coding agent, show a readable log, and fail the job if the run failed or did nothing.

inputs:
  run:
    description: >-
      A bash script that starts the agent and leaves its stdout alone, such as git diff | claude -p "Review this".
      Without it and without file, streamq is only installed.
  file:
    description: A saved log to judge, in place of run.
  flags:
    description: Flags for streamq, in bash syntax, such as --max-cost 2.

outputs:
  verdict:
    description: pass, fail or unknown.
    value: ${{ steps.gate.outputs.verdict }}
  retryable:
    description: true if the run failed only for a reason that passes with time.
    value: ${{ steps.gate.outputs.retryable }}
  retry_at:
    description: When the agent's limit resets (RFC 3339), or empty.
    value: ${{ steps.gate.outputs.retry_at }}
  cost_usd:
    description: The cost, reported or estimated, or empty if it is unknown.
    value: ${{ steps.gate.outputs.cost_usd }}
  session_id:
    description: The id to resume the session with.
    value: ${{ steps.gate.outputs.session_id }}
  payload:
    description: The structured output as one line of JSON, or empty.
    value: ${{ steps.gate.outputs.payload }}

runs:
  using: composite
  steps:
    # From 1.21 on, any Go fetches the version that go.mod names. The job's own is left in place.
    - name: Look for Go
      id: go
      shell: bash
      run: |
        if [ -z "$(go env GOTOOLCHAIN 2>/dev/null)" ]; then
          echo missing=true >> "$GITHUB_OUTPUT"
        fi

    - name: Install Go
      if: steps.go.outputs.missing == 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build streamq
      shell: bash
      env:
        GOTOOLCHAIN: auto
        GOWORK: "off"
        CGO_ENABLED: "0"
      run: |
        go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/streamq/" ./cmd/streamq
        echo "$RUNNER_TEMP/streamq" >> "$GITHUB_PATH"

    - name: Judge the run
      id: gate
      if: inputs.run != '' || inputs.file != ''
      shell: bash
      env:
        STREAMQ_RUN: ${{ inputs.run }}
        STREAMQ_FILE: ${{ inputs.file }}
        STREAMQ_FLAGS: ${{ inputs.flags }}
      run: |
        if [ -n "$STREAMQ_RUN" ] && [ -n "$STREAMQ_FILE" ]; then
          echo "streamq: give the action run or file, not both" >&2
          exit 2
        fi
        eval "flags=($STREAMQ_FLAGS
        )"
        if [ -n "$STREAMQ_RUN" ]; then
          exec streamq run "${flags[@]}" -- "$BASH" -eo pipefail -c "$STREAMQ_RUN"
        fi
        exec streamq gate "${flags[@]}" -- "$STREAMQ_FILE"

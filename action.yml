name: streamq
description: Run a coding agent, show a readable log, and fail the job if the run failed or did nothing.

inputs:
  run:
    description: The agent's command line, in bash syntax. Without it and without file, streamq is only installed.
  file:
    description: A saved log to judge, in place of run.
  flags:
    description: Flags for streamq, in bash syntax, such as --max-cost 2.

outputs:
  verdict:
    description: pass, fail or unknown.
    value: ${{ steps.gate.outputs.verdict }}
  retryable:
    description: true if the run failed only for a reason worth retrying.
    value: ${{ steps.gate.outputs.retryable }}
  cost_usd:
    description: The cost that the agent reported, or empty.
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
    # The Go that runners come with fetches the version that go.mod names.
    - name: Build streamq
      shell: bash
      env:
        GOTOOLCHAIN: auto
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
        eval "flags=($STREAMQ_FLAGS)"
        if [ -n "$STREAMQ_RUN" ]; then
          eval "agent=($STREAMQ_RUN)"
          exec streamq run "${flags[@]}" -- "${agent[@]}"
        fi
        exec streamq gate "${flags[@]}" -- "$STREAMQ_FILE"

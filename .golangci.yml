version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 35
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data moves one way: ndjson → events → agents → runs → filters → render → cmd.
    depguard:
      rules:
        library:
          files: ["**/pkg/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/internal
            - pkg: github.com/streamq/streamq/cmd
        ndjson:
          files: ["**/pkg/ndjson/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq
        events:
          files: ["**/pkg/events/**", "!$test"]
          allow:
            - $gostd
            - github.com/streamq/streamq/pkg/ndjson
        # One agent's package knows no other's, and only the list knows them all.
        dialects:
          files: ["**/pkg/agents/*/**", "!$test"]
          allow:
            - $gostd
            - github.com/aymanbagabas/go-udiff
            - github.com/streamq/streamq/pkg/ndjson
            - github.com/streamq/streamq/pkg/events
            - github.com/streamq/streamq/pkg/agents/internal
        no-agent-by-name:
          files: ["$all", "!**/pkg/agents/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/agents/
        agents:
          files: ["**/pkg/agents/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/runs
            - pkg: github.com/streamq/streamq/pkg/filters
            - pkg: github.com/streamq/streamq/pkg/render
        runs:
          files: ["**/pkg/runs/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/filters
            - pkg: github.com/streamq/streamq/pkg/render
        filters:
          files: ["**/pkg/filters/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/render
            - pkg: github.com/fatih/color
        render-contract:
          files: ["**/pkg/render/*.go", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/render/
        # Views get all that they know through the contract.
        views:
          files: ["**/pkg/render/**", "!$test"]
          deny:
            - pkg: os
            - pkg: github.com/streamq/streamq/pkg/agents
            - pkg: github.com/streamq/streamq/pkg/ndjson
        safe:
          files: ["**/pkg/render/safe/**", "!$test"]
          allow:
            - $gostd
            - github.com/streamq/streamq/pkg/events
            - github.com/streamq/streamq/pkg/render/internal/cells
        term:
          files: ["**/pkg/render/term/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/render/data
            - pkg: github.com/streamq/streamq/pkg/render/ci
            - pkg: github.com/streamq/streamq/pkg/render/report
        data-and-report:
          files: ["**/pkg/render/data/**", "**/pkg/render/report/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/render/term
            - pkg: github.com/streamq/streamq/pkg/render/ci
            - pkg: github.com/streamq/streamq/pkg/render/data
            - pkg: github.com/streamq/streamq/pkg/render/report
            - pkg: github.com/fatih/color
        # A job summary has the terminal's tree of agents, as plain text.
        ci:
          files: ["**/pkg/render/ci/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/render/data
            - pkg: github.com/streamq/streamq/pkg/render/report
        jq:
          files: ["**/pkg/filters/jq/**", "!$test"]
          deny:
            - pkg: github.com/streamq/streamq/pkg/events
            - pkg: github.com/streamq/streamq/pkg/runs
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/streamq/streamq]

run:
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

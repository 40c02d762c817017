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
    # Data moves one way: ndjson → events → runs → filters → render → cmd.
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

version: 2

before:
  hooks:
    - sh -c 'mkdir -p .release && go run ./cmd/streamq man > .release/streamq.1'
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/streamq completion $shell > .release/streamq.$shell; done'

builds:
  - main: ./cmd/streamq
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: .release/streamq.1, dst: man, strip_parent: true }
      - { src: .release/streamq.*sh, dst: completions, strip_parent: true }

changelog:
  disable: true

# Build ./streamq.
build:
    CGO_ENABLED=0 go build -o streamq ./cmd/streamq

# Run the tests.
test:
    go test ./...

# Rewrite the golden files. Read the diff before you commit it.
goldens:
    go test ./cmd/streamq -update

# Take the expected outputs of the jq cases from jq 1.8, and compare generated filters with it.
jq-cases programs="5000":
    go test ./pkg/filters/jq -run 'Conformance|AgreeWithJq' -update -programs {{programs}}

# Run go vet and golangci-lint.
lint:
    go vet ./...
    .ci/lint

# Time streamq beside the jq programs that are installed. See -help for the flags.
bench *flags: build
    go run ./internal/bench {{flags}}

# Time the library, with allocation counts.
bench-library:
    go test -run '^$' -bench . -benchmem ./pkg/...

# Take the profile that guides the compiler again, after a change to code that most time goes to.
pgo:
    #!/usr/bin/env bash
    set -euo pipefail
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    go test -pgo off -c -trimpath -o "$work/streamq.test" ./cmd/streamq
    (cd cmd/streamq && "$work/streamq.test" -test.run '^$' -test.bench . -test.cpuprofile "$work/cpu")
    # Naming the program puts that name in the profile, in place of its path.
    (cd "$work" && go tool pprof -proto streamq.test cpu) > cmd/streamq/default.pgo

# Run each fuzz target for a while.
fuzz time="2m":
    #!/usr/bin/env bash
    set -euo pipefail
    for package in $(go list ./...); do
        for target in $(go test -list '^Fuzz' "$package" | grep '^Fuzz' || true); do
            go test -run '^$' -fuzz "^$target\$" -fuzztime {{time}} -fuzzminimizetime 10x "$package"
        done
    done

# Redraw the picture in the README: streamq's real output, on the starts of two recordings.
picture: build
    { sed '/"name":"Write"/,$d' fixtures/claude/coding.jsonl; \
      sed '1d; /"file_path":"[^"]*cart.py"/q' fixtures/claude/subagent-nested-forward.jsonl; } \
      | ./streamq -c 'del(.session_id)' | go run ./internal/picture ./streamq > docs/watch.svg

# Rebuild the built-in table of prices from the newest @pydantic/genai-prices. It needs npm.
prices:
    #!/usr/bin/env bash
    set -euo pipefail
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    (cd "$work" && tar -xzf "$(npm pack --silent @pydantic/genai-prices)")
    node -e '
        const { findProvider } = require(process.argv[1] + "/dist/index.cjs")
        const { version } = require(process.argv[1] + "/package.json")
        const providers = ["anthropic", "openai", "google", "openrouter"].map(providerId => findProvider({ providerId }))
        console.log(JSON.stringify({ version, providers }))
    ' "$work/package" | go run ./internal/pricelist > "$work/builtin.json"
    mv "$work/builtin.json" pkg/prices/

# Build the release archives in dist/, without publishing them.
snapshot:
    goreleaser release --snapshot --clean

# Take the picture of the report. It needs Chromium.
report-picture: build
    #!/usr/bin/env bash
    set -euo pipefail
    dir=$(mktemp -d)
    TZ=UTC ./streamq report fixtures/claude/coding.jsonl > "$dir/report.html"
    chromium --headless --hide-scrollbars --window-size=1200,1200 --screenshot=docs/report.png "$dir/report.html"
    rm -r "$dir"

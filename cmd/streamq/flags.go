package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/filters"
)

// files is the input of every command but run.
type files struct {
	Files  []string `arg:"" optional:"" name:"file" help:"Logs, or folders of them, plain or compressed. The default is standard input."`
	Saved  bool     `group:"input" help:"Read the sessions that the agents have saved in your home folder."`
	Follow bool     `group:"input" short:"f" help:"Keep reading the files as they grow, and those that appear in a folder, until Ctrl-C."`
}

// commonFlags are those of every command that reads a run.
type commonFlags struct {
	Selected    selection     `group:"input" name:"run" placeholder:"SELECTION" help:"Keep only these runs: 17, 3-5, last, failed, or the start of a session id."`
	Tee         string        `group:"input" placeholder:"FILE" help:"Save the exact input as it arrives."`
	IdleTimeout time.Duration `group:"input" placeholder:"D" help:"Fail if nothing arrives for this long, such as 5m."`
	Grace       time.Duration `group:"input" placeholder:"D" help:"Finish this long after a result if nothing is running, although the input stays open."`
	MaxRecord   size          `group:"input" placeholder:"SIZE" help:"The longest record to accept (default 512MiB)."`
	AgentName   string        `group:"input" name:"agent" placeholder:"NAME" help:"Read the input as this agent's, such as claude or codex."`
	Prices      string        `group:"input" placeholder:"FILE" help:"Add to the built-in prices, from a table in LiteLLM's format."`
	Config      string        `group:"input" placeholder:"FILE" help:"Read more flags from a JSON object, such as {\"max-cost\": 2}."`

	Color     string `group:"output" enum:"auto,always,never" default:"auto" placeholder:"WHEN" help:"Use colour: auto, always or never."`
	NoMask    bool   `group:"output" help:"Show secrets instead of masking them."`
	NamesOnly bool   `group:"output" help:"Leave all tool arguments and output out of views, for public logs."`
}

// policyFlags are those of every command that comes to a verdict.
type policyFlags struct {
	Allow  []string        `group:"verdict" placeholder:"CHECK" help:"Turn these failures into warnings; denied:TOOL does so for one tool, and inexact has limits judge a lower bound."`
	Strict bool            `group:"verdict" help:"Turn warnings into failures."`
	Only   []filters.Check `group:"verdict" placeholder:"CHECK" help:"Judge by these checks alone, and by any policies."`

	MaxCost      *float64       `group:"policy" placeholder:"USD" help:"Fail above this cost."`
	MaxTokens    *int64         `group:"policy" placeholder:"N" help:"Fail above this many tokens, cached ones included."`
	MaxDuration  *time.Duration `group:"policy" placeholder:"D" help:"Fail above this running time."`
	MaxToolCalls *int           `group:"policy" placeholder:"N" help:"Fail above this many tool calls."`
	RequireTool  []string       `group:"policy" placeholder:"PATTERN" sep:"none" help:"Fail unless such a call ran, such as 'Bash(go test*)'."`
	ForbidTool   []string       `group:"policy" placeholder:"PATTERN" sep:"none" help:"Fail if such a call was made, such as 'Bash(git push*)'."`
	RequireMCP   []string       `group:"policy" placeholder:"NAME,..." sep:"none" name:"require-mcp" help:"Fail unless this MCP server is connected."`
	Schema       *string        `group:"policy" placeholder:"JSON|@FILE" help:"Fail unless the structured output fits this JSON Schema."`
	Assert       []string       `group:"policy" placeholder:"FILTER" sep:"none" help:"Fail unless this jq filter is true of the stats --json object."`
	AssertOutput []string       `group:"policy" placeholder:"FILTER" sep:"none" help:"Fail unless this jq filter is true of the structured output."`
}

// verdictFlags are those of every command that exits with the verdict.
type verdictFlags struct {
	policyFlags
	JUnit    string `group:"ci" name:"junit" placeholder:"FILE" help:"Write the verdict as a JUnit report."`
	NoGitHub bool   `group:"ci" name:"no-github" help:"In GitHub Actions, write no annotations, summary or step outputs."`
}

// maxSettingsFile is the limit on a schema or a configuration.
const maxSettingsFile = 4 << 20

func (f *policyFlags) policy() (filters.Policy, error) {
	policy := filters.Policy{
		Allow: f.Allow, Strict: f.Strict, Only: f.Only,
		MaxCost: f.MaxCost, MaxTokens: f.MaxTokens, MaxDuration: f.MaxDuration, MaxToolCalls: f.MaxToolCalls,
		RequireTools: f.RequireTool, ForbidTools: f.ForbidTool,
		Assert: f.Assert, AssertOutput: f.AssertOutput,
	}
	// kong's own splitting would drop an empty name.
	for _, names := range f.RequireMCP {
		policy.RequireServers = append(policy.RequireServers, strings.Split(names, ",")...)
	}
	// An unset shell variable must not turn a check into one that always passes.
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if slices.ContainsFunc(slices.Concat(f.Assert, f.AssertOutput), isBlank) {
		return policy, errors.New("an assertion is empty")
	}
	if slices.ContainsFunc(policy.RequireServers, isBlank) {
		return policy, errors.New("--require-mcp: a server's name is empty")
	}
	if f.Schema == nil {
		return policy, nil
	}
	policy.Schema = []byte(*f.Schema)
	if path, isFile := strings.CutPrefix(*f.Schema, "@"); isFile {
		// A shell leaves the tilde alone behind the at sign.
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
			path = filepath.Join(home, path[2:])
		}
		var err error
		if policy.Schema, err = readSettings(path, maxSettingsFile); err != nil {
			return policy, fmt.Errorf("schema: %w", err)
		}
	}
	return policy, nil
}

// readSettings reads a text file that must be regular, since a pipe or a device
// could keep us waiting for ever.
func readSettings(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, input.Cause(err))
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop)))
}

// A size is a number of bytes, such as 64MiB.
type size int

func (s *size) UnmarshalText(text []byte) error {
	n, err := input.ParseSize(string(text))
	*s = size(n)
	return err
}

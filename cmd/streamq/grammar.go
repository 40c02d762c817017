package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/pkg/agents"
)

// A command is a word of the command line, with the struct that kong reads its flags into.
type command struct {
	name, help string
	flags      any
}

// commands are the one definition of the command line. Help, the manual page and
// the completions are all made from them.
func commands() []command {
	return []command{
		{"watch", "Show a run live, and end with a receipt. This is the default.", new(watchCommand)},
		{"text", "Print the main agent's text as it arrives.", new(textCommand)},
		{"result", "Print the structured output, or else the final answer.", new(resultCommand)},
		{"trace", "Print a line for each tool call.", new(traceCommand)},
		{"tree", "Print the subagents at every depth.", new(treeCommand)},
		{"runs", "List the runs, each with its number, verdict and cost.", new(runsCommand)},
		{"explain", "Say where a run's money and time went.", new(explainCommand)},
		{"changes", "List the files that were changed, or print a patch.", new(changesCommand)},
		{"stats", "Add up cost, tokens, time and calls.", new(statsCommand)},
		{"gate", "Print the verdict and its findings.", new(gateCommand)},
		{"run", "Start an agent, show it and supervise it.", new(agentCommand)},
		{"events", "Print a JSON row for each event, alike for every agent.", new(eventsCommand)},
		{"report", "Print a self-contained HTML page, or Markdown.", new(reportCommand)},
		{"jq", "Run a jq command line. The word jq can be left out.", new(struct{})},
		{"completion", "Print the completion script for a shell.", new(completionCommand)},
		{"man", "Print the manual page.", new(manCommand)},
		{"help", "Print the help for a command.", new(helpCommand)},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func description() string {
	var titles []string
	for _, agent := range agents.All() {
		titles = append(titles, agent.Title)
	}
	return "streamq reads the JSON that coding agents print when run headless: " + strings.Join(titles, ", ") +
		". It shows the run, judges it, explains it and adds it up, and it is also a fast jq.\n" + usage
}

const usage = `

Examples:

    claude -p "fix the tests" --output-format stream-json --verbose | streamq
    streamq run -- claude -p "fix the tests"
    streamq gate --max-cost 2 run.jsonl
    streamq -r .result result.json

Exit status: 0 the run passed, 1 it failed, 75 it failed for a reason worth retrying, 2 streamq could not do its job.`

// version is set by a release build.
var version string

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// newParser returns the grammar of one command, or of all if only is not a name.
// Building all would take a tenth of a short run's time.
func newParser(only string, options ...kong.Option) *kong.Kong {
	all := !slices.Contains(commandNames(), only)
	for _, c := range commands() {
		if all || c.name == only {
			options = append(options, kong.DynamicCommand(c.name, c.help, "", c.flags))
		}
	}
	var root struct {
		Version kong.VersionFlag `help:"Print the version."`
	}
	return kong.Must(&root, append(options,
		kong.Name("streamq"), kong.Description(description()), kong.Vars{"version": "streamq " + currentVersion()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.ExplicitGroups([]kong.Group{
			{Key: "input", Title: "Input:"}, {Key: "output", Title: "Output:"},
			{Key: "verdict", Title: "Verdict:"}, {Key: "policy", Title: "Policies:"}, {Key: "ci", Title: "CI:"},
		}),
	)...)
}

func runCommand(ctx context.Context, args []string, w *host.World) error {
	parsed, err := parse(args, w)
	if err != nil {
		return err
	}
	more, err := configuredArguments(parsed)
	if err != nil {
		return err
	}
	if len(more) > 0 {
		// The file's flags go first, so that the command line has the last word.
		if parsed, err = parse(slices.Concat(args[:1], more, args[1:]), w); err != nil {
			return err
		}
	}
	parsed.BindTo(ctx, (*context.Context)(nil))
	return parsed.Run(w)
}

func parse(args []string, w *host.World) (*kong.Context, error) {
	exited := false // after --help or --version
	parser := newParser(args[0], kong.Writers(w.Stdout, w.Stderr), kong.Exit(func(int) { exited = true }))
	parsed, err := parser.Parse(args)
	if exited {
		return nil, exitPass
	}
	if misuse, ok := errors.AsType[*kong.ParseError](err); ok {
		//nolint:revive,staticcheck // It is printed as it is.
		return nil, fmt.Errorf("%w\nSee streamq %s --help.", misuse, args[0])
	}
	return parsed, err
}

// isWatchFlag reports whether arg is a flag that watch has and jq has not.
func isWatchFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	if name == "-q" || name == "-v" {
		return true
	}
	if !strings.HasPrefix(name, "--") || name == "--max-record" {
		return false
	}
	watch := newParser("watch").Model.Children[0]
	return slices.ContainsFunc(watch.Flags, func(flag *kong.Flag) bool { return "--"+flag.Name == name })
}

type helpCommand struct {
	Command string `arg:"" optional:"" help:"The command."`
}

func (c *helpCommand) Run(ctx context.Context, w *host.World) error {
	if c.Command != "" && !slices.Contains(commandNames(), c.Command) {
		return fmt.Errorf("there is no command %q%s", c.Command, suggestion(c.Command, commandNames()))
	}
	return exitCode(execute(ctx, strings.Fields("streamq "+c.Command+" --help"), w))
}

package main

import (
	"context"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
)

type textCommand struct {
	Thinking  bool `help:"Print thinking too."`
	Subagents bool `help:"Print the text of subagents too."`
	JSON      bool `help:"Print a JSON object for each piece of text."`
	files
	commonFlags
	verdictFlags
}

func (*textCommand) Help() string {
	return examples(`claude -p "explain main.go" --output-format stream-json --verbose | streamq text`, `streamq text --thinking --subagents run.jsonl`)
}

func (c *textCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, json: c.JSON, view: c.view})
}

func (c *textCommand) view(s *session) (render.View, error) {
	filter := filters.Text{Thinking: c.Thinking, Subagents: c.Subagents}
	if c.JSON {
		return render.NewTextJSON(s.out, filter), nil
	}
	return render.NewText(s.out, s.style, filter, s.notes), nil
}

type resultCommand struct {
	Structured bool `help:"Fail unless there is structured output."`
	JSON       bool `help:"Print an answer as a JSON string, so that every run gives one JSON line."`
	files
	commonFlags
	verdictFlags
}

func (*resultCommand) Help() string {
	return examples(`streamq result run.jsonl > answer.md`, `streamq result --structured run.jsonl | streamq -r .summary`)
}

func (c *resultCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, structured: c.Structured, view: c.view})
}

func (c *resultCommand) view(s *session) (render.View, error) {
	// Only the view knows which of its lines are JSON.
	s.out.Reset(s.sink)
	return render.NewResult(s.out, render.ResultOptions{Structured: c.Structured, JSON: c.JSON, Defused: s.reachesRunner(s.stdout)}), nil
}

type traceCommand struct {
	Tool   []string `placeholder:"PATTERN" sep:"none" help:"Keep only such calls, such as Bash or 'Edit(src/*)'."`
	Failed bool     `help:"Keep only the calls that did not end well."`
	JSON   bool     `help:"Print a JSON object for each call."`
	files
	commonFlags
	verdictFlags
}

func (*traceCommand) Help() string {
	return examples(`streamq trace --failed run.jsonl`, `streamq trace --json --tool Bash run.jsonl | streamq -r .input.command`)
}

func (c *traceCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, json: c.JSON, view: c.view})
}

func (c *traceCommand) view(s *session) (render.View, error) {
	tools, err := filters.ParsePatterns(c.Tool)
	if err != nil {
		return nil, err
	}
	if c.JSON {
		return render.NewTraceJSON(s.out, s.style, filters.Trace{Tools: tools, Failed: c.Failed}), nil
	}
	if s.isLive && s.style.Width > 0 {
		s.options.Clock = time.Now
	}
	return render.NewTrace(s.out, s.style, filters.Trace{Tools: tools, Failed: c.Failed}), nil
}

type treeCommand struct {
	Calls bool `help:"List the calls under each agent."`
	JSON  bool `help:"Print a JSON object for each run."`
	files
	commonFlags
	verdictFlags
}

func (*treeCommand) Help() string { return examples(`streamq tree --calls run.jsonl`) }

func (c *treeCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, json: c.JSON, view: c.view})
}

func (c *treeCommand) view(s *session) (render.View, error) {
	s.options.KeepCalls = c.Calls
	return render.NewTree(s.out, s.style, render.TreeOptions{Calls: c.Calls, JSON: c.JSON}), nil
}

type gateCommand struct {
	Init bool `help:"Check only what the agent loaded, and fail as soon as that is known."`
	JSON bool `help:"Print one JSON object."`
	files
	commonFlags
	verdictFlags
}

func (*gateCommand) Help() string {
	return examples(
		`streamq gate --max-cost 2 --forbid-tool 'Bash(git push*)' run.jsonl`,
		`streamq gate --assert-output '.blockers | length == 0' run.jsonl`,
		`streamq gate --allow denied:WebFetch --junit gate.xml run.jsonl`)
}

func (c *gateCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, json: c.JSON, init: c.Init, exits: byGate, view: c.view})
}

func (c *gateCommand) view(s *session) (render.View, error) {
	gate := render.NewGate(s.out, s.style, c.JSON)
	s.judge.OnFinding = gate.Finding
	return gate, nil
}

type eventsCommand struct {
	Deltas bool `help:"Print deltas too, although whole blocks repeat them."`
	files
	commonFlags
}

func (*eventsCommand) Help() string {
	return examples(`streamq events logs/ > events.jsonl`, `streamq events run.jsonl | streamq -r 'select(.type == "tool_call").name'`)
}

func (c *eventsCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, json: true, exits: byReading, view: c.view})
}

func (c *eventsCommand) view(s *session) (render.View, error) {
	return render.NewEvents(s.out, c.Deltas), nil
}

type reportCommand struct {
	Markdown bool `help:"Print the text of a job summary instead."`
	files
	commonFlags
	policyFlags
}

func (*reportCommand) Help() string {
	return examples(`streamq report run.jsonl > report.html`, `streamq report --markdown run.jsonl > comment.md`)
}

func (c *reportCommand) Run(ctx context.Context, w *world) error {
	flags := verdictFlags{policyFlags: c.policyFlags}
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: flags, exits: byReading, printsAtEnd: true, view: c.view})
}

func (c *reportCommand) view(s *session) (render.View, error) {
	if c.Markdown {
		return render.NewMarkdown(s.out, s.style), nil
	}
	return render.NewHTML(s.out, s.style), nil
}

func examples(lines ...string) string { return "Examples:\n\n    " + strings.Join(lines, "\n    ") }

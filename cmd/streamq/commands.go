package main

import (
	"context"
	"strings"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/session"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/ci"
	"github.com/streamq/streamq/pkg/render/data"
	"github.com/streamq/streamq/pkg/render/report"
	"github.com/streamq/streamq/pkg/render/term"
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
	return examples(
		`claude -p "explain main.go" --output-format stream-json --verbose | streamq text`,
		`streamq text --thinking --subagents run.jsonl`)
}

func (c *textCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	return c.judge(ctx, w, job)
}

func (c *textCommand) view(out session.Output) (render.View, error) {
	filter := pick.Text{Thinking: c.Thinking, Subagents: c.Subagents}
	if c.JSON {
		return data.NewText(out.Writer, out.DataMasker, filter), nil
	}
	return term.NewText(out.Writer, out.Style, out.DataMasker, filter, out.Notes), nil
}

type resultCommand struct {
	Structured bool `help:"Fail unless there is structured output."`
	JSON       bool `help:"Print an answer as a JSON string, so that every run gives one JSON line."`
	files
	commonFlags
	verdictFlags
}

func (*resultCommand) Help() string {
	return examples(
		`streamq result run.jsonl > answer.md`,
		`streamq result --structured run.jsonl | streamq -r .summary`)
}

func (c *resultCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = session.Mixed
	job.Policy.Structured = c.Structured
	return c.judge(ctx, w, job)
}

func (c *resultCommand) view(out session.Output) (render.View, error) {
	options := data.ResultOptions{Structured: c.Structured, JSON: c.JSON, Defused: out.ReachesRunner}
	options.Masker = out.DataMasker
	return data.NewResult(out.Writer, options), nil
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
	return examples(
		`streamq trace --failed run.jsonl`,
		`streamq trace --json --tool Bash run.jsonl | streamq -r .input.command`)
}

func (c *traceCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	return c.judge(ctx, w, job)
}

func (c *traceCommand) view(out session.Output) (render.View, error) {
	tools, err := pick.Patterns(c.Tool...)
	if err != nil {
		return nil, err
	}
	filter := pick.Trace{Tools: tools, Failed: c.Failed}
	if c.JSON {
		return data.NewTrace(out.Writer, out.Style.Guard, filter), nil
	}
	return term.NewTrace(out.Writer, out.Style, filter), nil
}

type treeCommand struct {
	Calls bool `help:"List the calls under each agent."`
	JSON  bool `help:"Print a JSON object for each run."`
	files
	commonFlags
	verdictFlags
}

func (*treeCommand) Help() string { return examples(`streamq tree --calls run.jsonl`) }

func (c *treeCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	return c.judge(ctx, w, job)
}

func (c *treeCommand) view(out session.Output) (render.View, error) {
	if c.JSON {
		return data.NewTree(out.Writer, out.Style.Guard, c.Calls), nil
	}
	return term.NewTree(out.Writer, out.Style, c.Calls), nil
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

func (c *gateCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	job.Purpose = session.Gating
	job.Policy.Init = c.Init
	return c.judge(ctx, w, job)
}

func (c *gateCommand) view(out session.Output) (render.View, error) {
	if c.JSON {
		return data.NewGate(out.Writer, out.Style.Guard), nil
	}
	return term.NewGate(out.Writer, out.Style), nil
}

type eventsCommand struct {
	Deltas bool `help:"Print deltas too, although whole blocks repeat them."`
	files
	commonFlags
}

func (*eventsCommand) Help() string {
	return examples(
		`streamq events logs/ > events.jsonl`,
		`streamq events run.jsonl | streamq -r 'select(.type == "tool_call").name'`)
}

func (c *eventsCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = session.JSON
	return read(ctx, w, job)
}

func (c *eventsCommand) view(out session.Output) (render.View, error) {
	return data.NewEvents(out.Writer, c.Deltas), nil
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

func (c *reportCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Purpose = session.Reading
	job.PrintsAtEnd = true
	flags := verdictFlags{policyFlags: c.policyFlags}
	return flags.judge(ctx, w, job)
}

func (c *reportCommand) view(out session.Output) (render.View, error) {
	if c.Markdown {
		return ci.NewSummary(out.Writer, out.Style.Guard), nil
	}
	return report.New(out.Writer, out.Style.Guard), nil
}

func examples(lines ...string) string { return "Examples:\n\n    " + strings.Join(lines, "\n    ") }

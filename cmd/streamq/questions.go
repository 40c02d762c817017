package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/session"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/data"
	"github.com/streamq/streamq/pkg/render/term"
)

// A selection is the value of --run or --against. Runs is nil if the flag was not given.
type selection struct{ *pick.Runs }

func (s *selection) UnmarshalText(text []byte) (err error) {
	s.Runs, err = pick.ParseRuns(string(text))
	return err
}

func (s selection) list() []*pick.Runs {
	if s.Runs == nil {
		return nil
	}
	return []*pick.Runs{s.Runs}
}

type runsCommand struct {
	JSON bool `help:"Print a JSON object for each run."`
	files
	commonFlags
	policyFlags
}

func (*runsCommand) Help() string {
	return examples(
		`streamq runs night.jsonl`,
		`streamq runs --run failed logs/`,
		`streamq runs --json logs/ | streamq 'select(.cost_usd > 1).run'`)
}

func (c *runsCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	job.Purpose = session.Reading
	job.PrintsAtEnd = true
	flags := verdictFlags{policyFlags: c.policyFlags}
	return flags.judge(ctx, w, job)
}

func (c *runsCommand) view(out session.Output) (render.View, error) {
	if c.JSON {
		return data.NewRuns(out.Writer, out.Style.Guard), nil
	}
	return term.NewRuns(out.Writer, out.Style), nil
}

type changesCommand struct {
	Patch bool `xor:"format" help:"Print a patch for git apply, as far as the input has the text."`
	JSON  bool `xor:"format" help:"Print a JSON object for each file."`
	files
	commonFlags
}

func (*changesCommand) Help() string {
	return examples(`streamq changes run.jsonl`, `streamq changes --patch --run last night.jsonl | git apply`)
}

func (c *changesCommand) Run(ctx context.Context, w *host.World) error {
	if c.Patch && c.NamesOnly {
		return errors.New("a patch holds the text of files, which --names-only leaves out")
	}
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	job.PrintsAtEnd = true
	return read(ctx, w, job)
}

func (c *changesCommand) view(out session.Output) (render.View, error) {
	set := new(changes.Set)
	note := func(message string) { out.Notes.At("", 0, message) }
	switch {
	case c.Patch:
		return data.NewPatch(out.Writer, set, out.Style.Width > 0 || out.ReachesRunner, note), nil
	case c.JSON:
		return data.NewChanges(out.Writer, out.Style.Guard, set, note), nil
	default:
		return term.NewChanges(out.Writer, out.Style, set), nil
	}
}

type explainCommand struct {
	Against selection `placeholder:"SELECTION" help:"Set the run beside this one, with the first call where they part."`
	JSON    bool      `help:"Print a JSON object for each run."`
	files
	commonFlags
}

func (*explainCommand) Help() string {
	return examples(
		`streamq explain night.jsonl`,
		`streamq explain --run 17 --against 16 night.jsonl`,
		`streamq explain --against 1 before.jsonl after.jsonl`)
}

func (c *explainCommand) Run(ctx context.Context, w *host.World) error {
	var pair *explain.Pair
	view := func(out session.Output) (render.View, error) { return c.view(out, pair), nil }
	job := newJob(c.files, c.commonFlags, view)
	job.Format = formatOf(c.JSON)
	job.PrintsAtEnd = true
	if c.Against.Runs == nil {
		return read(ctx, w, job)
	}

	if job.Runs == nil {
		all, _ := pick.ParseRuns("1-")
		job.Runs = []*pick.Runs{all}
	}
	pair = &explain.Pair{Run: job.Runs[0].Has, Against: c.Against.Has}
	job.Runs = append(job.Runs, c.Against.Runs)
	err := read(ctx, w, job)
	if _, _, ok := pair.Runs(); !ok && errors.Is(err, exitPass) {
		return fmt.Errorf("--against %s leaves no two different runs to compare", c.Against)
	}
	return err
}

func (c *explainCommand) view(out session.Output, pair *explain.Pair) render.View {
	switch {
	case c.JSON:
		return data.NewExplain(out.Writer, out.Style.Guard, pair)
	case pair != nil:
		return term.NewComparison(out.Writer, out.Style, pair)
	default:
		return term.NewExplain(out.Writer, out.Style)
	}
}

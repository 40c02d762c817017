package report

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// A call is the part of a step that shows a tool call.
type call struct {
	Class, Mark, Tool string
	// Path stands in place of Subject for a call on one file.
	Path             *path
	Subject, Outcome string
	// Reason is a line of the output of a call that went wrong.
	Reason string

	Command, Input, Output, Note string
	Diffs                        []diff
	// Steps are those of the subagent that it started, at depth below the main agent's.
	Steps []*step
	depth int
}

// A path is split, so that the name can stand out.
type path struct{ Folder, Name string }

func pathOf(text string) *path {
	name := baseName(text)
	return &path{strings.TrimSuffix(text, name), name}
}

// maxSubject is how many cells of its subject a closed call holds.
const maxSubject = 200

func (t *teller) tellCall(from runs.Step) {
	c := from.Call
	status := c.Outcome.Status
	if c.Subagent != nil && c.Subagent.Status == events.TaskFailed && status == events.CallOK {
		status = events.CallError
	}
	s := t.add(from, status != events.CallOK)
	if s == nil {
		return
	}
	s.Call = &call{
		Class:   string(status),
		Mark:    phrase.CallMark(status),
		Tool:    t.Line(phrase.ToolName(c.Tool), 40),
		Subject: t.Detail(c.Target, maxSubject),
		Outcome: phrase.Join(" · ", phrase.Outcome(t.Guard, c), phrase.DurationIf(c.Duration, c.Timed)),
	}
	if c.Kind.TakesPath() && s.Call.Subject != "" && !strings.Contains(c.Target, "\n") {
		s.Call.Path = pathOf(s.Call.Subject)
	}
	t.stepOf[c] = s
	t.noteCall(c, s)
	if !t.NamesOnly {
		t.addDetails(s, c)
	}
	if sub := c.Subagent; sub != nil && t.holders[sub] == nil {
		t.hold(sub, s)
		if sub.Background {
			s.Call.Outcome = agentFigures(t.run, sub)
		}
		if sub.HidesCalls() {
			s.Call.Note = "The input does not show every step of this subagent."
		}
	}
}

func (t *teller) noteCall(c *runs.Call, s *step) {
	at := place{line: c.Line}
	if c.Agent != t.run.Main {
		at.source = c.Agent.Label
	}
	if t.addresses.ofCall[at] == "" {
		t.addresses.ofCall[at] = s.ID
	}
}

// addDetails adds what opening a call shows.
func (t *teller) addDetails(s *step, c *runs.Call) {
	kind := plainText
	if s.IsProblem {
		kind = failureText
	}
	start := t.Place(c.Source, c.Line)
	for _, change := range c.Changes {
		if len(change.Hunks) == 0 {
			continue
		}
		d := t.diffOf(change.Hunks, t.space, restAt(start))
		d.Unapplied = s.IsProblem
		if s.IsProblem {
			d.Caption = "Not applied"
		} else if len(c.Changes) > 1 {
			d.Caption = t.Name(t.run.Relative(change.Path))
		}
		s.Call.Diffs = append(s.Call.Diffs, d)
	}
	switch {
	case c.Kind == events.ShellTool:
		s.Call.Command = t.space.text(t.Guard, kind, c.Subject, start)
	case c.Prompt != "":
		s.Call.Input = t.space.text(t.Guard, kind, c.Prompt, start)
	case len(s.Call.Diffs) == 0:
		s.Call.Input = t.space.text(t.Guard, kind, t.Indented(c.Input), start)
	}
	if len(s.Call.Diffs) > 0 && !s.IsProblem {
		return // The output would only repeat the diff.
	}
	output := c.Outcome.Output
	if c.Subagent != nil {
		output = cmp.Or(c.Subagent.Summary, output)
	}
	s.Call.Output = t.space.text(t.Guard, kind, output, t.Place(c.Source, cmp.Or(c.EndLine, c.Line)))
	if s.IsProblem {
		s.Call.Reason = cells.Clip(tellingLine(s.Call.Output, c.Outcome.ExitCode != 0), maxSubject)
	}
}

// tellingLine returns the line that most likely says what went wrong. A tool says
// so first, and a command last.
func tellingLine(output string, ofCommand bool) string {
	output = strings.TrimSpace(output)
	if ofCommand {
		return strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:])
	}
	first, _, _ := strings.Cut(output, "\n")
	return first
}

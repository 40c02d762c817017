// Package overview makes the table of runs: a row for each, with its verdict and totals.
package overview

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/runs"
)

// A Row is one run, however many records of it the input has.
type Row struct {
	*stats.RunInfo
	Totals  stats.Totals
	Outcome filters.Outcome
	// Cause is the first check that failed, if any did.
	Cause filters.Check
	// Prompt is the start of the first prompt, and Answer that of the last answer or
	// structured output. They are untrusted, and cut only at the end of a line.
	Prompt, Answer string
	// Files are the paths that were changed.
	Files []string
}

// A Table collects rows.
type Table struct {
	stats   *stats.Stats
	touched changes.Touched
	notes   map[int]*notes
}

// notes are the parts of a row that are not totals.
type notes struct {
	outcome        filters.Outcome
	cause          filters.Check
	prompt, answer string
}

// New returns an empty table.
func New() *Table {
	return &Table{stats.New(stats.Options{By: []stats.Key{stats.ByRun}}), changes.Touched{}, map[int]*notes{}}
}

// Want implements [runs.Observer].
func (t *Table) Want() events.Want { return events.WantPrompts }

// Observe implements [runs.Observer].
func (t *Table) Observe(u *runs.Update) {
	t.stats.Observe(u)
	t.touched.Observe(u)
}

// Add takes the verdict on a record of a run that has ended. A run has failed if any of
// its records has, and its verdict is unknown only if no record has one.
func (t *Table) Add(r *runs.Run, v filters.Verdict) {
	n := t.notes[r.Number]
	if n == nil {
		n = &notes{outcome: filters.Unknown}
		t.notes[r.Number] = n
	}
	if n.outcome == filters.Unknown || n.outcome == filters.Pass && v.Outcome == filters.Fail {
		n.outcome = v.Outcome
		n.cause = v.Cause
	}
	if n.outcome != filters.Fail {
		n.cause = ""
	}
	n.prompt = cmp.Or(n.prompt, start(r.Prompt))
	n.answer = cmp.Or(start(cmp.Or(string(r.Payload), r.Answer)), n.answer)
}

// start keeps the first lines of a text. A cut within a line could leave a secret that
// can no longer be recognised.
func start(text string) string {
	const enough = 1000
	if len(text) > enough {
		if end := strings.IndexByte(text[enough:], '\n'); end >= 0 {
			return strings.Clone(text[:enough+end])
		}
	}
	return text
}

// Rows returns the runs that have a verdict, in order.
func (t *Table) Rows() []Row {
	rows := make([]Row, 0, len(t.notes))
	for _, g := range t.stats.Groups() {
		if n := t.notes[g.Run.Number]; n != nil {
			files := t.touched[g.Run.Number].List()
			rows = append(rows, Row{g.Run, g.Totals, n.outcome, n.cause, n.prompt, n.answer, files})
		}
	}
	return rows
}

// Totals returns the totals of all the runs.
func (t *Table) Totals() stats.Totals { return t.stats.Totals() }

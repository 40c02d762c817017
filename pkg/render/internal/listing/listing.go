// Package listing is what the views that list runs have in common.
package listing

import (
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/overview"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/runs"
)

// Base takes the place of [render.Base] in a view that needs a row for each run.
type Base struct {
	render.Base
	Table *overview.Table
}

// New returns a Base with an empty table.
func New() Base { return Base{Table: overview.New()} }

// Want asks for what the table needs.
func (b Base) Want() render.Want {
	return render.Want{Events: b.Table.Want(), RunVerdicts: true, RepeatedRuns: true}
}

// Observe passes an update to the table.
func (b Base) Observe(u *runs.Update) { b.Table.Observe(u) }

// RunVerdict adds a run's row.
func (b Base) RunVerdict(r *runs.Run, verdict filters.Verdict) { b.Table.Add(r, verdict) }

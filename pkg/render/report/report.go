// Package report is the view of runs as one HTML page that needs no other file.
//
// Each run is turned into safe, bounded text as it ends. The templates in assets
// lay that out at the end, and have no logic beyond loops and conditions.
package report

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/filters/overview"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/listing"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// New returns the view.
func New(w *bufio.Writer, guard safe.Guard) render.View {
	return &view{Guard: guard, w: w, Base: listing.New(), sections: map[int]*section{}}
}

type view struct {
	listing.Base
	safe.Guard
	w *bufio.Writer

	sections map[int]*section // by the number of the run
	// ended is the latest run to end that does not repeat one read before.
	ended *runs.Run
	// Failed runs have room of their own, so that no number of good ones can crowd them out.
	roomForFailed, roomForOthers room
}

func (v *view) Want() render.Want {
	want := v.Base.Want()
	want.Events |= explain.Want | changes.Want
	return want
}

func (v *view) Observe(u *runs.Update) {
	v.Base.Observe(u)
	if u.Kind == runs.RunEnded {
		v.ended = u.Run
	}
}

func (v *view) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	v.Base.RunVerdict(r, verdict)
	space := &v.roomForOthers
	if verdict.Outcome == filters.Fail {
		space = &v.roomForFailed
	}
	s := v.sections[r.Number]
	if s == nil {
		if !space.takeRun() {
			return
		}
		s = newSection(v.Guard, r)
		v.sections[r.Number] = s
	}
	if r == v.ended {
		s.tell(r, space)
	}
	s.judge(verdict)
}

func (v *view) Finish(verdict filters.Verdict) {
	totals := verdict.Totals
	p := page{
		Headline: phrase.Headline(verdict),
		Outcome:  verdict.Outcome,
		Figures:  figuresOf(totals),
		Notes:    slices.Concat(phrase.Caveats(totals), phrase.NotChecked(v.Guard, verdict)),
	}
	rows := v.Table.Rows()
	for _, row := range rows {
		if s := v.sections[row.Number]; s != nil {
			s.sumUp(row)
			p.Runs = append(p.Runs, s)
		}
	}
	if len(rows) == 1 && len(p.Runs) == 1 {
		p.About = p.Runs[0].About
		p.Findings = p.Runs[0].findingsOf(verdict.Findings)
	} else {
		v.addOverview(&p, rows, verdict)
	}
	p.write(v.w)
}

// addOverview adds what stands above the runs, if there are several or none.
func (v *view) addOverview(p *page, rows []overview.Row, verdict filters.Verdict) {
	whole := section{Guard: v.Guard}
	p.Findings = whole.findingsOf(phrase.OfNoRun(verdict))
	p.HasTable = len(rows) > 0
	p.Models = modelsOf(v.Guard, verdict.Totals)
	if more := len(rows) - len(p.Runs); more > 0 {
		p.Notes = append(p.Notes, "The totals include "+phrase.Plural(more, "more run")+", which streamq runs lists.")
	}

	measures := make([]explain.Measures, len(rows))
	for i, row := range rows {
		measures[i] = explain.MeasuresOf(row.Totals)
	}
	standouts := explain.Standouts(measures)
	for _, s := range standouts[:min(len(standouts), 3)] {
		if run := v.sections[rows[s.Index].Number]; run != nil {
			text := fmt.Sprintf("Run %d stands out: it %s.", run.Number, phrase.Standout(s))
			p.StandOut = append(p.StandOut, link{text, run.ID})
		}
	}

	dearest := 0.0
	for _, s := range p.Runs {
		dearest = max(dearest, s.Cost.Order)
	}
	for _, s := range p.Runs {
		s.IsOneOfSeveral = true
		s.CostShare = percent(s.Cost.Order, dearest)
	}
}

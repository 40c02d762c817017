package term

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// explainedRuns is how many runs are explained in full. Of more, only the one that stands out most is.
const explainedRuns = 3

// NewExplain returns the view of where the money and the time of runs went.
func NewExplain(w *bufio.Writer, style Style) render.View {
	return &explainView{printer: printer{style, w}, inFull: map[*measured]*explained{}}
}

type explainView struct {
	render.Base
	printer
	all []*measured
	// inFull holds the explanations that may yet be printed.
	inFull map[*measured]*explained
}

// A measured run is what the overview needs of it.
type measured struct {
	explain.Measures
	run, ended int           // ended counts the runs that ended before it
	cause      filters.Check // empty unless it failed
}

func byRun(a, b *measured) int {
	return cmp.Or(cmp.Compare(a.run, b.run), cmp.Compare(a.ended, b.ended))
}

// largest returns the first of the runs that have the most of some measures, taken in turn.
func largest(all []*measured, by ...explain.Measure) *measured {
	return slices.MaxFunc(all, func(a, b *measured) int {
		for _, m := range by {
			if a.Measures[m] != b.Measures[m] {
				return cmp.Compare(a.Measures[m], b.Measures[m])
			}
		}
		return byRun(b, a)
	})
}

func (v *explainView) Want() render.Want { return render.Want{Events: explain.Want, RunVerdicts: true} }

func (v *explainView) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	e := explainRun(r, verdict)
	m := &measured{Measures: explain.MeasuresOf(e.Totals), run: e.Run, ended: len(v.all)}
	if e.outcome == filters.Fail {
		m.cause = e.cause
	}
	v.all = append(v.all, m)
	v.inFull[m] = e
	if len(v.all) > explainedRuns {
		v.keepOnlyTheLargest()
	}
}

// keepOnlyTheLargest drops the explanations of runs that another exceeds, and so cannot stand out most.
func (v *explainView) keepOnlyTheLargest() {
	kept := slices.Collect(maps.Keys(v.inFull))
	leaders := []*measured{largest(kept, explain.ByCost, explain.ByTokens)}
	for m := explain.ByCost; m <= explain.ByCalls; m++ {
		leaders = append(leaders, largest(kept, m))
	}
	maps.DeleteFunc(v.inFull, func(m *measured, _ *explained) bool { return !slices.Contains(leaders, m) })
}

func (v *explainView) Finish(verdict filters.Verdict) {
	slices.SortFunc(v.all, byRun)
	chosen := v.all
	if len(v.all) > 1 {
		top := v.printOverview(verdict.Totals)
		if len(v.all) > explainedRuns {
			chosen = []*measured{top}
		}
	}
	for _, m := range chosen {
		if len(v.all) > 1 {
			v.println()
			v.println(v.rule())
		}
		v.printExplanation(v.inFull[m])
	}
	if len(chosen) < len(v.all) {
		v.println()
		v.printProse(faint, "--run N explains another run, and --against N compares two.")
	}
}

// printOverview says which runs stand out, and returns the one that does most.
func (v *explainView) printOverview(sum stats.Totals) *measured {
	measures := make([]explain.Measures, len(v.all))
	for i, m := range v.all {
		measures[i] = m.Measures
	}
	v.printProse(bold, phrase.Figures(sum))
	standouts := explain.Standouts(measures)
	for _, s := range standouts[:min(len(standouts), explainedRows)] {
		v.printProse(plain, fmt.Sprintf("Run %d stands out: it %s.", v.all[s.Index].run, phrase.Standout(s)))
	}
	if more := len(standouts) - explainedRows; more > 0 {
		v.printProse(plain, "At least twice the median too: "+phrase.Plural(more, "more run")+".")
	}
	v.printFailed()
	if len(standouts) > 0 {
		return largest(v.all, standouts[0].Measure)
	}
	if len(v.all) > explainedRuns {
		v.printProse(plain, "No run is twice the median in cost, tokens, time or calls. The largest follows.")
	}
	return largest(v.all, explain.ByCost, explain.ByTokens)
}

func (v *explainView) printFailed() {
	const most = 10
	failed := slices.DeleteFunc(slices.Clone(v.all), func(m *measured) bool { return m.cause == "" })
	if len(failed) == 0 {
		return
	}
	var names []string
	for _, m := range failed[:min(len(failed), most)] {
		names = append(names, fmt.Sprintf("%d (%s)", m.run, m.cause))
	}
	if len(failed) > most {
		names = append(names, "…")
	}
	v.printProse(plain, phrase.Plural(len(failed), "run")+" failed: "+strings.Join(names, ", ")+".")
}

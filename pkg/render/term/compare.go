package term

import (
	"bufio"
	"strconv"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewComparison returns the view of two runs side by side. It prints nothing unless
// the pair finds two.
func NewComparison(w *bufio.Writer, style Style, pair *explain.Pair) render.View {
	return &comparisonView{printer: printer{style, w}, pair: pair, verdicts: map[int]string{}}
}

type comparisonView struct {
	render.Base
	printer
	pair     *explain.Pair
	verdicts map[int]string
}

func (v *comparisonView) Want() render.Want {
	return render.Want{Events: explain.Want, RunVerdicts: true}
}

func (v *comparisonView) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	v.verdicts[r.Number] = v.verdictCell(verdict.Outcome, verdict.Cause)
	v.pair.Add(r)
}

func (v *comparisonView) Finish(filters.Verdict) {
	a, b, ok := v.pair.Runs()
	if !ok {
		return
	}
	for _, paragraph := range phrase.Comparison(v.Guard, a, b) {
		v.printProse(plain, paragraph)
		v.println()
	}
	v.printFigures(a, b)
	v.printFork(a, b)
}

func (v *comparisonView) printFigures(a, b *explain.Explanation) {
	t := &table{align: "lrrr"}
	t.add("", v.paint(bold, "Run "+strconv.Itoa(a.Run)), v.paint(bold, "Run "+strconv.Itoa(b.Run)), "")
	t.add(v.paint(faint, "Verdict"), v.verdicts[a.Run], v.verdicts[b.Run], "")
	if a.Model != b.Model {
		t.add(v.paint(faint, "Model"), v.Name(a.Model), v.Name(b.Model), "")
	}
	x, y := figuresOf(a), figuresOf(b)
	for i, f := range x {
		if f.value > 0 || y[i].value > 0 {
			t.add(v.paint(faint, f.name), f.text, y[i].text, v.paint(faint, phrase.Ratio(f.value, y[i].value)))
		}
	}
	v.printTable(t)
}

// A figure is one row of a comparison. Its value is 0 if it is not known.
type figure struct {
	name, text string
	value      float64
}

func figuresOf(e *explain.Explanation) []figure {
	t := e.Totals
	measures := explain.MeasuresOf(t)
	count := func(name string, n int) figure { return figure{name, phrase.Grouped(int64(n)), float64(n)} }
	peak := figure{"Peak context", phrase.Rounded(e.PeakContext()), float64(e.PeakContext())}
	replies := count("Replies", len(e.Context))
	if len(e.Context) == 0 {
		peak.text = phrase.Unknown
		replies.text = phrase.Unknown
	}
	largest := figure{name: "Largest output", text: "none"}
	if len(e.Outputs) > 0 {
		largest.text = phrase.Bytes(e.Outputs[0].Bytes)
		largest.value = float64(e.Outputs[0].Bytes)
	}
	return []figure{
		{"Cost", phrase.TotalCost(t), measures[explain.ByCost]},
		{"Tokens", phrase.TotalTokens(t), measures[explain.ByTokens]},
		{"Time", phrase.TotalTime(t), measures[explain.ByTime]},
		replies, peak, largest,
		{"Calls", phrase.TotalCalls(t), measures[explain.ByCalls]},
		count("Failed calls", t.FailedCalls), count("Denied calls", t.DeniedCalls), count("Repeats", e.Repeated),
		count("Subagents", t.Subagents), count("Compactions", t.Compactions), count("Retries", t.Retries),
	}
}

// printFork lists the calls of both runs, from just before they part.
func (v *comparisonView) printFork(a, b *explain.Explanation) {
	const before, after = 2, 6
	common := explain.Fork(a, b)
	longest := max(len(a.Calls), len(b.Calls))
	if common == longest {
		return
	}
	width := max((min(v.columns(), 160)-10)/2-2, 8)
	cell := func(calls []explain.Call, i int) string {
		if i >= len(calls) {
			return ""
		}
		c := calls[i]
		text := v.Line(phrase.Join(" ", v.Name(phrase.ToolName(c.Tool)), v.Detail(c.Subject, width)), width)
		return v.paint(callInk(c.Status), phrase.CallMark(c.Status)) + " " + text
	}
	t := &table{align: "rll"}
	t.add(v.paint(faint, "Call"), v.paint(bold, "Run "+strconv.Itoa(a.Run)), v.paint(bold, "Run "+strconv.Itoa(b.Run)))
	end := min(common+after, longest)
	for i := max(common-before, 0); i < end; i++ {
		number := v.paint(faint, strconv.Itoa(i+1))
		if i == common {
			number = v.paint(boldYellow, "→ "+strconv.Itoa(i+1))
		}
		t.add(number, cell(a.Calls, i), cell(b.Calls, i))
	}
	if end < longest {
		rest := func(e *explain.Explanation) string {
			return v.paint(faint, phrase.PluralIfAny(max(len(e.Calls)-end, 0), "more call"))
		}
		t.add("", rest(a), rest(b))
	}
	v.println()
	v.printTable(t)
}

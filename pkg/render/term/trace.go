package term

import (
	"bufio"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewTrace returns the view of one line for each tool call.
func NewTrace(w *bufio.Writer, style Style, filter pick.Trace) render.View {
	return &traceView{printer: printer{style, w}, filter: filter, run: 1}
}

type traceView struct {
	render.Base
	printer
	filter pick.Trace
	line   []byte
	// run is the number of the run whose call was printed last, or 1 at first.
	run int
}

func (v *traceView) Want() render.Want {
	// Times of arrival would make a log differ from one reading to the next.
	return render.Want{Events: v.filter.Want(), ArrivalTimes: v.Width > 0}
}

func (v *traceView) Observe(u *runs.Update) {
	for _, c := range v.filter.Calls(u) {
		if u.Run.Number != v.run {
			v.run = u.Run.Number
			name := phrase.Join(" · ", phrase.RunName(v.run), v.Name(u.Run.Session))
			v.println(v.fit(v.paint(faint, "── "+name)))
		}
		st := v.callStep(u.Run, c)
		if c.Outcome.Status == events.CallError && c.Outcome.ExitCode == 0 {
			st.reason = c.Outcome.Output
		}
		v.line = append(v.appendStep(v.line[:0], st, v.columns()), '\n')
		_, _ = v.w.Write(v.line)
	}
}

package render

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

var (
	//go:embed report.html
	pageTemplate string
	//go:embed report.css
	pageStyle string
	//go:embed report.js
	pageScript string
)

// The limits that keep a page usable. Past one, the page says what it leaves out.
const (
	pageRuns        = 2000
	pageCalls       = 20_000
	pageFindings    = 200
	pageDetailBytes = 4 << 20 // of all input and output; after it each call gets a little
	callDetailBytes = 4 << 10
	leanDetailBytes = 160
	pageAnswerBytes = 32 << 10
)

// NewHTML returns the view of one page that needs no other file.
func NewHTML(w *bufio.Writer, style Style) View {
	style.Color, style.Width = false, 0
	return &htmlView{printer: printer{style, w}, rows: map[*runs.Run][]*callRow{}}
}

type htmlView struct {
	printer
	page               page
	rows               map[*runs.Run][]*callRow
	calls, detailBytes int
}

type page struct {
	Style                  template.CSS
	Script                 template.JS
	Headline, Outcome      string
	Cards                  []card
	Findings               []findingRow
	NotChecked, Caveats    []string
	Models                 []modelRow
	Runs                   []runSection
	Several                bool
	MoreRuns, MoreFindings int
}

type card struct{ Name, Value string }

type findingRow struct {
	Check                  filters.Check
	Level                  filters.Level
	Message, Advice, Place string
}

type modelRow struct {
	Model, Cost, Input, CacheWrite, CacheRead, Output string
	Share                                             float64
}

type runSection struct {
	Number                                   int
	Session, About, Started, Outcome, Answer string
	Cost, Tokens, Time, CallCount            string
	Lanes                                    []lane
	Axis                                     string
	Calls                                    []*callRow
	MoreCalls, MoreAgents                    int
}

type callRow struct {
	Mark, Agent, Tool, Subject, Outcome, Time string
	Status                                    events.CallStatus
	Colour                                    int
	Input, Output                             string
	Diff                                      []diffLine

	call *runs.Call // without its text
	end  int        // the line of its result
}

type diffLine struct{ Class, Text string }

func (v *htmlView) Want() events.Want {
	return events.WantText | events.WantUsage | events.WantInputs | events.WantOutcomes | events.WantOutputs
}

func (v *htmlView) Observe(u *runs.Update) {
	switch {
	case u.Kind == runs.CallEnded, u.Kind == runs.CallDenied && u.Call.Hidden:
		if v.calls++; v.calls <= pageCalls {
			v.rows[u.Run] = append(v.rows[u.Run], v.callRow(u))
		}
	case u.Kind == runs.CallDenied && u.Call.WasError:
		for _, row := range slices.Backward(v.rows[u.Run]) {
			if row.call.ID == u.Call.ID {
				row.Status, row.Outcome = events.CallDenied, string(events.CallDenied)
				row.Mark, _ = callMark(events.CallDenied)
				break
			}
		}
	case u.Kind == runs.RunEnded && len(v.page.Runs) == pageRuns:
		v.page.MoreRuns++
	case u.Kind == runs.RunEnded:
		v.page.Runs = append(v.page.Runs, v.runSection(u.Run))
		delete(v.rows, u.Run)
	}
}

func (v *htmlView) callRow(u *runs.Update) *callRow {
	c, st := u.Call, v.callStep(u.Run, u.Call)
	row := &callRow{
		Mark: st.mark, Agent: st.label, Tool: st.tool, Subject: v.detail(st.subject, 200), Outcome: st.outcome, Time: st.elapsed,
		Status: c.Outcome.Status, Colour: colourOf(c.Agent), end: u.Run.Last.Line,
		call: &runs.Call{Call: events.Call{ID: c.ID}, Agent: c.Agent, Line: c.Line, Started: c.Started, Duration: c.Duration, Timed: c.Timed},
	}
	if u.Event != nil && u.Event.Kind == events.ToolResult {
		row.end = u.Event.Line
	}
	limit := callDetailBytes
	if v.detailBytes > pageDetailBytes {
		limit = leanDetailBytes
	}
	// The clones let go of the text that was cut off.
	row.Output = strings.Clone(clipText(strings.TrimRight(v.text(v.unlessNamesOnly(c.Outcome.Output)), "\n"), limit))
	diff := clipText(strings.Join(v.diffLines(c.Changed().Diff), "\n"), limit)
	for line := range strings.Lines(diff) {
		row.Diff = append(row.Diff, diffLine{map[byte]string{'+': "add", '-': "del"}[line[0]], strings.Clone(strings.TrimSuffix(line, "\n"))})
	}
	if diff == "" {
		row.Input = strings.Clone(clipText(v.indented(c.Input), limit))
	}
	v.detailBytes += len(row.Input) + len(row.Output) + len(diff)
	return row
}

func colourOf(a *runs.Agent) int {
	if a.Number == 0 {
		return 0
	}
	return 1 + (a.Number-1)%5
}

func (v *htmlView) runSection(r *runs.Run) runSection {
	totals, rows := filters.VerdictOf(r, nil).Totals, v.rows[r]
	slices.SortStableFunc(rows, func(a, b *callRow) int { return a.call.Started.Compare(b.call.Started) })
	s := runSection{
		Number: r.Number, Session: cmp.Or(v.name(r.Session), "run "+grouped(int64(r.Number))),
		About:  join(" · ", r.Dialect.Title, v.name(r.Model), v.name(r.Dir()), v.place(r.Source, r.Line)),
		Answer: strings.Clone(clipText(v.answer(r), pageAnswerBytes)), Calls: rows,
		Cost: totalCost(totals), Tokens: totalTokens(totals), Time: totalTime(totals), CallCount: totalCalls(totals),
	}
	if !r.Started.IsZero() {
		s.Started = r.Started.Local().Format("2006-01-02 15:04")
	}
	for a := range r.Main.Walk() {
		s.MoreCalls += a.ShownCalls
	}
	s.MoreCalls = max(s.MoreCalls-len(rows), 0)
	s.Lanes, s.Axis = v.timeline(r, rows)
	s.MoreAgents = len(r.Subagents) + 1 - len(s.Lanes)
	return s
}

func (v *htmlView) Finish(verdict filters.Verdict) {
	p, t := &v.page, verdict.Totals
	p.Style, p.Script = template.CSS(pageStyle), template.JS(pageScript)
	p.Headline, _ = headline(verdict)
	p.Outcome, p.Several, p.NotChecked, p.Caveats = string(verdict.Outcome), t.Runs > 1, v.notChecked(verdict), caveats(t)
	p.Cards = []card{{"Cost", totalCost(t)}, {"Tokens", totalTokens(t)}, {"Cached", percent(t.CacheShare)}, {"Time", totalTime(t)}, {"Calls", totalCalls(t)}}
	if p.Several {
		p.Cards = append([]card{{"Runs", grouped(int64(t.Runs))}}, p.Cards...)
	}
	for _, f := range failuresFirst(verdict.Findings)[:min(len(verdict.Findings), pageFindings)] {
		p.Findings = append(p.Findings, findingRow{f.Check, f.Level, v.message(f), v.line(f.Advice, maxDetail), v.place(f.Source, f.Line)})
	}
	p.MoreFindings = verdict.Failures + verdict.Warnings - len(p.Findings)
	for _, m := range t.Models {
		p.Models = append(p.Models, modelRow{
			cmp.Or(v.name(m.Model), unknown), money(m.CostUSD), grouped(m.Tokens.Input), grouped(m.Tokens.CacheWrite),
			grouped(m.Tokens.CacheRead), grouped(m.Tokens.Output), percentOf(size(t, m.CostUSD, m.Tokens) / max(size(t, t.CostUSD, t.Tokens), 1e-9)),
		})
	}
	slices.SortFunc(p.Runs, func(a, b runSection) int { return cmp.Compare(a.Number, b.Number) })
	for i := range p.Runs {
		p.Runs[i].Outcome = string(verdict.OfRun(p.Runs[i].Number))
	}
	// The template is fixed, so only the writer can fail, which keeps its error.
	_ = template.Must(template.New("report").Parse(pageTemplate)).Execute(v.w, p)
}

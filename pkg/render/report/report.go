// Package report is the view of runs as one HTML page that needs no other file.
package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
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

// New returns the view of one page that needs no other file.
func New(w *bufio.Writer, guard safe.Guard) render.View {
	return &htmlView{Guard: guard, w: w, rows: map[*runs.Run][]*callRow{}, failed: map[*runs.Call]*callRow{}}
}

type htmlView struct {
	render.Base
	safe.Guard
	w                  *bufio.Writer
	page               page
	rows               map[*runs.Run][]*callRow
	failed             map[*runs.Call]*callRow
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

func (v *htmlView) Want() render.Want {
	want := events.WantInputs | events.WantOutcomes | events.WantOutputs
	return render.Want{Events: want, RunVerdicts: true}
}

func (v *htmlView) Observe(u *runs.Update) {
	switch {
	case u.Kind == runs.CallEnded, u.Kind == runs.CallDenied && u.Call.Hidden:
		if v.calls++; v.calls <= pageCalls {
			row := v.callRow(u)
			v.rows[u.Run] = append(v.rows[u.Run], row)
			if row.Status == events.CallError {
				v.failed[u.Call] = row
			}
		}
	case u.Kind == runs.CallDenied && u.Call.WasError:
		if row := v.failed[u.Call]; row != nil {
			row.Status, row.Outcome = events.CallDenied, string(events.CallDenied)
			row.Mark = phrase.CallMark(events.CallDenied)
		}
	}
}

func (v *htmlView) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	if len(v.page.Runs) == pageRuns {
		v.page.MoreRuns++
	} else {
		v.page.Runs = append(v.page.Runs, v.runSection(r, verdict))
	}
	delete(v.rows, r)
}

func (v *htmlView) callRow(u *runs.Update) *callRow {
	c := u.Call
	row := &callRow{
		Mark: phrase.CallMark(c.Outcome.Status), Agent: c.Agent.Label, Tool: v.Line(phrase.ToolName(c.Tool), 40),
		Subject: v.Detail(c.Target, 200), Outcome: phrase.Outcome(v.Guard, c), Time: phrase.DurationIf(c.Duration, c.Timed),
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
	row.Output = strings.Clone(strings.TrimRight(v.Excerpt(v.UnlessNamesOnly(c.Outcome.Output), limit, ""), "\n"))
	diff := v.Excerpt(strings.Join(v.DiffLines(phrase.Diff(c)), "\n"), limit, "")
	for line := range strings.Lines(diff) {
		row.Diff = append(row.Diff, diffLine{map[byte]string{'+': "add", '-': "del"}[line[0]], strings.Clone(strings.TrimSuffix(line, "\n"))})
	}
	if diff == "" {
		row.Input = strings.Clone(v.Excerpt(v.Indented(c.Input), limit, ""))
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

func (v *htmlView) runSection(r *runs.Run, verdict filters.Verdict) runSection {
	totals := verdict.Totals
	rows := v.rows[r]
	slices.SortStableFunc(rows, func(a, b *callRow) int { return a.call.Started.Compare(b.call.Started) })
	s := runSection{
		Outcome: string(verdict.Outcome),
		Number:  r.Number, Session: cmp.Or(v.Name(r.Session), "run "+phrase.Grouped(int64(r.Number))),
		About:  phrase.Join(" · ", r.Dialect.Title, v.Name(r.Model), v.Name(r.Dir()), v.Place(r.Source, r.Line)),
		Answer: strings.Clone(phrase.Answer(v.Guard, r, pageAnswerBytes)), Calls: rows,
		Cost: phrase.TotalCost(totals), Tokens: phrase.TotalTokens(totals), Time: phrase.TotalTime(totals), CallCount: phrase.TotalCalls(totals),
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
	p.Headline = phrase.Headline(verdict)
	p.Outcome, p.Several, p.NotChecked, p.Caveats = string(verdict.Outcome), t.Runs > 1, phrase.NotChecked(v.Guard, verdict), phrase.Caveats(t)
	p.Cards = []card{{"Cost", phrase.TotalCost(t)}, {"Tokens", phrase.TotalTokens(t)}, {"Cached", phrase.Percent(t.CacheShare)}, {"Time", phrase.TotalTime(t)}, {"Calls", phrase.TotalCalls(t)}}
	if p.Several {
		p.Cards = append([]card{{"Runs", phrase.Grouped(int64(t.Runs))}}, p.Cards...)
	}
	for _, f := range phrase.FailuresFirst(verdict.Findings)[:min(len(verdict.Findings), pageFindings)] {
		p.Findings = append(p.Findings, findingRow{f.Check, f.Level, phrase.Finding(v.Guard, f), v.Line(f.Advice, phrase.MaxDetail), v.Place(f.Source, f.Line)})
	}
	p.MoreFindings = verdict.Failures + verdict.Warnings - len(p.Findings)
	for _, m := range t.Models {
		p.Models = append(p.Models, modelRow{
			cmp.Or(v.Name(m.Model), phrase.Unknown), phrase.Money(m.CostUSD), phrase.Grouped(m.Tokens.Input), phrase.Grouped(m.Tokens.CacheWrite),
			phrase.Grouped(m.Tokens.CacheRead), phrase.Grouped(m.Tokens.Output), percentOf(phrase.Weight(t, m.CostUSD, m.Tokens) / max(phrase.Weight(t, t.CostUSD, t.Tokens), 1e-9)),
		})
	}
	slices.SortFunc(p.Runs, func(a, b runSection) int { return cmp.Compare(a.Number, b.Number) })
	// The template is fixed, so only the writer can fail, which keeps its error.
	_ = template.Must(template.New("report").Parse(pageTemplate)).Execute(v.w, p)
}

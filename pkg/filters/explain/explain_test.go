package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// A log is a made-up run, written step by step.
type log struct {
	strings.Builder
	replies int
}

func (l *log) add(second int, format string, args ...any) {
	members := fmt.Sprintf(format, args...)
	fmt.Fprintf(l, `{"session_id":"s","timestamp":"2026-01-01T00:00:%02dZ",%s}`+"\n", second, members)
}

// reply adds a reply with its fresh and cached input, which runs commands at the same time.
func (l *log) reply(second, fresh, cached int, commands ...string) {
	l.replies++
	for _, command := range commands {
		l.add(second, `"type":"assistant","message":{"id":"m%d","model":"claude-sonnet-4-5","content":[`+
			`{"type":"tool_use","id":%[2]q,"name":"Bash","input":{"command":%[2]q,"description":"%[1]d"}}],`+
			`"usage":{"input_tokens":%[3]d,"cache_read_input_tokens":%d}}`, l.replies, command, fresh, cached)
	}
}

func (l *log) result(second int, command string, bytes int, failed bool) {
	l.add(second, `"type":"user","message":{"content":[`+
		`{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%v}]}`,
		command, strings.Repeat("\n", bytes), failed)
}

func (l *log) explain(t *testing.T) explain.Explanation {
	t.Helper()
	all, err := runs.ReadAll(t.Context(), ndjson.From("log", strings.NewReader(l.String())), runs.Options{})
	if err != nil || len(all) != 1 {
		t.Fatalf("got %d runs and %v", len(all), err)
	}
	return explain.Of(all[0])
}

func TestOf(t *testing.T) {
	var l log
	l.add(0, `"type":"system","subtype":"init","claude_code_version":"2.1.0","tools":[]`)
	l.reply(2, 100, 9900, "big", "small")
	l.result(5, "small", 10_000, false)
	l.result(6, "big", 30_000, false)
	l.reply(7, 8000, 10_000, "test")
	l.result(8, "test", 5, true)
	l.add(8, `"type":"system","subtype":"api_retry","attempt":1,"retry_delay_ms":3000`)
	l.reply(12, 18_000, 0, "test")
	l.result(13, "test", 5, true)
	l.add(13, `"type":"system","subtype":"compact_boundary"`)
	l.reply(14, 5000, 0, "test")
	l.result(15, "test", 5, true)
	e := l.explain(t)

	var points []string
	for _, p := range e.Context {
		points = append(points, fmt.Sprint(p.Tokens.Context(), p.Missed, p.Compacted))
	}
	if !slices.Equal(points, []string{"10000 0 false", "18000 0 false", "18000 10000 false", "5000 0 true"}) {
		t.Errorf("context: got %q", points)
	}
	o := e.Outputs[0]
	if o.Subject != "big" || o.Bytes != 30_000 || o.Tokens != 6000 || o.Reply != 2 || o.Replies != 2 {
		t.Errorf("largest output: got %+v", o)
	}
	r := e.Repeats[0]
	if len(e.Repeats) != 1 || r.Count != 3 || r.Failed != 3 || r.Idle != 2 || !r.SameError {
		t.Errorf("repeats: got %+v", e.Repeats)
	}
	if want := e.Context[2].Cost.USD + e.Context[3].Cost.USD; r.Cost.USD != want || want == 0 {
		t.Errorf("the repeats cost %v, want %v", r.Cost.USD, want)
	}
	const s = time.Second
	if want := (explain.Time{Total: 15 * s, Split: true, Tools: 7 * s, Retries: 3 * s, Model: 5 * s}); e.Time != want {
		t.Errorf("time: got %+v", e.Time)
	}
}

func TestGrowthIsNotBlamedAcrossRepliesWithoutUsage(t *testing.T) {
	var l log
	l.add(0, `"type":"system","subtype":"init","claude_code_version":"2.1.0","tools":[]`)
	for i, fresh := range []int{1000, 0, 9000} {
		l.reply(i, fresh, 0, "cat")
		l.result(i, "cat", 9000, false)
	}
	if e := l.explain(t); !e.Partial || e.Outputs[0].Tokens != 0 {
		t.Errorf("got %v and %+v", e.Partial, e.Outputs[0])
	}
}

func TestStandouts(t *testing.T) {
	run := func(usd float64, seconds time.Duration) explain.Measures {
		return explain.MeasuresOf(stats.Totals{CostUSD: &usd, Duration: seconds * time.Second})
	}
	got := explain.Standouts([]explain.Measures{run(1, 1), run(1, 9), run(3, 9), {}, run(1, 1), run(5, 1)})
	want := []explain.Standout{
		{Index: 5, Measure: explain.ByCost, Ratio: 5, Median: 1},
		{Index: 2, Measure: explain.ByCost, Ratio: 3, Median: 1},
		{Index: 1, Measure: explain.ByTime, Ratio: 9, Median: 1},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

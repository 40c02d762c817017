package runs

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// ended returns the runs in some files, each given as its lines.
func ended(t *testing.T, files ...[]string) (runs []*Run) {
	t.Helper()
	var sources []ndjson.Source
	for i, lines := range files {
		sources = append(sources, ndjson.From(fmt.Sprint(i), strings.NewReader(strings.Join(lines, "\n")))...)
	}
	for u, err := range Follow(t.Context(), sources, Options{Options: agents.Options{Want: events.WantAll}}) {
		if err != nil {
			t.Fatal(err)
		}
		if u.Kind == RunEnded {
			runs = append(runs, u.Run)
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Number - b.Number })
	return runs
}

func begin(session string) string {
	return `{"type":"system","subtype":"init","session_id":"` + session + `"}`
}

func result(session, more string) string {
	return `{"type":"result","subtype":"success","result":"Done.","session_id":"` + session + `"` + more + `}`
}

func spawn(parent, id string) string {
	return `{"type":"assistant","parent_tool_use_id":"` + parent + `","message":{"content":[{"type":"tool_use","name":"Agent","id":"` + id + `"}]}}`
}

func TestRunBoundaries(t *testing.T) {
	const hook = `{"type":"system","subtype":"hook_started","session_id":"early"}`
	for _, test := range []struct {
		name  string
		lines []string
		want  string
	}{
		{"interleaved", []string{begin("a"), begin("b"), result("a", ""), result("b", "")}, "a completed, b completed"},
		{
			"a crash keeps its place",
			[]string{begin("a"), begin("b"), result("b", ""), begin("c"), result("c", "")},
			"a unfinished, b completed, c completed",
		},
		{"a crash that was resumed", []string{begin("a"), begin("a"), result("a", "")}, "a unfinished"},
		{"work after the result", []string{begin("a"), result("a", ""), spawn("", "x")}, "a unfinished"},
		{"a hook under another id", []string{hook, begin("a"), result("a", "")}, "a completed"},
		{"a start that died in its hook", []string{begin("a"), result("a", ""), hook}, "a completed, early unfinished"},
	} {
		var got []string
		for _, r := range ended(t, test.lines) {
			got = append(got, r.Session+" "+string(r.Main.Status))
		}
		if got := strings.Join(got, ", "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestRunningTotalsAreNotAddedAcrossFiles(t *testing.T) {
	qwen := func(input int) []string {
		return []string{result("q", fmt.Sprintf(`,"usage":{"input_tokens":%d,"total_tokens":%[1]d}`, input))}
	}
	runs := ended(t, qwen(100), qwen(250))
	if got := runs[1].Usage.Tokens.Input; got != 150 {
		t.Errorf("the resumed run has %d input tokens, want 150", got)
	}
}

func TestAnUnclosedTurnAddsALowerBound(t *testing.T) {
	const block = `{"type":"assistant","message":{"id":"m","usage":{"input_tokens":7}}}`
	usage := ended(t, []string{begin("a"), result("a", `,"total_cost_usd":1,"usage":{"input_tokens":10}`), begin("a"), block, block})[0].Usage
	if usage.Tokens.Input != 17 || usage.Cost.USD != 1 || usage.Exact {
		t.Errorf("got %+v, want at least 17 tokens and $1", usage)
	}
}

func TestEveryAgentIsInTheTreeOnce(t *testing.T) {
	deep := []string{spawn("", "0")}
	for i := range 10_000 {
		deep = append(deep, spawn(fmt.Sprint(i), fmt.Sprint(i+1)))
	}
	for name, lines := range map[string][]string{
		"its own parent": {spawn("a", "a"), spawn("a", "a")},
		"a circle":       {spawn("a", "b"), spawn("b", "c"), spawn("c", "a")},
		"deep":           deep,
	} {
		r, walked := ended(t, lines)[0], 0
		for range r.Main.Walk() {
			walked++
		}
		if walked != len(r.Subagents)+1 || walked < len(lines) {
			t.Errorf("%s: the tree has %d agents, and the run %d subagents", name, walked, len(r.Subagents))
		}
	}
}

func TestNoSessionIsForgotten(t *testing.T) {
	const sessions = 3 * recentSessions
	var lines []string
	for turn := 1; turn <= 2; turn++ {
		for session := range sessions {
			usage := fmt.Sprintf(`,"total_cost_usd":%g,"modelUsage":{"m":{"inputTokens":%d,"costUSD":%[1]g}}`, 0.1*float64(turn), 100*turn)
			lines = append(lines, result(fmt.Sprint(session), usage))
		}
	}
	// The same again is a copy.
	runs := ended(t, lines, lines)
	for _, r := range runs {
		if got := r.Usage.Models.Of("m"); got.Tokens.Input != 100 || math.Abs(got.Cost.USD-0.1) > 1e-12 {
			t.Fatalf("run %d spent %+v, want 100 tokens and $0.10", r.Number, got)
		}
	}
	if len(runs) != 2*sessions {
		t.Errorf("got %d runs, want %d", len(runs), 2*sessions)
	}
}

// This fails if a field is added to a session or its figures, but not to their lists.
func TestAnArchivedSessionComesBackWhole(t *testing.T) {
	want := &pastSession{}
	next := int64(0)
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
		next += 1000
		switch v.Kind() {
		case reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case reflect.String:
			v.SetString(fmt.Sprint(next))
		case reflect.Bool:
			v.SetBool(true)
		case reflect.Float64:
			v.SetFloat(float64(next) / 7)
		case reflect.Pointer:
		default:
			v.SetInt(-next)
		}
	}
	fill(reflect.ValueOf(want).Elem())
	want.open = 0
	var a archive
	a.store(1, new(pastSession))
	a.store(2, want)
	if got := a.take(2); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

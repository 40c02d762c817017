// Package dialecttest lets an agent's tests say in a line what should come of a stream.
package dialecttest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// Cases are inputs, each with what should come of it.
type Cases []struct{ Name, Input, Want string }

// Check compares each case's summary: the verdict (or "retry"), its findings, the
// answer of the last run, and the runs, calls and tokens. A lower bound has a ">".
func Check(t *testing.T, cases Cases) {
	t.Helper()
	for _, c := range cases {
		for _, want := range []events.Want{0, events.WantAll} {
			verdict, last := Read(t, c.Input, filters.Policy{}, want)
			if got := summary(verdict, last); got != c.Want {
				t.Errorf("%s:\n got %s\nwant %s", c.Name, got, c.Want)
				break
			}
		}
	}
}

// Read returns the verdict on a stream, and the run that ended last, with its story.
func Read(t *testing.T, input string, policy filters.Policy, want events.Want) (filters.Verdict, *runs.Run) {
	t.Helper()
	judge, err := filters.NewJudge(policy)
	if err != nil {
		t.Fatal(err)
	}
	last := &lastRun{want: want | events.WantStory, run: new(runs.Run)}
	sources := ndjson.From("input", strings.NewReader(input))
	if err := runs.Observe(t.Context(), sources, runs.Options{}, judge, last); err != nil {
		t.Fatal(err)
	}
	return judge.Verdict(), last.run
}

type lastRun struct {
	want events.Want
	run  *runs.Run
}

func (l *lastRun) Want() events.Want { return l.want }

func (l *lastRun) Observe(u *runs.Update) {
	if u.Kind == runs.RunEnded {
		l.run = u.Run
	}
}

func summary(v filters.Verdict, last *runs.Run) string {
	text := string(v.Outcome)
	if v.Retryable {
		text = "retry"
	}
	for _, f := range v.Findings {
		text += " " + string(f.Check)
	}
	tokens := tellTokens(v.Totals.Tokens, v.Totals.Exact)
	return fmt.Sprintf("%s [%s] %d/%d/%s", text, last.Answer, v.Totals.Runs, v.Totals.ToolCalls, tokens)
}

func tellTokens(tokens events.Tokens, exact bool) string {
	if exact {
		return fmt.Sprint(tokens.Total())
	}
	return fmt.Sprint(">", tokens.Total())
}

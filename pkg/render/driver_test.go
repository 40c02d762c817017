package render_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/runs"
)

// A recorder notes the calls whose order the contract promises.
type recorder struct {
	render.Base
	want  render.Want
	calls []string
}

func (r *recorder) note(format string, values ...any) {
	r.calls = append(r.calls, fmt.Sprintf(format, values...))
}

func (r *recorder) Want() render.Want         { return r.want }
func (r *recorder) Finding(f filters.Finding) { r.note("finding %s", f.Check) }
func (r *recorder) RunVerdict(run *runs.Run, v filters.Verdict) {
	r.note("%s %d", v.Outcome, run.Number)
}
func (r *recorder) Finish(v filters.Verdict) { r.note("finish %s", v.Outcome) }

func (r *recorder) Observe(u *runs.Update) {
	switch u.Kind {
	case runs.RunStarted:
		r.note("start %d", u.Run.Number)
	case runs.RunEnded:
		r.note("end %d", u.Run.Number)
	}
}

func TestDriverKeepsTheOrderOfTheContract(t *testing.T) {
	var sources []ndjson.Source
	for _, name := range []string{"claude/coding.jsonl", "qwen/coding.jsonl"} {
		text, err := os.ReadFile("../../fixtures/" + name)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, ndjson.From(name, bytes.NewReader(text))...)
	}
	judge, err := filters.NewJudge(filters.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	eager := &recorder{want: render.Want{Findings: true, RunVerdicts: true}}
	modest := &recorder{}
	driver := render.NewDriver(judge, eager, modest)
	for u, err := range runs.Follow(t.Context(), sources, runs.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		driver.Observe(u)
	}
	judge.Report(filters.Finding{Check: filters.AgentExit, Message: "it exited with 1"})
	driver.Finish()

	for view, want := range map[*recorder]string{
		eager:  "start 1, end 1, pass 1, start 2, end 2, finding agent-exit, fail 2, finish fail",
		modest: "start 1, end 1, start 2, end 2, finish fail",
	} {
		if got := strings.Join(view.calls, ", "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

package dialecttest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// A Story is an input, and the steps that each of its runs should have.
type Story = struct{ Name, Input, Want string }

// CheckStories reads each input as a file with a name, whole and a record at a time.
func CheckStories(t *testing.T, file string, tests []Story) {
	t.Helper()
	for _, test := range tests {
		for _, reader := range []*recordReader{{rest: test.Input}, {rest: test.Input, single: true}} {
			all, err := runs.ReadAll(t.Context(), ndjson.From(file, reader), runs.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var stories []string
			for _, run := range all {
				stories = append(stories, tellStory(run))
			}
			if got := strings.Join(stories, " | "); got != test.Want {
				t.Errorf("%s:\n got %s\nwant %s", test.Name, got, test.Want)
			}
		}
	}
}

type recordReader struct {
	rest   string
	single bool
}

func (r *recordReader) Read(buffer []byte) (int, error) {
	next := r.rest
	if end := strings.IndexByte(next, '\n'); end >= 0 && r.single {
		next = next[:end+1]
	}
	n, err := strings.NewReader(next).Read(buffer)
	r.rest = r.rest[n:]
	return n, err
}

// tellStory gives a run's agent, its steps, its subagents and its tokens.
func tellStory(run *runs.Run) string {
	words := []string{run.Dialect.Name}
	for _, step := range run.Story.Steps {
		text := tellStep(run, step)
		if step.Agent != run.Main {
			text = step.Agent.Label + ": " + text
		}
		words = append(words, text)
	}
	for _, agent := range run.Subagents {
		words = append(words, fmt.Sprint(agent.Label, " of ", agent.Parent.Label, " ", agent.Status))
	}
	if run.Gap().Kind == runs.UnknownRecord {
		words = append(words, "may hide a call")
	}
	bound := map[bool]string{false: ">"}[run.Usage.Exact]
	return strings.Join(append(words, fmt.Sprint(bound, run.Usage.Tokens.Total())), "; ")
}

func tellStep(run *runs.Run, step runs.Step) string {
	switch step.Kind {
	case events.ToolCall:
		c := step.Call
		text := fmt.Appendf(nil, "%s(%s) %s", c.Kind, c.Target, c.Outcome.Status)
		for _, change := range c.Changes {
			path := run.Relative(change.Path)
			text = fmt.Appendf(text, " [%s %s +%d -%d]", change.Action, path, change.Added, change.Removed)
		}
		return string(text)
	case events.Result:
		endings := map[events.Ending]string{
			events.Succeeded: "succeeded", events.StoppedEarly: "stopped", events.Errored: "failed",
		}
		later := map[bool]string{true: " for now"}[step.Report.Remedy == events.Wait]
		return fmt.Sprintf("%s%s %q", endings[step.Report.Ending], later, run.Answer)
	default:
		return strings.TrimSpace(step.Kind.String() + " " + step.Text)
	}
}

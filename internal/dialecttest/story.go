package dialecttest

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// CheckStories compares the steps of each case's runs. It reads the input as a file
// with a name, whole and a byte at a time.
func CheckStories(t *testing.T, file string, tests Cases) {
	t.Helper()
	for _, test := range tests {
		whole, slow := strings.NewReader(test.Input), iotest.OneByteReader(strings.NewReader(test.Input))
		for _, reader := range []io.Reader{whole, slow} {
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
	return strings.Join(append(words, tellTokens(run.Usage.Tokens, run.Usage.Exact)), "; ")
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
		ending := endings[step.Report.Ending]
		if step.Report.Remedy == events.Wait {
			ending += " for now"
		}
		return fmt.Sprintf("%s %q", ending, run.Answer)
	default:
		return strings.TrimSpace(step.Kind.String() + " " + step.Text)
	}
}

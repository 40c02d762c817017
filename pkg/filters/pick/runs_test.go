package pick_test

import (
	"fmt"
	"testing"

	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/runs"
)

func TestRuns(t *testing.T) {
	sessions := []string{"2abc", "E5c560fa-1", "10181234-5678", "0077-x", ""}
	for text, want := range map[string]string{
		"2": "[2]", "2-3": "[2 3]", "4-": "[4 5]", "1, 5": "[1 5]", "9": "[]", "last": "[5]", "failed,1": "[1 3]",
		"e5C": "[2]", "2a": "[1]", "10181234": "[3]", "10181234-56": "[3]", "007": "[4]",
		"": "error", "1,": "error", "0": "error", "3-2": "error", "-1": "error",
	} {
		selection, err := pick.ParseRuns(text)
		if err != nil {
			if want != "error" {
				t.Errorf("%q: %v", text, err)
			}
			continue
		}
		survey := pick.Survey{Selections: []*pick.Runs{selection}}
		for i, session := range sessions {
			survey.Observe(&runs.Update{Kind: runs.RunEnded, Run: &runs.Run{Number: i + 1, Session: session}})
		}
		survey.Failed(3)
		survey.Finish()
		var picked []int
		for i := range sessions {
			// A run's id may not be known yet when it begins.
			if selection.Has(&runs.Run{Number: i + 1}) {
				picked = append(picked, i+1)
			}
		}
		if got := fmt.Sprint(picked); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

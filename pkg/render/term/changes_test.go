package term

import (
	"bufio"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/changes"
)

func TestTheBarOfAChangeFitsTheTerminal(t *testing.T) {
	for _, test := range []struct{ width, added, want int }{{80, 1, 1}, {20, 1, 0}, {80, 500, 39}, {20, 500, 0}} {
		var out strings.Builder
		w := bufio.NewWriter(&out)
		v := changesView{printer: printer{Style{Width: test.width}, w}}
		v.printFiles([]changes.File{{Path: "f", Status: events.FileModified, Added: test.added, Counted: true}})
		_ = w.Flush()
		if got := strings.Count(out.String(), "+") - 1; got != test.want {
			t.Errorf("%+v: got %q", test, out.String())
		}
	}
}

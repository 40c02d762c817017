package value

import (
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/ndjson"
)

// FuzzEndOfCanonical wants a string to be copied just if decoding and quoting it changes nothing.
func FuzzEndOfCanonical(f *testing.F) {
	for _, odd := range []string{
		`\"`, `\\`, `\\\"`, `\\u`, `\/`, `\\/`, `\u00e9`,
		`\u001b`, `\u001B`, `\u000a`, "é", "\x7f", "\xff", `\n\t`,
	} {
		for before := range 34 {
			f.Add(strings.Repeat("a", before) + odd)
			f.Add(`\n` + strings.Repeat("a", before) + odd + strings.Repeat("b", 20))
		}
	}
	f.Fuzz(func(t *testing.T, inside string) {
		quoted := `"` + inside + `"`
		if ndjson.Check([]byte(quoted)) != nil {
			t.Skip()
		}
		end, canonical := endOfCanonical("["+quoted+`,"the next string"]`, 2)
		unchanged := string(appendQuoted(nil, unquoted(inside), false)) == quoted
		if end != 1+len(quoted) || canonical != unchanged {
			t.Errorf("%s: got the end %d and %v, want %d and %v", quoted, end, canonical, 1+len(quoted), unchanged)
		}
	})
}

package assertion_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/filters/assertion"
	"github.com/streamq/streamq/pkg/filters/jq"
)

const value = `{"n":1,"k":"n","none":null,"list":[{"a":1},{"a":2,"b":3}],"cost":null,"tokens":{"input":5}}`

// outcomes has filters by what their message must hold. "" is for those that pass.
var outcomes = map[string][]string{
	"": {
		`.n == 1`, `.none < 1`, `.list[].a > 0`, `.list[-1].b == 3`, `.list[1:][0]["a"] == 2`, `.[.k] == 1`,
		`.list[.n].a == 2`, `"\(.n)" == "1"`, `-.n < 0`, `{n} == {"n":1}`, `. as {$n, list: [{$a}]} | $n == $a`,
		`reduce .list[] as {$a} (0; . + $a) == 3`, `getpath(["list", 0, "a"]) == 1`, `def f: .n; f == 1 # why`,
		`(.list[].a |= . + 1) | .list[0].a == 2`, `del(.x) | .n == 1`, `(.x = 1) | .x == 1`, `[..] | length > 0`,

		`.x == null`, `null == .x.y`, `.x | . == null`, `(.x // []) | length == 0`, `(.x // .y // 0) == 0`,
		`(.x | .y) == null`, `.x? | not`, `.x.y? | not`, `[.x[]?] == []`, `(.x.y)? | not`, `(try .x) | not`,
		`has("x") | not`, `if has("x") then .x > 1 else true end`, `.x == null or .x > 1`, `getpath(["x"]) == null`,
		`all(.list[]; (.b // 0) < 5)`, `.cost == null`, `(.cost // 0) < 1`, `.tokens.input? < 9`,
		`(.list | first.a) == 1`, `(.list | last | .a) == 2`, `(([] | first) // 0) < 1`, `first(.list[].a) == 1`,
	},
	`reads "x", which is missing`: {
		`.x < 1`, `.x | length == 0`, `.["x"] != 1`, `."x" != 1`, `.none.x != 1`, `.list[].x != 1`,
		`.x < 1 and (.y // 0) == 0`, `.x == null and .x < 1`, `(.x < 1) // true`, `((.x | length) // 0) == 0`,
		`(.x < 1)?`, `try (.x < 1) catch true`, `(.y // .x) < 1`, `.none?.x < 1`, `[.list[] | select(.x)] == []`,
		`{x} | .x < 1`, `. as {$x} | $x < 1`, `. as {list: [{x: $v}]} | $v < 1`, `getpath(["x"]) < 1`,
		`. as $v | $v.x < 1`,
		`def f: .x; f < 1`, `"\(.x)" != ""`, `if .x then false else true end`, `.x < 1 or "null // exact" == ""`,
	},
	"reads 0, which is missing": {`([] | first) < 1`},
	"reads -1, which":           {`([] | last) < 1`},
	"reads 2, which is missing": {`.list[2] != 1`, `(.list | nth(2)) < 1`},
	"rests on cost, which":      {`.cost < 1`, `has("cost") and .cost < 1`, `.cost < 1 and (.x // 0) == 0`},
	"rests on tokens, which":    {`.tokens.input < 9`, `.tokens == null or (.tokens | add) < 9`},
	"is false":                  {`.n == 2`, `true, false`},
	"is not true":               {`.n`, `.x?`},
	"yields nothing":            {`empty`, `.list[] | select(.a > 5)`},
	"cannot be evaluated":       {`true, error`, `.n.a`, `"a" | halt_error`},
}

func TestCheck(t *testing.T) {
	for want, filters := range outcomes {
		for _, filter := range filters {
			a, err := assertion.Compile(filter)
			if err != nil {
				t.Errorf("%s: %v", filter, err)
				continue
			}
			message, detail := a.Check([]byte(value), "cost", "tokens")
			if (message == "") != (want == "") || !strings.Contains(message, want) {
				t.Errorf("%s: got %q (%s), want %q", filter, message, detail, want)
			}
		}
	}
}

func TestCompileErrors(t *testing.T) {
	for _, filter := range []string{"", " ", "# nothing", ".a |", "nosuch(1)", "$__unknown"} {
		if _, err := assertion.Compile(filter); err == nil || strings.Contains(err.Error(), "__read") {
			t.Errorf("%q: got %v", filter, err)
		}
	}
}

// FuzzCheck holds that checking the reads never makes a filter pass that jq finds untrue.
func FuzzCheck(f *testing.F) {
	for _, filters := range outcomes {
		for _, filter := range filters {
			f.Add(filter)
		}
	}
	f.Fuzz(func(t *testing.T, filter string) {
		plain, err := jq.Compile(filter, jq.Options{})
		if err != nil || strings.Contains(filter, "*") { // a repeated string can fill the memory
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		holds := true
		for output, err := range plain.Eval(ctx, []byte(value)) {
			holds = holds && err == nil && string(output) == "true"
		}
		a, err := assertion.Compile(filter)
		if err != nil || ctx.Err() != nil {
			return
		}
		if message, _ := a.Check([]byte(value)); message == "" && !holds {
			t.Errorf("%s passes", filter)
		}
	})
}

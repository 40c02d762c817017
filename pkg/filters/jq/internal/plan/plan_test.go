package plan_test

import (
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq/internal/plan"
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

func TestOnlyWhatAFilterCanTouchIsKept(t *testing.T) {
	const record = `{"a":{"x":1,"y":2},"b":[{"x":3,"y":4}],"k":"x"}`
	for filter, want := range map[string]string{
		"inputs":                                 record,
		"inputs | ..":                            record,
		"inputs | type":                          `{}`,
		"inputs.a.x":                             `{"a":{"x":1}}`,
		"inputs | select(.a) | .b[].y":           `{"a":{},"b":[{"y":4}]}`,
		"inputs | .a[]":                          `{"a":{"x":1,"y":2}}`,
		"inputs | .a[.k]":                        `{"a":{"x":1,"y":2},"k":"x"}`,
		"inputs.b[1:]":                           `{"b":[{"x":3,"y":4}]}`,
		"inputs | (.a // .b[0]).x":               `{"a":{"x":1},"b":[{"x":3}]}`,
		"inputs | {n: (.b | map(.x))}":           `{"b":[{"x":3}]}`,
		"inputs as {a: {$y}} | $y":               `{"a":{"y":2}}`,
		"def f(g): .a | g; inputs | f(.y)":       `{"a":{"y":2}}`,
		"def f: .x | f; inputs.a | f":            `{"a":{"x":1,"y":2}}`,
		"reduce inputs as $r ({}; .[$r.k] += 1)": `{"k":"x"}`,
		"reduce inputs as $r (0; $r.a) | .x":     `{"a":{"x":1,"y":2}}`,
		"inputs as $r | path($r.k)":              record,
	} {
		program, mistake := tree.Resolve(filter, tree.Options{})
		if mistake != nil {
			t.Fatal(mistake.Message)
		}
		copier := value.Copier{Reader: new(value.Decoder)}
		if got := copier.Copy(ndjson.Parse([]byte(record)), plan.Project(program.Root, true)).JSON(); got != want {
			t.Errorf("%s: got %s, want %s", filter, got, want)
		}
	}
}

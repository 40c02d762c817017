package jq_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq"
	"github.com/streamq/streamq/pkg/ndjson"
)

var variables = jq.Options{Named: []jq.Variable{
	{Name: "text", JSON: []byte(`"a"`)}, {Name: "object", JSON: []byte(`{"a":1}`)}, {Name: "v", JSON: []byte(`null`)},
}}

func compile(tb testing.TB, filter string) *jq.Program {
	tb.Helper()
	program, err := jq.Compile(filter, variables)
	if err != nil {
		tb.Fatalf("Compile(%s): %v", filter, err)
	}
	return program
}

// transcript returns all that a job writes and reports, in order.
func transcript(tb testing.TB, program *jq.Program, job jq.Job, input string) string {
	tb.Helper()
	var b strings.Builder
	job.Sources, job.Output, job.Stderr = ndjson.From("in", strings.NewReader(input)), &b, &b
	job.Report = func(problem jq.Problem) { fmt.Fprintln(&b, problem) }
	outcome, err := program.Run(tb.Context(), job)
	fmt.Fprintln(&b, outcome, err)
	return b.String()
}

func checkPlanner(t *testing.T, filter string, job jq.Job, input string) {
	t.Helper()
	unplanned := compile(t, filter)
	unplanned.Unplan()
	if got, want := transcript(t, compile(t, filter), job, input), transcript(t, unplanned, job, input); got != want {
		t.Fatalf("%s\nas %+v on\n%s\nplanned:\n%s\nunplanned:\n%s", filter, job, input, got, want)
	}
}

func checkRandomFilter(t *testing.T, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	filter := filters.expand(r, "<T>", 1+r.IntN(4))
	job := jq.Job{Format: jq.Format{Pretty: r.IntN(4) == 0, Indent: " ", Raw: r.IntN(2) == 0, SortKeys: r.IntN(8) == 0}}
	switch r.IntN(10) {
	case 0:
		job.Slurp = true
	case 1:
		job.Slurp, filter = true, "map(try ("+filter+") catch .)"
	case 2:
		job.NullInput, filter = true, "inputs | try ("+filter+") catch ."
	case 3:
		filter = "., input | " + filter
	}
	checkPlanner(t, filter, job, records.expand(r, strings.Repeat("<R>\n", 12), 4))
}

func TestPlannerChangesNoResult(t *testing.T) {
	for seed := range uint64(2000) {
		checkRandomFilter(t, seed)
	}
}

func FuzzPlanner(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(checkRandomFilter)
}

// FuzzRecords sets arbitrary input against filters that copy, route and project it.
func FuzzRecords(f *testing.F) {
	f.Add(`{"a":{"b":[1.0,1e2,{"c":"\u00e9\/"}],"b":{ }},"\u0062" : -0.00000001}`)
	f.Fuzz(func(t *testing.T, input string) {
		// A malformed string is found only by a filter that looks at it.
		if everything := transcript(t, compile(t, "[..] | empty"), jq.Job{}, input); strings.Contains(everything, "malformed") {
			transcript(t, compile(t, ". , .a?, tojson"), jq.Job{}, input)
			return
		}
		for _, filter := range []string{".", `select(.a.b? != "x") | .a[]?`, "del(.b)", "{a}, tojson"} {
			checkPlanner(t, filter, jq.Job{Format: jq.Format{Pretty: len(input)%2 == 0, Indent: "\t"}}, input)
		}
	})
}

func TestChangingLoopStateInPlaceChangesNoResult(t *testing.T) {
	const start = `{a: {}, l: [[0], [1]], s: ""}`
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		body := accumulations.expand(r, "<A>", r.IntN(4))
		for _, loop := range []string{
			`reduce ("x", "y", "x") as $k (%s; %s)`,
			`[foreach ("x", "y", "x") as $k (%s; %s; .a, .l[1:]?)]`,
		} {
			inPlace := fmt.Sprintf(loop, start, body)
			copying := fmt.Sprintf(loop, start, "("+body+") | first(.)")
			got := transcript(t, compile(t, inPlace), jq.Job{NullInput: true}, "")
			if want := transcript(t, compile(t, copying), jq.Job{NullInput: true}, ""); got != want {
				t.Fatalf("%s\nin place: %s\ncopying:  %s", inPlace, got, want)
			}
		}
	}
}

package jq_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq"
	"github.com/streamq/streamq/pkg/ndjson"
)

var variables = jq.Options{Environ: []string{"TZ=UTC"}, Named: []jq.Variable{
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

// outputs returns the outputs, and then any error.
func outputs(ctx context.Context, program *jq.Program, input string) (lines []string) {
	for output, err := range program.Eval(ctx, []byte(input)) {
		if err != nil {
			output = []byte("error: " + err.Error())
		}
		lines = append(lines, string(output))
	}
	return lines
}

func evaluate(t *testing.T, program *jq.Program, input string) string {
	t.Helper()
	return strings.Join(outputs(t.Context(), program, input), " ")
}

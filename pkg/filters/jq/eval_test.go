package jq_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq"
)

// evaluate returns the outputs, and then any error, separated by spaces.
func evaluate(t *testing.T, program *jq.Program, input string) string {
	t.Helper()
	var outputs []string
	for output, err := range program.Eval(t.Context(), []byte(input)) {
		if err != nil {
			output = []byte("error: " + err.Error())
		}
		outputs = append(outputs, string(output))
	}
	return strings.Join(outputs, " ")
}

// TestLanguage runs the cases of a file, each of them a filter, an input and the outputs.
func TestLanguage(t *testing.T) {
	for _, name := range []string{"like_jq.txt", "unlike_jq.txt"} {
		file, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(file)), "\n\n") {
			if paragraph[0] == '#' {
				continue
			}
			lines := strings.Split(paragraph, "\n")
			if got := evaluate(t, compile(t, lines[0]), lines[1]); got != lines[2] {
				t.Errorf("%s\n  on %s\n got %s\nwant %s", lines[0], lines[1], got, lines[2])
			}
		}
	}
}

func TestCompileErrorsPointAtTheMistake(t *testing.T) {
	for filter, want := range map[string]string{
		".a.":                 "line 1, column 4\n    .a.\n       ^",
		".a |\n\t\"é\" ] | 1": "line 2, column 6\n    \t\"é\" ] | 1\n    \t    ^",
		".nope | nope":        "line 1, column 9\n    .nope | nope\n            ^",
		"$nothing":            "line 1, column 1\n    $nothing\n    ^",
		`import "m" as m; .`:  `module not found: "m"`,
	} {
		_, err := jq.Compile(filter, jq.Options{})
		if _, ok := errors.AsType[*jq.CompileError](err); !ok || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("Compile(%q) = %v, want a CompileError that ends in %s", filter, err, want)
		}
	}
}

func TestEvalStopsWithItsCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range compile(t, "repeat(1)").Eval(ctx, []byte("null")) {
		break
	}
	if last != nil {
		t.Fatal(last)
	}
	for _, last = range compile(t, "1, until(false; .)").Eval(ctx, []byte("null")) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("an endless filter ended in %v, want the context's error", last)
	}
}

func TestProgramIsSafeForConcurrentUse(t *testing.T) {
	program := compile(t, `select(.n) | [$object + ., $object] | sort | .[0].z = ("ab" | sub("b"; "c"))`)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, want := evaluate(t, program, `{"n":1}`), `[{"a":1,"z":"ac"},{"a":1,"n":1}]`; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	group.Wait()
}

func TestPlanningIsBounded(t *testing.T) {
	// Each definition doubles the one before, in a branch that is never taken.
	filter := "def f: .a; " + strings.Repeat("def g: f | f; def f: g, g; ", 40) + "if .b then f else .c end"
	if got := evaluate(t, compile(t, filter), `{"c":1}`); got != "1" {
		t.Errorf("got %s, want 1", got)
	}
}

func TestValueTooDeepToPrint(t *testing.T) {
	got := evaluate(t, compile(t, "reduce range(20000) as $i (0; [.])"), "null")
	if got = strings.Trim(got, "[]"); got != "<skipped: too deep>" {
		t.Errorf("got %s inside the brackets", got)
	}
}

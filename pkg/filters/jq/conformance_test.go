package jq_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	update   = flag.Bool("update", false, "take the outputs in testdata/cases from jq 1.8")
	programs = flag.Uint64("programs", 500, "how many generated filters to compare with jq 1.8")
)

// caseDefinitions come before each case, which can then show several errors.
const caseDefinitions = "def t(f): try f catch .; "

// A conformanceCase is a line of a file in testdata/cases. That is a comment, an
// input after "< " for the cases below, or a filter with its outputs indented under it.
type conformanceCase struct {
	line, filter, input string
	outputs             []string
}

func caseFiles(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/cases/*.txt")
	if err != nil || len(paths) == 0 {
		tb.Fatal("there are no cases", err)
	}
	return paths
}

func readCases(tb testing.TB, path string) (cases []conformanceCase) {
	tb.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	input := "null"
	for line := range strings.SplitSeq(strings.TrimSpace(string(file)), "\n") {
		c := conformanceCase{line: line}
		switch {
		case strings.HasPrefix(line, "\t"):
			cases[len(cases)-1].outputs = append(cases[len(cases)-1].outputs, line[1:])
			continue
		case strings.HasPrefix(line, "< "):
			input = line[2:]
		case line != "" && line[0] != '#':
			c.filter, c.input = line, input
		}
		cases = append(cases, c)
	}
	return cases
}

func TestConformance(t *testing.T) {
	for _, path := range caseFiles(t) {
		if *update {
			updateCases(t, path)
		}
		for _, c := range readCases(t, path) {
			if c.filter != "" {
				compareOutputs(t, caseDefinitions+c.filter, c.input, c.outputs)
			}
		}
	}
}

func compareOutputs(t *testing.T, filter, input string, want []string) {
	t.Helper()
	got := outputs(t.Context(), compile(t, filter), input)
	if !slices.Equal(got, want) {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		t.Errorf("%s\n  on %s, after %d outputs\n got %s\nwant %s", filter, input, same, got[same:], want[same:])
	}
}

func updateCases(t *testing.T, path string) {
	t.Helper()
	if !hasJq() {
		t.Fatal("jq 1.8 is not installed")
	}
	var lines []string
	for _, c := range readCases(t, path) {
		lines = append(lines, c.line)
		if c.filter == "" {
			continue
		}
		want, ok := jqOutputs(t.Context(), caseDefinitions+c.filter, c.input)
		if !ok {
			t.Fatalf("jq cannot run %s: %s", c.filter, want)
		}
		for _, output := range want {
			lines = append(lines, "\t"+output)
		}
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

// hasJq does not take streamq for jq, as only jq knows how it was built.
var hasJq = sync.OnceValue(func() bool {
	version, _ := exec.Command("jq", "--version").Output()
	return strings.HasPrefix(string(version), "jq-1.8") && exec.Command("jq", "--build-configuration").Run() == nil
})

var jqError = regexp.MustCompile(`(?s)^jq: error \(at [^)]*\)( \(not a string\))?: (.*)\n$`)

// jqOutputs is outputs for the real jq. It reports false if that refuses the filter, or crashes.
func jqOutputs(ctx context.Context, filter, input string) (lines []string, ok bool) {
	args := []string{"-c", " " + filter}
	for _, v := range variables.Named {
		args = append(args, "--argjson", v.Name, string(v.JSON))
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "jq", args...)
	command.Stdin, command.Stderr, command.Env = strings.NewReader(input), &stderr, variables.Environ
	stdout, err := command.Output()
	lines = strings.FieldsFunc(string(stdout), func(r rune) bool { return r == '\n' })
	if err == nil {
		return lines, true
	}
	parts := jqError.FindStringSubmatch(stderr.String())
	if parts == nil {
		return []string{stderr.String()}, false
	}
	return append(lines, "error: "+parts[2]+parts[1]), true
}

func compareGenerated(t *testing.T, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	filter := ".[] | try (" + filters.expand(r, "<T>", 1+r.IntN(4)) + ") catch {error: .}"
	input := records.expand(r, "[<R>,<R>,<R>,<R>,<R>,<R>]", 4)
	want, ok := jqOutputs(t.Context(), filter, input)
	if !ok {
		t.Fatalf("jq cannot run %s: %s", filter, want)
	}
	compareOutputs(t, filter, input, want)
}

func TestGeneratedFiltersAgreeWithJq(t *testing.T) {
	if !hasJq() {
		t.Skip("jq 1.8 is not installed")
	}
	for seed := range *programs {
		compareGenerated(t, seed)
	}
}

func FuzzAgainstJq(f *testing.F) {
	if !hasJq() {
		f.Skip("jq 1.8 is not installed")
	}
	f.Add(uint64(0))
	f.Fuzz(compareGenerated)
}

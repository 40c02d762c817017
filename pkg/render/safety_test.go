package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

var cleanings = map[string]string{
	"plain é\tand\nlines":          "plain é\tand\nlines",
	"\x1b[1;31mred\x1b[0m":         "red",
	"\x1b]0;title\atext":           "text",
	"\x1b]8;;http://x\x1b\\link":   "link",
	"\x1b]never closed\nnext line": "\nnext line",
	"\u009b2Jbell\a\x00\x7f":       "bell",
	"\x1b(Bcharset\x1b":            "charset",
	"one\r\ntwo\rthree":            "one\ntwo\nthree",
	"\u202egnp.exe bad\xff":        "gnp.exe bad\ufffd",
}

func TestClean(t *testing.T) {
	for text, want := range cleanings {
		if got := Clean(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyz"

var (
	testMasker = NewMasker([]string{"MY_API_KEY=open sesame", "MAX_THINKING_TOKENS=320000", "SSH_AUTH_SOCK=/run/agent", "GIT_AUTHOR_NAME=Somebody", "PWD=/project"})
	maskings   = map[string]string{
		"say open sesame.":                           "say [masked].",
		"320000 /run/agent Somebody /project":        "320000 /run/agent Somebody /project",
		"x" + token + ". y":                          "x[masked]. y",
		`a\nsk-0123456789abcdefghijklm`:              `a\n[masked]`,
		"task-0123456789abcdefghijklm":               "task-0123456789abcdefghijklm",
		"AKIAABCDEFGHIJKLMNOP":                       "[masked]",
		"-H 'Authorization: Bearer abc/def+ghi=jkl'": "-H 'Authorization: Bearer [masked]'",
		"DB_PASSWORD='a b c d' --max-tokens=1000000": "DB_PASSWORD='[masked]' --max-tokens=1000000",
		"TOKEN=$OTHER_TOKEN key=abcdefgh":            "TOKEN=$OTHER_TOKEN key=abcdefgh",
		"https://u:pw@host:8080/ http://host:80/":    "https://u:[masked]@host:8080/ http://host:80/",
		"a " + keyBegins + "RSA " + keyEnds + "\nb":  "a [masked]",
	}
)

func TestMask(t *testing.T) {
	for text, want := range maskings {
		if got := testMasker.Mask(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNoStartOfAStreamedSecretIsShown(t *testing.T) {
	for text := range maskings {
		secrets, _ := testMasker.find(text)
		for cut := range len(text) {
			found, end := testMasker.settled(text[:cut])
			shown := without(text[:cut], 0, end, found)
			for _, s := range secrets {
				// The lead of a token, such as ghp_, is no secret.
				if lead := candidateAt(text, s.from).body; end > max(s.from, lead) && strings.Contains(shown, text[s.from:min(end, s.to)]) && end <= s.to {
					t.Errorf("%q shows %q", text[:cut], shown)
				}
			}
		}
	}
}

func FuzzSanitiser(f *testing.F) {
	for _, texts := range []map[string]string{cleanings, maskings, {" \u00a0::x::\r::y ###[a] ##b#[": ""}} {
		for text := range texts {
			f.Add(text, uint8(3))
		}
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		clean := Clean(text)
		checkHarmless(t, clean)
		runes := []rune(text)
		cut := min(int(at), len(runes))
		var c cleaner
		if pieces := c.clean(string(runes[:cut])) + c.clean(string(runes[cut:])); pieces != clean {
			t.Errorf("%q is %q in pieces, and %q whole", text, pieces, clean)
		}
		if line := (Style{Masker: testMasker}).line(text+" "+token, int(at)); strings.Contains(line, token[4:]) || cells(line) > int(at) {
			t.Errorf("%q gives the line %q", text, line)
		}
		testMasker.settled(clean)

		var defused strings.Builder
		w := Defuse(&defused, false)
		for _, b := range []byte(clean) {
			_, _ = w.Write([]byte{b})
		}
		for line := range strings.Lines(defused.String()) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("%q gives the command %q", text, line)
			}
		}

		var quoted bytes.Buffer
		_, _ = Defuse(&quoted, true).Write(appendString(nil, text))
		var decoded string
		if err := json.Unmarshal(quoted.Bytes(), &decoded); err != nil || decoded != string(runes) {
			t.Errorf("%q is quoted as %s", text, &quoted)
		}
	})
}

func checkHarmless(t *testing.T, text string) {
	t.Helper()
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return isControl(r) && r != '\n' && r != '\t' }) {
		t.Errorf("a terminal would obey %q", text)
	}
}

// FuzzViews takes any input through every dialect, the fold, the judge and the views.
func FuzzViews(f *testing.F) {
	for _, pattern := range []string{"*/*.json*", "transcripts/faults/*", "transcripts/*/*/*.jsonl", "transcripts/*/*/chats/*"} {
		paths, _ := filepath.Glob("../../fixtures/" + pattern)
		for _, path := range paths {
			if text, err := os.ReadFile(path); err == nil && len(text) < 16<<10 {
				f.Add(text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var human, machine bytes.Buffer
		text, lines, style := bufio.NewWriter(&human), bufio.NewWriter(&machine), Style{Masker: testMasker, Width: len(input) % 2 * 60}
		notes, log, gate := NewNotes(text, style, nil), NewLog(text, style, LogOptions{Density: Verbose}), NewGate(text, style, false)
		views := []View{
			log, gate, NewText(text, style, filters.Text{Thinking: true, Subagents: true}, notes), NewResult(text, ResultOptions{}),
			NewTrace(text, style, filters.Trace{}), NewTree(text, style, TreeOptions{Calls: true}), NewMarkdown(text, style), NewHTML(text, style),
			NewStats(text, style, filters.StatsOptions{By: filters.ByRun}, Table, notes), NewStats(lines, style, filters.StatsOptions{By: filters.ByModel}, JSON, notes),
			NewGate(lines, style, true), NewEvents(lines, true), NewTraceJSON(lines, style, filters.Trace{}), NewTree(lines, style, TreeOptions{Calls: true, JSON: true}),
		}
		judge, err := filters.NewJudge(filters.Policy{ForbidTools: []string{"Bash(rm *)", "Edit(*.env)"}})
		if err != nil {
			t.Fatal(err)
		}
		judge.OnFinding = func(f filters.Finding) { log.Finding(f); gate.Finding(f); notes.Finding(f) }
		options := runs.Options{KeepCalls: true, Options: events.Options{Want: events.WantAll, Workers: 1}}
		for u, err := range runs.Follow(t.Context(), ndjson.From("input", bytes.NewReader(input)), options) {
			if err != nil {
				t.Fatal(err)
			}
			judge.Observe(u)
			for _, view := range views {
				view.Observe(u)
			}
			human.WriteString(log.Status(time.Time{}).Footer(time.Unix(9, 0), 40, 10))
		}
		verdict := judge.Verdict()
		for _, view := range views {
			view.Finish(verdict)
		}
		_, _ = text.Flush(), lines.Flush()
		checkHarmless(t, strings.ToValidUTF8(human.String(), "")+machine.String())
		for line := range bytes.Lines(machine.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("this is not JSON: %s", line)
			}
		}
	})
}

package safe

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/render/internal/cells"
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
		var c Cleaner
		if pieces := c.Clean(string(runes[:cut])) + c.Clean(string(runes[cut:])); pieces != clean {
			t.Errorf("%q is %q in pieces, and %q whole", text, pieces, clean)
		}
		if line := (Guard{Masker: testMasker}).Line(text+" "+token, int(at)); strings.Count(line, token[4:]) > strings.Count(clean, token[4:]) || cells.Width(line) > int(at) {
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
		_, _ = Defuse(&quoted, true).Write(AppendString(nil, text))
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
